import tempfile

import pytest

from tests.api.served import bearer, path_of, refused
from tests.papers import CARD, FORM, SIGN, pdf, photo, scrawl
from tests.talk import NAME

COPIED = {**FORM, "id": "copied", "document": {"copy": True}, "questions": [NAME, {**CARD, "max_mb": 1}, SIGN]}


@pytest.fixture
def api(serve):
    return serve(FORM, COPIED)


def send(api, turn, *contents, **more):
    body = more or {"files": [("file", ("scan.bin", content)) for content in contents]}
    address = f"{path_of(turn)}/files?turn={turn['number']}"
    return api.client.post(address, headers=bearer(turn["token"]), **body)


def test_files_go_in_past_the_usual_limit_and_come_out_for_their_own_token(api, monkeypatch):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: pytest.fail("It was put on disk."))
    turn, large = api.start("yes", "Dana", questionnaire="intake"), pdf() + bytes(3_000_000) + pdf()[-30:]
    assert turn["attach"]["max_bytes"] == 20_000_000
    turn |= send(api, turn, photo(), large).raise_for_status().json()
    assert send(api, turn, scrawl()).json()["kind"] == "review"
    file = f"{path_of(turn)}/files/{api.get(path_of(turn)).json()['answers']['card']['files'][1]['id']}"
    assert api.get(file).content == api.get(file, token=turn["token"]).content == large
    assert api.get(file).headers["content-disposition"] == 'attachment; filename="scan.pdf"'
    assert (api.actor, "download", turn["interview_id"]) in api.audited()
    assert refused(api.get(file, token=api.start(questionnaire="intake")["token"])) == (403, "forbidden")
    assert refused(api.get(file, token=None)) == (401, "invalid_token")
    assert refused(api.get(f"{path_of(turn)}/files/9-9")) == (404, "not_found")


def test_a_refusal_says_why(api):
    assert refused(send(api, api.start("yes", questionnaire="copied"), photo())) == (422, "unusable_file")
    turn = api.start("yes", "Dana", questionnaire="copied")
    assert "limit is 1 MB" in send(api, turn, bytes(1_000_001)).json()["error"]["message"]
    assert refused(send(api, turn, bytes(3_100_000))) == (413, "too_large")
    assert refused(send(api, turn, json={})) == (422, "invalid")
    assert refused(send(api, {**turn, "number": 9}, photo())) == (409, "stale_turn")


def test_staff_get_the_document_and_a_respondent_only_an_allowed_copy(api):
    turn, allowed = (api.start("yes", "Dana", questionnaire=name) for name in ("intake", "copied"))
    assert api.get(f"{path_of(turn)}/document?format=docx").content.startswith(b"PK")
    assert refused(api.get(f"{path_of(turn)}/document", token=turn["token"])) == (403, "forbidden")
    assert api.get(f"{path_of(allowed)}/document", token=allowed["token"]).content.startswith(b"%PDF")


def test_an_export_takes_ids_and_days(api):
    ids = [api.start(questionnaire="intake")["interview_id"] for _ in range(3)]

    def export(query):
        return api.get(f"/questionnaires/intake/export?format=json&{query}")

    assert [one["interview_id"] for one in export(f"id={ids[0]}&id={ids[2]}").json()] == [ids[0], ids[2]]
    began = api.get(f"/interviews/{ids[2]}").json()["started_at"][:10]
    assert len(export(f"until={began}").json()) == 3
    assert export("until=2020-01-01T00:00+02:00").json() == []
    assert refused(export("id=nobody")) == (422, "cannot_export")
    assert refused(export("since=5")) == (422, "invalid")
