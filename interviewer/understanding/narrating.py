"""Has the model write a narrative of an interview's answers, in the form that the author asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from interviewer.base.phrases import Phrases, phrases
from interviewer.base.text import primary
from interviewer.models.interface import Message, Model, Prompt, Unusable, estimate_tokens
from interviewer.understanding import grounding
from interviewer.understanding.excerpts import GAP, excerpt
from interviewer.understanding.grounding import Grounded, Grounds, Source
from interviewer.understanding.utterance import Utterance, stems_of

_MOST_TOKENS = 2700
"""However large the context. On a CPU, a respondent who replies just then waits while they are read."""
_LEAST_SHARE = _LABEL_TOKENS = 80
_LEAST_ROOM = 200
_WRITTEN_TOKENS = 300
_MOST_SKIPPED = 4
"""Answers that are written up again, at one call each."""


@dataclass(frozen=True)
class Account:
    language: str
    spoken: str
    instructions: str | None = None
    sources: list[Source] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    """The questions that were put and have no answer. No sentence may speak of them."""


def narrative(account: Account, model: Model) -> tuple[Grounded, bool]:
    """Also whether the answers had to be shortened for the model. Raises ModelError."""
    if not account.sources:
        return Grounded(), False
    room = grounding.room(model) - estimate_tokens("".join(text for _, text in _example()))
    sources = _fitted(account.sources, min(max(room, _LEAST_ROOM), _MOST_TOKENS))
    fitted = replace(account, sources=sources)
    written = grounds_of(fitted, model).write(_task(account.instructions, account.language), _WRITTEN_TOKENS)
    # An author's form may mean to leave things out. Across languages, code cannot see what is missing.
    if not account.instructions and not model.thinks and primary(account.spoken) == primary(account.language):
        written = _completed(written, fitted, model)
    return written, len(sources) < len(account.sources) or any(GAP in source.text for source in sources)


def grounds_of(account: Account, model: Model) -> Grounds:
    words = phrases(account.language)
    said = (stems_of(f"{source.label} {source.text}", words) for source in account.sources)
    unsaid = stems_of(" ".join(account.unanswered), words).difference(*said)

    def objection(sentence: str) -> str | None:
        return grounding.wordings()["narrative"]["unanswered"] if stems_of(sentence, words) & unsaid else None

    return Grounds(
        model,
        account.sources,
        account.language,
        spoken=account.spoken,
        answers=True,
        examples=_example(),
        objection=objection,
    )


def _completed(written: Grounded, account: Account, model: Model) -> Grounded:
    """With what it skipped. A small model skips a symptom that follows a "no", unless it sees that answer alone."""
    words = phrases(account.language)
    told = stems_of(written.text, words)
    untold = {source: _untold(source, told, words) for source in account.sources}
    most = sorted(filter(untold.get, untold), key=lambda source: -len(untold[source]))[:_MOST_SKIPPED]
    # All are drafted before any is checked, so that the server reads the whole interview only once more.
    drafts = {source: _draft_alone(source, account.language, model) for source in account.sources if source in most}
    grounds, keys = grounds_of(account, model), [source.key for source in account.sources]
    sentences, left_out = list(written.sentences), written.left_out
    for source, draft in drafts.items():
        others = stems_of(" ".join(one.text for one in sentences if one.sources != (source.key,)), words)
        new = " ".join(text for text in draft if not _mostly_in(others, text, words))
        if stems_of(new, words).isdisjoint(untold[source]):
            continue
        fuller = grounds.keep(new)
        left_out += fuller.left_out
        if (now_told := stems_of(fuller.text, words)) & untold[source]:
            sentences = [s for s in sentences if s.sources != (source.key,) or not _mostly_in(now_told, s.text, words)]
            earlier = set(keys[: keys.index(source.key) + 1])
            at = max((at for at, one in enumerate(sentences, 1) if earlier.issuperset(one.sources)), default=0)
            sentences[at:at] = fuller.sentences
    return Grounded(tuple(sentences), left_out)


def _mostly_in(stems: frozenset[str], sentence: str, words: Phrases) -> bool:
    own = stems_of(sentence, words)
    return len(own & stems) * 2 > len(own)


def _draft_alone(source: Source, language: str, model: Model) -> list[str]:
    task = grounding.opening([source], answers=True) + _task(None, language)
    try:
        draft = model.write(grounding.request(model, task, _example()), _WRITTEN_TOKENS // 2)
    except Unusable:
        return []
    return grounding.sentences_of(draft, language)


def _untold(source: Source, told: frozenset[str], words: Phrases) -> frozenset[str]:
    """The stems of its clauses that have left no trace. A bare "no" goes by the words of its question."""
    reply = Utterance(source.text, words)
    if not reply.stems():
        asked = stems_of(source.label, words)
        return asked if told.isdisjoint(asked) else frozenset()
    clauses = (span for span in reply.clauses() if len(reply.stems(span)) > 1 or reply.negated(reply.within(span)))
    return frozenset().union(*(reply.stems(span) for span in clauses if told.isdisjoint(reply.stems(span))))


def _task(instructions: str | None, language: str) -> str:
    say = grounding.wordings()["narrative"]
    form = excerpt(instructions or say["form"], most=200)
    return str(say["write"].format(form=form, language=grounding.language_name(language)))


@cache
def _example() -> Prompt:
    say, example = grounding.wordings()["grounding"], grounding.wordings()["narrative"]["example"]
    record = grounding.opening([Source("", reply, ask) for ask, reply in example["answers"]], answers=True)
    messages: list[Message] = [("user", record + _task(None, "en")), ("assistant", example["note"])]
    for sentence, verdict in example["checks"]:
        messages += [("user", say["check"].format(sentence=sentence)), ("assistant", verdict)]
    return tuple(messages)


def _fitted(sources: Sequence[Source], room: int) -> list[Source]:
    """In order. The longest answers are shortened first, and then the last ones are left out."""
    sources = [replace(source, label=excerpt(source.label, most=_LABEL_TOKENS)) for source in sources]
    sizes = sorted(estimate_tokens(source.text) for source in sources)
    left = room - sum(estimate_tokens(source.label) + 8 for source in sources)
    while len(sizes) > 1 and sizes[0] * len(sizes) <= left:
        left -= sizes.pop(0)
    share = max(left // len(sizes), _LEAST_SHARE)
    fitted = []
    for source in sources:
        text = excerpt(source.text, source.label, share)
        if (room := room - estimate_tokens(source.label + text) - 8) >= 0:
            fitted.append(replace(source, text=text))
    return fitted
