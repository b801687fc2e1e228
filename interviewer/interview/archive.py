"""Reads stored interviews: whole, or as digests that are kept up to date."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from interviewer.base.damage import Damaged
from interviewer.base.errors import UnknownFile, UnknownInterview
from interviewer.base.text import fold as fold_text
from interviewer.interview.digest import Digest, digest_of, searchable, stand_in
from interviewer.interview.search import matcher
from interviewer.interview.session import Session
from interviewer.questionnaire.loader import restore
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.state import fold
from interviewer.record.views import Attachment
from interviewer.storage import attachments
from interviewer.storage.derived import Extracts, outdate
from interviewer.storage.store import Head, Store

_BATCH = 100
_log = logging.getLogger(__name__)

T = TypeVar("T")


class Archive:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.questionnaire: Callable[[str], Questionnaire] = lru_cache(maxsize=64)(
            lambda version: restore(*store.definition(version))
        )
        """The questionnaire of a stored version."""
        self.damaged: dict[str, Head] = {}
        """Those that this object could not read when it last tried. It is not stored, since an upgrade may mend one."""
        self._digests = Extracts(store.database, "digest-3", Digest.model_validate_json)
        self._words = Extracts(store.database, "words-1", bytes.decode)

    def session(self, head: Head) -> Session:
        """As it was at this head: the record only grows, so its first events are a snapshot."""
        try:
            record = self.store.events(head.id)[: head.sequence]
        except Damaged as error:
            if head.id not in self.damaged:
                _log.warning("%s", error)
                self.damaged[head.id] = head
                # So every list and count comes to the record again, in other processes too, and finds the same.
                outdate(self.store.database, head.id)
            raise
        self.damaged.pop(head.id, None)
        return Session(self.questionnaire(head.version), fold(record))

    def content(self, interview_id: str, file: Attachment) -> bytes:
        try:
            return attachments.read(self.store.database, interview_id, file)
        except Damaged:
            self.store.head(interview_id)  # It raises where the interview has just been erased.
            raise

    def file(self, interview_id: str, file_id: str) -> tuple[Attachment, bytes]:
        """One of the files that the answers hold now."""
        answers = self.session(self.store.head(interview_id)).state.answers.values()
        if (file := next((file for answer in answers for file in answer.files if file.id == file_id), None)) is None:
            raise UnknownFile(f"The interview {interview_id!r} has no file {file_id!r}.")
        return file, self.content(interview_id, file)

    def sessions(self, heads: Iterable[Head], damaged: list[str] | None = None) -> Iterator[tuple[Head, Session]]:
        """One that has been erased meanwhile is left out.

        The id of one that cannot be read is added to `damaged`. Without that list, `Damaged` is raised at the end.
        """
        unread = [] if damaged is None else damaged
        for head in heads:
            try:
                yield head, self.session(head)
            except UnknownInterview:
                self.damaged.pop(head.id, None)
            except Damaged:
                unread.append(head.id)
        if unread and damaged is None:
            raise Damaged(unread)

    def digests(self, questionnaire: str) -> tuple[Iterator[Digest], list[str]]:
        """For counting: the oldest first, and the ids of the damaged interviews that are not among them.

        That list is whole once every digest has been taken.
        """
        damaged = self.refresh(self.stale(questionnaire))
        return (
            _countable(digest) for _, digest in self._each(self._digests, digest_of, questionnaire, damaged)
        ), damaged

    def briefly(self, heads: Sequence[Head]) -> list[tuple[Head, Digest]]:
        """For a few interviews. It stores no digest, and leaves out one that has been erased meanwhile."""
        found = self._digests.fresh(heads)
        damaged: list[str] = []
        read = self.sessions([head for head in heads if head.id not in found], damaged)
        found |= {head.id: digest_of(session) for head, session in read}
        found |= {head.id: stand_in(head) for head in heads if head.id in damaged}
        return [(head, found[head.id]) for head in heads if head.id in found]

    def matching(
        self, search: str, questionnaire: str | None = None, more: Mapping[str, str] | None = None
    ) -> set[str]:
        """The ids of those that match, and of the damaged ones, which may. `more` is further text to look in, by id."""
        matches, beside = matcher(search), {name: f"\n{fold_text(text)}" for name, text in (more or {}).items()}
        damaged = self.refresh(self.stale(questionnaire))
        texts = self._each(self._words, searchable, questionnaire, damaged)
        return {name for name, text in texts if matches(text + beside.get(name, ""))}.union(damaged)

    def stale(self, questionnaire: str | None = None) -> list[Head]:
        return self._digests.stale(questionnaire)

    def refresh(self, heads: Sequence[Head]) -> list[str]:
        """Gives the ids of those that are damaged. They stay stale."""
        damaged: list[str] = []
        for start in range(0, len(heads), _BATCH):
            self._keep(list(self.sessions(heads[start : start + _BATCH], damaged)))
        return damaged

    def _keep(self, read: Sequence[tuple[Head, Session]]) -> None:
        # The digest tells that both are fresh, so it is written last.
        self._words.put([(head, searchable(session).encode("utf-8")) for head, session in read])
        self._digests.put([(head, digest_of(session).model_dump_json().encode("utf-8")) for head, session in read])

    def _each(
        self, extracts: Extracts[T], make: Callable[[Session], T], questionnaire: str | None, damaged: list[str]
    ) -> Iterator[tuple[str, T]]:
        """An extract that is absent is made from the record."""
        for name, extract in extracts.each(questionnaire, without=set(damaged)):
            if extract is not None:
                yield name, extract
                continue
            with suppress(UnknownInterview):
                for head, session in self.sessions([self.store.head(name)], damaged):
                    self._keep([(head, session)])
                    yield name, make(session)


def _countable(digest: Digest) -> Digest:
    """A flag that outlives a refused consent is kept for the person's safety, and not as data."""
    return digest.model_copy(update={"flags": []}) if digest.lacks_consent else digest
