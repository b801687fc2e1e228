"""The services refuse by themselves, whatever a page offers."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from argon2 import PasswordHasher

from interviewer import InterviewerError, load_questionnaire
from interviewer.base.errors import Forbidden, UnknownInterview
from interviewer.engine.turns import Engine
from interviewer.staff import accounts as module
from interviewer.staff import analysis, audit_log, exports, statistics
from interviewer.staff.accounts import Accounts, LoginRefused
from interviewer.staff.actor import Actor
from interviewer.staff.casework import PRESSING, Casework, Filter
from interviewer.staff.invitations import Invitations
from interviewer.staff.themes import Themes
from interviewer.storage.invitations import Invitee
from tests.actors import admin
from tests.desk import FORM, VISIT, finish, hold

PASSWORD = "correct horse"
HERE, ELSEWHERE = frozenset(["visit"]), frozenset(["other"])


@pytest.fixture(autouse=True)
def cheap(monkeypatch):
    monkeypatch.setattr(module, "_hasher", PasswordHasher(time_cost=1, memory_cost=64))


def deeds(engine, actor):
    """By the least role that may do them. Those that destroy come last."""
    staff, invitations, archive = Casework(engine, actor), Invitations(engine.store), engine.archive
    invited = invitations.create(VISIT, [Invitee(label="Bo")], admin())[0].invitation.interview_id

    def at():
        return engine.store.head("a").sequence

    def themes():
        return Themes(archive, "visit", actor)

    return {
        "viewer": {
            "view": lambda: staff.view("a"),
            "notes": lambda: staff.notes("a"),
            "questionnaire": lambda: staff.questionnaire("visit"),
            "ask": lambda: analysis.Analyst(archive, "visit", actor).run("SELECT count(*) FROM interviews"),
            "charts": lambda: statistics.report(archive, "visit", actor),
            "themes": lambda: themes().read(),
        },
        "worker": {
            "correct": lambda: staff.correct("a", at(), "pain", 2, "Misheard"),
            "review": lambda: staff.review("a", at()),
            "state": lambda: staff.set_state("a", at(), "in_progress"),
            "assign": lambda: staff.assign("a", None),
            "note": lambda: staff.add_note("a", "Called"),
            "remove note": lambda: staff.remove_note("a", "gone"),
            "update themes": lambda: themes().update(None, None, None),
            "codebook": lambda: themes().bring(b"theme,definition\nKnees,About knees\n", "own.csv", "reason"),
            "invite": lambda: invitations.create(VISIT, [Invitee(label="Cy")], actor, again=True),
            "invited": lambda: invitations.of("visit", actor),
            "progress": lambda: invitations.write_progress("visit", actor, io.BytesIO()),
            "renew": lambda: invitations.renew(invited, actor),
            "revoke": lambda: invitations.revoke(invited, actor),
        },
        "admin": {
            "export": lambda: exports.Export(archive, "visit", "json", anonymous=True, actor=actor).write(io.BytesIO()),
            "export themes": lambda: themes().writer(themes().read(), ".csv")(io.BytesIO()),
            "erase invitation": lambda: invitations.erase_unused(invited, actor),
            "erase": lambda: staff.erase("a"),
        },
        "office": {
            "audit": lambda: audit_log.page(engine, actor, None, None, "", 1, 0),
            "audit choices": lambda: audit_log.choices(engine, actor),
            "add": lambda: Accounts(engine.store.database).add("new", PASSWORD, actor),
            "list": lambda: Accounts(engine.store.database).every(actor),
            "password": lambda: Accounts(engine.store.database).set_password("new", PASSWORD, actor),
            "access": lambda: Accounts(engine.store.database).set_access("new", "admin", None, actor),
            "remove": lambda: Accounts(engine.store.database).remove("new", actor),
        },
    }


@pytest.mark.parametrize(
    ("role", "only", "reach"),
    [
        ("admin", None, "viewer worker admin office"),
        ("admin", HERE, "viewer worker admin"),
        ("worker", None, "viewer worker"),
        ("viewer", HERE, "viewer"),
        ("admin", ELSEWHERE, ""),
        ("of a later release", None, ""),
    ],
)
def test_each_role_can_do_its_own_and_no_more(role, only, reach):
    with closing(Engine(":memory:", None, 0.8)) as engine:
        finish(engine, "a")
        every, done = deeds(engine, Actor("sam", role, only)), []
        for name, deed in (one for group in every.values() for one in group.items()):
            with suppress(Forbidden, UnknownInterview):
                deed()
                done.append(name)
        assert done == [name for group in reach.split() for name in every[group]]


def test_a_limited_account_sees_no_trace_of_other_questionnaires(engines):
    finish(engine := engines(), "a", pain="9")
    hold(engine, "b", "yes", "My knee hurts", form=load_questionnaire({**FORM, "id": "other"}))
    Casework(engine, admin()).add_note("a", "Quokka")
    staff = Casework(engine, Actor("sam", "worker", ELSEWHERE), {"visit": VISIT})
    assert staff.questionnaires() == ["other"] and staff.count(PRESSING) == 0 and staff.waiting_beside([], 5) == ([], 0)
    for wanted, search, found in [
        (Filter(), "", ["b"]),
        (Filter(), "knee", ["b"]),
        (Filter(), "quokka", []),
        (Filter("visit"), "", []),
        (Filter(within=HERE), "", ["b"]),
    ]:
        rows, total = staff.rows(wanted, search)
        assert ([row.head.id for row in rows], total) == (found, len(found))
    with pytest.raises(UnknownInterview, match="There is no interview"):
        staff.view("a")


@pytest.fixture
def engine(engines):
    return engines()


@pytest.fixture
def accounts(engine):
    made = Accounts(engine.store.database)
    for name in ("ana", "ben"):
        made.add(name, PASSWORD, admin())
    return made


def roles(accounts):
    return {one.name: one.role for one in accounts.every(admin())}


def test_the_last_admin_of_all_questionnaires_stays(accounts):
    assert roles(accounts) == {"ana": "admin", "ben": "worker"}
    accounts.set_access("ben", "admin", HERE, admin())
    for change in (
        lambda: accounts.remove("ana", admin()),
        lambda: accounts.set_access("ana", "worker", None, admin()),
        lambda: accounts.set_access("ana", "admin", HERE, admin()),
    ):
        with pytest.raises(InterviewerError, match="last admin"):
            change()
    accounts.remove("ben", admin())
    with pytest.raises(InterviewerError, match="last admin"):
        accounts.remove("ana", admin("ana"))


def test_two_admins_cannot_demote_each_other_at_once(accounts):
    accounts.set_access("ben", "admin", None, admin())
    with ThreadPoolExecutor(2) as pool:
        for name in ("ana", "ben"):
            pool.submit(accounts.set_access, name, "viewer", None, admin())
    assert sorted(roles(accounts).values()) == ["admin", "viewer"]


@pytest.mark.parametrize(
    ("access", "assignee"),
    [(("worker", HERE), "ben"), (("worker", ELSEWHERE), None), (("viewer", None), None), (None, None)],
)
def test_a_change_ends_the_login_and_frees_what_is_out_of_reach(engine, accounts, access, assignee):
    hold(engine, "a")
    Casework(engine, admin()).assign("a", "ben")
    token = accounts.log_in("ben", PASSWORD)
    if access:
        accounts.set_access("ben", *access, admin())
        assert accounts.holder(accounts.log_in("ben", PASSWORD)) == Actor("ben", *access)
    else:
        accounts.remove("ben", admin())
    assert accounts.holder(token) is None and engine.store.head("a").assignee == assignee


def test_anyone_changes_their_own_password_with_the_present_one(accounts):
    ben = accounts.holder(token := accounts.log_in("ben", PASSWORD))
    with pytest.raises(LoginRefused, match="present password"):
        accounts.change_own_password(ben, "a guess", "battery staple")
    accounts.change_own_password(ben, PASSWORD, "battery staple")
    assert accounts.holder(token) is None and accounts.holder(accounts.log_in("ben", "battery staple")) == ben
