"""Has the model write the follow-up to an open answer, and checks it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from interviewer.base.phrases import LANGUAGES, phrases
from interviewer.base.text import primary
from interviewer.models.interface import Message, Model, Prompt, Unusable, estimate_tokens
from interviewer.models.profiles import Reading, profile_for
from interviewer.understanding import grounding
from interviewer.understanding.excerpts import excerpt
from interviewer.understanding.figures import Figures
from interviewer.understanding.judge import Judge, is_nothing
from interviewer.understanding.quoting import quoted, split_quote
from interviewer.understanding.utterance import Utterance, stems_of

MOST_WORDS = 25
_TOKENS = 64
_ANSWER_TOKENS = 24
_REPLY_TOKENS = 600
"""For all the replies to one question together."""
_MOST_COMPARED = 2
_ONE_QUESTION = re.compile(r"[^?？؟\n<>{}@/]{4,200}[?？؟]")
"""With no address or markup, whatever a reply has asked the model to write."""


@dataclass(frozen=True)
class Inquiry:
    """An open question that may get a follow-up."""

    exchanges: Sequence[tuple[str, str]]
    """The question with its reply, and then each follow-up with its own."""
    language: str
    brief: str | None = None
    goal: str | None = None
    others: Sequence[str] = ()
    """The script's other questions, whether they were asked or are to come."""


@dataclass(frozen=True)
class FollowUp:
    text: str
    by_model: bool
    """False for the plain one, which stands in where every draft failed."""


def follow_up(inquiry: Inquiry, model: Model) -> FollowUp | None:
    """None once the goal is met, or the person has no more to give. Raises ModelError."""
    writer = _Writer(inquiry, model)
    if model.thinks:
        draft = writer.in_one_call()
        if not draft:
            return None
        fit = draft if writer.is_in_form(draft) else None
    elif writer.is_over():
        return None
    else:
        fit = next(filter(writer.passes, writer.drafts()), None)
    return FollowUp(writer.shown(fit), True) if fit else FollowUp(phrases(inquiry.language).say("probe_plain"), False)


