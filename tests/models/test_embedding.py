from dataclasses import replace

import pytest

from interviewer.base.errors import ModelError
from interviewer.models.connect import connect
from interviewer.models.embedding import DEFAULT_NAME, find_embedder
from tests.models.embedding_stand_in import EmbeddingStandIn
from tests.stand_in import EMBEDDER, Installed, free_port

DEFAULT = replace(EMBEDDER, name=DEFAULT_NAME)
FORWARDED = replace(EMBEDDER, name="far", cloud="shown")


@pytest.fixture
def ollama(monkeypatch):
    with EmbeddingStandIn(models=[EMBEDDER]) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


def test_no_server():
    assert find_embedder() is None


@pytest.mark.parametrize(
    ("wanted", "models", "expected"),
    [
        ("", [Installed(), EMBEDDER, DEFAULT], DEFAULT_NAME),
        ("auto", [FORWARDED, EMBEDDER], EMBEDDER.name),
        ("all-minilm:latest", [DEFAULT, EMBEDDER], EMBEDDER.name),
        ("", [Installed(), FORWARDED], None),
        ("None", [DEFAULT], None),
        *((name, [DEFAULT, FORWARDED, Installed()], None) for name in ("far", "stand-in", "absent")),
    ],
)
def test_which_model(ollama, monkeypatch, wanted, models, expected):
    monkeypatch.setenv("INTERVIEWER_EMBEDDINGS", wanted)
    ollama.models = models
    found = find_embedder()
    assert (found and found.name.partition("@")[0]) == expected


def test_auto_never_chats_with_it(ollama):
    ollama.models = [replace(DEFAULT, capabilities=())]
    assert connect("auto") is None


def test_batches_keep_their_order_and_ignore_a_proxy(ollama, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    vectors = find_embedder().embed(["aa", "bbb", ""] * 12)
    assert vectors.round(2).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 12
    assert [len(each.body["input"]) for each in ollama.requests if each.path == "/api/embed"] == [16, 16, 4]


def test_the_end_of_a_long_text_counts(ollama):
    [vector] = find_embedder().embed(["a " * 2000 + "b " * 2000])
    assert vector[:2] == pytest.approx([0.707, 0.707], abs=0.01)
    assert max(len(text) for each in ollama.requests for text in each.body.get("input", [])) < 1100


@pytest.mark.parametrize(
    "reply", [{}, [], {"embeddings": [[1]]}, {"embeddings": [[1], [1, 2]]}, {"embeddings": [[0], [0]]}]
)
def test_a_reply_that_cannot_be_used(ollama, reply):
    ollama.embedding = lambda texts: reply
    with pytest.raises(ModelError, match="cannot be read"):
        find_embedder().embed(["a", "b"])


def test_the_deadline(ollama, monkeypatch):
    monkeypatch.setenv("INTERVIEWER_DEADLINE", "0.1")
    ollama.embedding_time = 5
    with pytest.raises(ModelError, match=r"in 0\.1 seconds"):
        find_embedder().embed(["a"])


@pytest.mark.parametrize(("change", "message"), [({"cloud": "listed"}, "cloud"), ({"size": 5}, "replaced")])
def test_nothing_is_sent_to_a_model_that_took_over_the_name(ollama, change, message):
    embedder = find_embedder()
    ollama.models = [replace(EMBEDDER, **change)]
    with pytest.raises(ModelError, match=message):
        embedder.embed(["a"])
    assert "/api/embed" not in [each.path for each in ollama.requests]
