"""Reads stored interviews: whole, or as digests that are kept up to date."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from interviewer.base.errors import UnknownInterview
from interviewer.base.text import fold as fold_text
from interviewer.interview.digest import Digest, digest_of, searchable
from interviewer.interview.session import Session
from interviewer.questionnaire.loader import restore
from interviewer.questionnaire.schema import Questionnaire
from interviewer.record.state import fold
from interviewer.storage.derived import Extracts
from interviewer.storage.store import Head, Store

_BATCH = 100


class Archive:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.questionnaire: Callable[[str], Questionnaire] = lru_cache(maxsize=64)(
            lambda version: restore(*store.definition(version))
        )
        """The questionnaire of a stored version."""
        self._digests = Extracts(store.database, "digest-1")
        self._words = Extracts(store.database, "words-1")

    def session(self, head: Head) -> Session:
        """As it was at this head: the record only grows, so its first events are a snapshot."""
        return Session(self.questionnaire(head.version), fold(self.store.events(head.id)[: head.sequence]))

    def sessions(self, heads: Iterable[Head]) -> Iterator[tuple[Head, Session]]:
        """One that has been erased meanwhile is left out."""
        for head in heads:
            with suppress(UnknownInterview):
                yield head, self.session(head)

    def digests(self, questionnaire: str) -> Iterator[Digest]:
        """The oldest first."""
        self.refresh(self.stale(questionnaire))
        return (Digest.model_validate_json(data) for _, data in self._digests.each(questionnaire))

    def briefly(self, heads: Sequence[Head]) -> list[tuple[Head, Digest]]:
        """For a few interviews. It writes nothing, and leaves out one that has been erased meanwhile."""
        found = {name: Digest.model_validate_json(data) for name, data in self._digests.fresh(heads).items()}
        found |= {head.id: digest_of(read) for head, read in self.sessions([h for h in heads if h.id not in found])}
        return [(head, found[head.id]) for head in heads if head.id in found]

    def matching(self, search: str, questionnaire: str | None = None) -> set[str]:
        """The ids of the interviews that hold every word of `search`, whatever its case and accents."""
        self.refresh(self.stale(questionnaire))
        words = fold_text(search).encode("utf-8", "replace").split()
        return {name for name, text in self._words.each(questionnaire) if all(word in text for word in words)}

    def stale(self, questionnaire: str | None = None) -> list[Head]:
        return self._digests.stale(questionnaire)

    def refresh(self, heads: Sequence[Head]) -> None:
        for start in range(0, len(heads), _BATCH):
            read = list(self.sessions(heads[start : start + _BATCH]))
            # The digest tells that both are fresh, so it is written last.
            self._words.put([(head, searchable(session).encode("utf-8")) for head, session in read])
            self._digests.put([(head, digest_of(session).model_dump_json().encode("utf-8")) for head, session in read])