class _Writer:
    def __init__(self, inquiry: Inquiry, model: Model) -> None:
        self._inquiry, self._model, self._words = inquiry, model, phrases(inquiry.language)
        self._say = grounding.wordings()["follow_up"]
        self._language_name = grounding.language_name(inquiry.language)
        self._brief, self._goal = (excerpt(text or "", most=150) for text in (inquiry.brief, inquiry.goal))
        purpose = f"{self._brief} {self._goal}"
        room = grounding.room(model) - estimate_tokens("".join(text for _, text in _examples()))
        share = max(min(_REPLY_TOKENS, room) // len(inquiry.exchanges), 60)
        self._said = "".join(
            self._say["exchange"].format(ask=excerpt(ask, most=120), reply=excerpt(reply, purpose, share))
            for ask, reply in inquiry.exchanges
        )

    def is_over(self) -> bool:
        # Whoever has no more to give replies to a follow-up with something other than an answer.
        if len(self._inquiry.exchanges) > 1:
            intent = Judge(self._model, 0, *self._inquiry.exchanges[-1]).intent()
            if intent is None or intent[0] != "Answer":
                return True
        shares = grounding.shares(self._model, self._prompt(self._say["refuses"]), ("Telling", "Refusing", "Having"))
        if profile_for(self._model).allows("refuses", shares["Refusing"]):
            return True
        return bool(self._goal) and self._holds("met", "criterion", purpose=self._goal)

    def drafts(self) -> Iterator[str]:
        """Each is asked for afresh, and more plainly. Shown its last with the reason, a small model only repeats it."""
        ask, reply, draft = self._say["again_example"]
        asked = self._say["exchange"].format(ask=ask, reply=reply) + self._say["again"].format(language="English")
        examples = (*_examples(), ("user", asked), ("assistant", draft))
        again = self._task("again")
        for prompt in (
            self._drafting(),
            grounding.request(self._model, self._said + again, examples),
            self._prompt(again),
        ):
            with suppress(Unusable):
                yield self._model.verbatim(prompt, _TOKENS, ["\n"])

    def in_one_call(self) -> str:
        rules = self._say["thinker"].format(coming=excerpt(" ".join(self._inquiry.others), self._said))
        schema = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
        return str(self._model.structured(self._drafting(rules), schema, 2 * _TOKENS)["question"]).strip()

    def shown(self, draft: str) -> str:
        """The quote is the respondent's own text, never the model's copy of it."""
        quote, question = self._parts(draft)
        if not quote:
            return question
        # The lead-in would be English in a language that has no table.
        if primary(self._inquiry.language) not in LANGUAGES:
            return f"“{quote}” – {question}"
        return self._words.say("probe_quote", quote=quote, question=question)

    def passes(self, draft: str) -> bool:
        if not self.is_in_form(draft):
            return False
        _, question = self._parts(draft)
        same = (self._holds("same", "same_question", question=question, other=one) for one in self._alike(question))
        if any(same) or self._is_answered(question):
            return False
        check = self._prompt(self._say["improper"].format(question=question))
        shares, profile = grounding.shares(self._model, check, ("Fine", "Advice", "Untrue")), profile_for(self._model)
        return not profile.allows("advice", shares["Advice"]) and not profile.allows("improper", shares["Untrue"])

    def is_in_form(self, draft: str) -> bool:
        """The checks that need no model."""
        inquiry, (quote, text) = self._inquiry, self._parts(draft)
        if quote is None or not _ONE_QUESTION.fullmatch(text) or len(text.split()) > MOST_WORDS:
            return False
        figures = Figures([text for exchange in inquiry.exchanges for text in exchange], [inquiry.language])
        if _is_in_another_language(text, inquiry.language) or figures.stray(text, inquiry.language):
            return False
        question = Utterance(text, self._words)
        if any(question.plain in Utterance(ask, self._words).plain for ask, _ in inquiry.exchanges):
            return False
        # "Why?" has no word of its own either, and takes up nothing unless a quote comes before it.
        stems = question.stems() | question.stems_of(quote)
        repeats = any(stems <= question.stems_of(asked) for asked in self._asked_elsewhere)
        return not (repeats and (question.stems() or not quote))

    def _parts(self, draft: str) -> tuple[str | None, str]:
        """The words that it quotes, as they were typed, and its question. The first is None where nobody said them."""
        quote, rest = split_quote(draft)
        # It often says the reply back first. A question before the last is left in, to fail as two.
        sentences = grounding.sentences_of(rest, self._inquiry.language)
        question = (sentences[-1] if sentences and rest.count("?") == 1 else rest).strip(' "“”*')
        replies = (Utterance(reply, self._words) for _, reply in reversed(self._inquiry.exchanges))
        return quote and next(filter(None, (quoted(reply, quote) for reply in replies)), None), question

    def _is_answered(self, question: str) -> bool:
        """Whether the model can copy its answer from the replies. Asked only for a Yes or No, it misses half."""
        try:
            said = self._model.extract(self._prompt(self._say["answered"].format(question=question)), _ANSWER_TOKENS)
        except Unusable:
            return False
        # Where it finds no answer, it may say the question back.
        new = stems_of(said.text, self._words) - stems_of(question, self._words)
        found = 1 - sum(share for token, share in said.openings if is_nothing(token))
        return not is_nothing(said.text) and bool(new) and profile_for(self._model).allows("answered", found)

    def _task(self, name: str) -> str:
        # The examples are in English, and so is a small model's draft unless the language is named last.
        last = "" if primary(self._inquiry.language) == "en" else self._say["language"]
        return f"{self._say[name]}{last}".format(language=self._language_name)

    def _drafting(self, rules: str = "") -> Prompt:
        # A small model asks whatever stands last. That suits a goal, but not the brief of a whole study.
        study = self._brief and self._say["study"].format(brief=self._brief)
        goal = self._goal and self._say["purpose"].format(purpose=self._goal)
        return grounding.request(self._model, study + self._said + goal + self._task("task") + rules, _examples())

    @property
    def _asked_elsewhere(self) -> list[str]:
        return [*(ask for ask, _ in self._inquiry.exchanges), *self._inquiry.others]

    def _alike(self, draft: str) -> list[str]:
        """The questions that share most words with it. Only those are worth a call each."""
        question = Utterance(draft, self._words)
        stems = question.stems()
        likeness = {
            other: len(stems & question.stems_of(other)) / (min(len(stems), len(question.stems_of(other))) or 1)
            for other in self._asked_elsewhere
        }
        closest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:_MOST_COMPARED]
        return [excerpt(other, most=80) for other in closest if likeness[other] >= 1 / 2]

    def _holds(self, name: str, reading: Reading, **blanks: str) -> bool:
        request = self._prompt(self._say[name].format(**blanks))
        return profile_for(self._model).allows(reading, grounding.shares(self._model, request, ("Yes", "No"))["Yes"])

    def _prompt(self, task: str) -> Prompt:
        return grounding.request(self._model, self._said + task, _examples())


@cache
def _examples() -> Prompt:
    say, messages = grounding.wordings()["follow_up"], list[Message]()
    for ask, reply, draft, checks in say["examples"]:
        asked = say["exchange"].format(ask=ask, reply=reply) + say["task"].format(language="English")
        messages += [("user", asked), ("assistant", draft)]
        for question, verdict in checks:
            messages += [("user", say["improper"].format(question=question)), ("assistant", verdict)]
    return tuple(messages)


def _is_in_another_language(text: str, language: str) -> bool:
    """By its small words. For a language without a table, English is what a model falls back to."""

    def small_words(code: str) -> int:
        words = phrases(code)
        return sum(token.word in words.words["function"] for token in Utterance(text, words).tokens)

    if primary(language) not in LANGUAGES:
        return small_words("en") * 5 > len(text.split()) * 2
    return small_words(language) < max(map(small_words, LANGUAGES)) - 1
