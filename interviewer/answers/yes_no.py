"""Yes or no, where it is said in so many words."""

from collections.abc import Iterator
from dataclasses import replace

from interviewer.answers.base import AnswerType, Button, Context, Mention, Value
from interviewer.answers.parsing.scan import Match, Scan, scan
from interviewer.answers.words import words

_BREAK = r"[^\w\s'/-]+|\n|\s-+\s|<but>|<so>"
_PHRASE = r"[ /-]*(?:(?P<idiom><not_yes_no>)|(?P<said><yes_no>)|<filler>|<and>|<or>|<i_say>)"
_GIVEN = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _clauses(text: Scan) -> Iterator[tuple[int, int]]:
    at = 0
    for found in text.all(_BREAK):
        yield at, found.start()
        at = found.end()
    yield at, len(text.text)


def _leading(text: Scan, start: int, end: int) -> list[Match]:
    """The yes and no words that make up a clause, or that open it as an interjection."""
    said: list[Match] = []
    pattern = text.grammar.pattern(_PHRASE)
    while found := pattern.match(text.text, start, end):
        start = found.end()
        if found["said"] and said and said[-1].end() + 1 == found.start("said") and _negates(text, said[-1], found):
            return []
        if found["said"]:
            said.append(found)
    if not text.text[start:end].strip(" /-"):
        tag = text.text.startswith("?", end) and said and text.before(said[0].start("said"), ", ?¿?")
        return [] if tag else said
    return [found for found in said if _interjects(text, found)]


def _negates(text: Scan, first: Match, second: Match) -> bool:
    """ "I am not" and "sure" are not two answers."""
    denial = text.meaning("yes_no", first["said"]) == "no" and text.meaning("yes_no", second["said"]) != "no"
    return denial and not text.listed("always_interjection", second["said"])


def _interjects(text: Scan, found: Match) -> bool:
    # As typed, since only its accent tells the Spanish "sí" from "if".
    if text.typed(*found.span("said")).lower() in text.words.table("always_interjection"):
        return not text.after(found.end(), " <or>")
    return text.listed("interjection", found["said"]) and bool(text.after(found.end(), " (?!<not_yes_no>)<opener>"))


def said_yes_or_no(text: Scan) -> list[Mention]:
    """With spans in the scanned text."""
    for name in ("letters", "gestures"):
        signs = [found for found in text.all(f"<{name}>") if name == "gestures" or text.is_whole(*found.span())]
        mentions = [Mention(*found.span(), text.meaning(name, found[0]) == "yes") for found in signs]
        if name == "letters" and mentions:
            return mentions
    soft: list[Mention] = []
    for start, end in _clauses(text):
        for found in _leading(text, start, end):
            meaning = text.meaning("yes_no", found["said"])
            mention = Mention(*found.span("said"), meaning != "no")
            (soft if meaning == "ok" else mentions).append(mention)
    # "OK" and "right" also just take the turn, so they are sure only alone.
    if not mentions:
        mentions = [replace(one, doubtful=not text.is_whole(soft[0].start, soft[-1].end)) for one in soft]
    denied = any(found[1] for found in text.all("<not_yes_no>|(<negators>)"))
    if denied and all(mention.value for mention in mentions):
        return [replace(mention, doubtful=True) for mention in mentions]
    return mentions


class YesNo(AnswerType):
    name = "yes_no"
    kind = "bool"

    def find(self, reply: str, context: Context) -> list[Mention]:
        text = scan(reply, context.language)
        return text.place(said_yes_or_no(text)) if context.asked else []

    def check(self, value: Value, context: Context) -> str | None:
        return None if isinstance(value, bool) else self.hint(context)

    def coerce(self, given: object, context: Context) -> Value:
        known = _GIVEN.get(str(given).strip().lower())
        return self._coerce_words(given, context) if known is None else known

    def show(self, value: Value, language: str) -> str:
        return words(language).say("yes" if value else "no")

    def hint(self, context: Context) -> str:
        return words(context.language).say("hint_yes_no")

    def buttons(self, language: str) -> list[Button]:
        return [Button(value, self.show(value, language)) for value in (True, False)]
