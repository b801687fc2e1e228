"""An e-mail address."""

import re

from interviewer.answers.base import AnswerType, Context, Mention, Value
from interviewer.answers.parsing.scan import Scan, scan
from interviewer.answers.words import words

_TYPED = re.compile(r"(?<![\w.%+'&=~!#$*@-])['.*]{0,3}([\w.%+'&=~!#$*-]{1,200}+@[\w@.-]{1,300}+)")
_PART = r"[^\W_][\w+-]{0,63}+"
_DOT = r"(?:\.| ?[(\[]<email_marks>[)\]] ?| <email_marks> | \. ?)"
_SPOKEN = (
    rf"(?<![\w.+@-]){_PART}(?:{_DOT}{_PART}){{0,4}}(?P<at> ?@ ?| ?[(\[]<email_at>[)\]] ?| <email_at> )"
    rf"{_PART}(?:{_DOT}{_PART}){{1,4}}"
)
_NO_ADDRESS = re.compile(r"(?i)none|no[._-]?(?:e?mail|reply|thanks)|no|fake|n/a")
"""What people type to get past the question."""
_PROVIDERS = ("gmail.com", "hotmail.com", "outlook.com", "yahoo.com", "icloud.com")


def _normal(address: str) -> str | None:
    from email_validator import EmailNotValidError, validate_email

    try:
        return validate_email(address, check_deliverability=False).normalized if len(address) <= 254 else None
    except (EmailNotValidError, UnicodeError):
        return None


def _looks_wrong(address: str) -> bool:
    from rapidfuzz.distance import OSA

    local, _, domain = address.rpartition("@")
    if _NO_ADDRESS.fullmatch(local):
        return True
    return domain.endswith(".con") or any(OSA.distance(domain, provider) == 1 for provider in _PROVIDERS)


def _spoken(text: Scan) -> list[Mention]:
    """ "jo at example dot com"."""
    mentions = []
    for found in text.all(_SPOKEN):
        if text.listed("function", text.text[found.start() : found.start("at")]):
            continue
        sides = (text.typed(found.start(), found.start("at")), text.typed(found.end("at"), found.end()))
        marks = text.grammar.pattern(r"[ (\[]+(<email_marks>)[ )\]]+")
        local, domain = (marks.sub(lambda mark: text.meaning("email_marks", mark[1]), side.lower()) for side in sides)
        if address := _normal(f"{local}@{domain}".replace(" ", "")):
            mentions.append(Mention(*found.span(), address, doubtful=True))
    return text.place(mentions)


class Email(AnswerType):
    name = "email"
    kind = "text"

    def find(self, reply: str, context: Context) -> list[Mention]:
        text = scan(reply, context.language)
        mentions = []
        for found in _TYPED.finditer(reply):
            typed = found[1].rstrip(".-")
            start, end = found.start(1), found.start(1) + len(typed)
            if address := _normal(typed):
                # In "jo smith@example.com" and "jo,smith@example.com" the first word may belong to the address.
                lead = re.fullmatch(r"([\w.]+)[ ,]", reply[:start]) if start < 30 else None
                split = lead is not None and not text.listed("function", lead[1].lower())
                mentions.append(Mention(start, end, address, doubtful=split or _looks_wrong(address)))
            else:
                mentions.append(Mention(start, end, problem=text.words.say("bad_email")))
        if any(mention.value for mention in mentions):
            return mentions
        return _spoken(text) or mentions

    def check(self, value: Value, context: Context) -> str | None:
        return None if isinstance(value, str) and _normal(value) else words(context.language).say("bad_email")

    def coerce(self, given: object, context: Context) -> Value:
        if isinstance(given, str) and (address := _normal(given.strip())):
            return address
        raise ValueError(f"{given!r} is not an e-mail address")

    def hint(self, context: Context) -> str:
        return words(context.language).say("hint_email")
