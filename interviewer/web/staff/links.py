"""Links that have just been made. Only their hashes are stored, so this tab holds them until staff are done."""

import threading
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cache
from typing import BinaryIO

import streamlit as st

from interviewer.base.errors import InterviewerError
from interviewer.base.locales import show_date
from interviewer.base.text import primary, translate
from interviewer.questionnaire.schema import Questionnaire
from interviewer.staff import invitation_table
from interviewer.staff.invitations import Invitation, Invitations, Issued, qr_code
from interviewer.web import zones
from interviewer.web.address import invitation_url
from interviewer.web.staff import controls, downloads, guard, markup

PAGE_SIZE = 12


@dataclass(frozen=True)
class _Batch:
    member: guard.Member
    questionnaire: Questionnaire
    issued: Sequence[Issued]
    zone: tzinfo | None

    def url(self, one: Issued) -> str:
        return invitation_url(self.member.shared.public_url, one.token)

    def card(self, one: Issued) -> dict[str, str]:
        """In the person's own language."""
        invitee = one.invitation.invitee
        language = invitee.language or self.questionnaire.language
        spoken = primary(language) if primary(language) in _words() else "en"
        day = show_date(one.invitation.expires_at.astimezone(self.zone).date(), spoken, "long")
        return {
            "label": invitee.label,
            "title": translate(self.questionnaire.titles, language),
            "url": self.url(one),
            "image": qr_code(self.url(one)).png_data_uri(scale=6),
            "how": _words()[spoken]["how"],
            "until": _words()[spoken]["until"].format(day=day),
        }

    def write_csv(self, file: BinaryIO) -> None:
        made = Invitations(self.member.shared.engine.store).of(self.questionnaire.id, self.member.actor)
        if not (issued := _standing(self.issued, {one.interview_id: one for one in made})):
            raise InterviewerError("These links have been renewed, revoked or erased since they were shown.")
        self.member.casework.note("download-links", self.questionnaire.id, "csv")
        invitation_table.write([one.invitation for one in issued], {"link": [*map(self.url, issued)]}, file)


@dataclass
class Tray:
    """Makes no Streamlit call, since after a double click Streamlit ends the first run at its next such call."""

    turn: int = 0
    issued: dict[str, Issued] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def issue(self, turn: int, make: Callable[[], Sequence[Issued]]) -> None:
        """Runs once for each `turn`, so that a double click invites nobody twice."""
        with self.lock:
            if turn == self.turn:
                self.issued |= {one.invitation.interview_id: one for one in make()}
                self.turn += 1

    def of(self, questionnaire: str) -> list[Issued]:
        with self.lock:
            return [one for one in self.issued.values() if one.invitation.questionnaire == questionnaire]


def tray() -> Tray:
    held: Tray = st.session_state.setdefault("tray", Tray())
    return held


def show(
    member: guard.Member, questionnaire: Questionnaire, held: list[Issued], made: Mapping[str, Invitation]
) -> bool:
    """Whether there are any. Read `made` after `held`, so that it lacks none that stands."""
    issued = _standing(held, made)
    _forget([one for one in held if not _standing([one], made)])
    if not issued:
        return False
    batch, name = _Batch(member, questionnaire, issued, zones.browser()), questionnaire.id
    table = downloads.File(f"{name}-links.csv", "text/csv", batch.write_csv)
    markup.notice(
        f"{markup.count(len(issued), 'link is', 'links are')} ready. Print, copy or download now: a link is shown only "
        "once, and is gone when you press Done or reload. A lost link can be renewed.",
        "done",
    )
    with st.container(key="actions", horizontal=True):
        st.html(markup.render("sheet_link"), width="content")
        markup.file_link("Download links as CSV", downloads.offer(f"links/{name}/csv", table))
        if st.button("Done"):
            _forget(issued)
            st.rerun()
    pager = controls.Pager("links", PAGE_SIZE, (name, len(issued)))
    markup.write("cards", cards=map(batch.card, issued[pager.offset :][: pager.size]))
    pager.show(len(issued))
    return True


def show_sheet(
    member: guard.Member, questionnaire: Questionnaire, held: list[Issued], made: Mapping[str, Invitation]
) -> bool:
    """Whether there are any to print. The sheet is a page of the app, so it empties at a logout or an erasure."""
    if issued := _standing(held, made):
        member.saw("download-links", questionnaire.id, "sheet")
        markup.write("sheet", cards=map(_Batch(member, questionnaire, issued, zones.browser()).card, issued))
    return bool(issued)


def _forget(issued: Sequence[Issued]) -> None:
    for one in issued:
        tray().issued.pop(one.invitation.interview_id, None)
    if issued:
        downloads.withdraw("links/")


def _standing(issued: Sequence[Issued], made: Mapping[str, Invitation]) -> list[Issued]:
    """Without those that have been revoked, renewed or erased since."""
    now = ((one, made.get(one.invitation.interview_id)) for one in issued)
    return [one for one, stored in now if stored and stored.expires_at == one.invitation.expires_at]


@cache
def _words() -> dict[str, dict[str, str]]:
    return tomllib.loads(str(markup.asset("cards.toml")))
