"""Stretches of a reply that may be a short text answer, such as a name or a place."""

import re
from collections.abc import Sequence
from itertools import takewhile

from interviewer.understanding.reading import Subject
from interviewer.understanding.utterance import Span, Token, Utterance, is_plain, terms

_JOINING = {"", "-", ".", ",", ":", "/", "'", "#"}
MOST_WORDS = 12


def proper_names(reply: Utterance, taken: Sequence[Span]) -> list[Span]:
    """Runs of capitalised words, with the numbers and small words inside them. Dates and options are `taken`."""
    table = reply.words.words
    runs: list[list[Token]] = [[]]
    for token in reply.tokens[_introduction(reply) :]:
        run = runs[-1]
        if run and not _continues(reply, run[-1], token):
            runs.append(run := [])
        if any(span.start <= token.start < span.end for span in taken):
            runs.append([])
        elif (
            _is_capitalised(reply, token, bool(run))
            or token.word[0].isdigit()
            or (run and (token.word in table["connectors"] or _is_hyphenated(reply, token)))
        ):
            run.append(token)
        elif run:
            runs.append([])
    return [span for run in runs if (span := _trimmed(reply, run))]


def unmarked_places(reply: Utterance, taken: Sequence[Span]) -> list[Span]:
    """Places typed without capitals, known by the word before them: "from long beach"."""
    spans = []
    for marker in reply.tokens:
        if marker.word in reply.words.words["place_markers"]:
            following = reply.after(Span(marker.start, marker.end))
            run = list(
                takewhile(lambda token: token.word.isalpha() and not is_plain(token.word, reply.words), following)
            )
            span = Span(run[0].start, run[-1].end) if 0 < len(run) <= 3 else None
            if span and not any(map(span.overlaps, taken)):
                spans.append(span)
    return spans


def remainder(reply: Utterance, subject: Subject) -> tuple[Span, bool] | None:
    """What is left once a lead-in ("my name is") and politeness are taken off, and whether there was a lead-in."""
    table, tokens = reply.words.words, list(reply.tokens)
    while len(tokens) > 1 and tokens[-1].word in table["polite"]:
        tokens.pop()
    first = _introduction(reply)
    for index, token in list(enumerate(tokens[:-1]))[first:]:
        if index and reply.typed(token).istitle() and token.word not in table["speaker"]:
            break
        if token.word in table["linkers"] or (token.word in table["fillers"] and index == first):
            first = index + 1
        elif not is_plain(token.word, reply.words) and terms([token], reply.words).isdisjoint(subject.terms):
            break
    if not 0 < len(tokens) - first <= MOST_WORDS:
        return None
    start = tokens[first].start if first else len(reply.text) - len(reply.text.lstrip(" \n\t\"'“"))
    return Span(start, _end(reply, tokens[-1])), first > 0


def _introduction(reply: Utterance) -> int:
    """How many words an opening such as "My Name Is" has. They are no name, whatever their capitals."""
    match = reply.words.pattern("introduces").match(reply.plain)
    return len(match[0].split()) if match else 0


def _is_capitalised(reply: Utterance, token: Token, inside: bool) -> bool:
    typed = reply.typed(token)
    if not any(map(str.isupper, typed)) or (token.word in reply.words.words["speaker"] and not inside):
        return False
    if inside or reply.within(reply.sentence(Span(token.start, token.end)))[0] != token:
        return token.word not in reply.words.words["speaker"] or not _precedes_lower_case(reply, token)
    # Any word may open a sentence with a capital. "Will Smith" keeps its first word, and "From Leeds" does not.
    if token.word in reply.words.words["linkers"] | reply.words.words["fillers"]:
        return False
    if not _precedes_lower_case(reply, token):
        return True
    following = reply.after(Span(token.start, token.end))
    commands = bool(following) and following[0].word in reply.words.words["objects"]
    return not (commands or is_plain(token.word, reply.words) or reply.words.pattern("rethink").match(token.word))


def _is_hyphenated(reply: Utterance, token: Token) -> bool:
    return token.start > 1 and reply.text[token.start - 1] == "-" and reply.text[token.start - 2].isalnum()


def _precedes_lower_case(reply: Utterance, token: Token) -> bool:
    following = reply.after(Span(token.start, token.end))
    return not following or not reply.typed(following[0])[0].isupper()


def _continues(reply: Utterance, last: Token, token: Token) -> bool:
    gap = reply.text[last.end : token.start]
    one_sentence = reply.sentence(Span(last.start, last.end)).end > token.start
    if last.word in reply.words.words["titles"] | reply.words.words["shortened"] or len(last.word) == 1:
        gap = gap.removeprefix(".")
    return one_sentence and gap.strip(" ") in _JOINING


def _trimmed(reply: Utterance, run: list[Token]) -> Span | None:
    while run and not any(map(str.isupper, reply.typed(run[-1]))) and not _ends_a_name(reply, run):
        run = run[:-1]
    while run and run[0].word in reply.words.words["connectors"] and reply.typed(run[0]).islower():
        run = run[1:]
    small = reply.words.words["function"] | reply.words.words["negations"]
    if all(token.word in small and reply.typed(token).istitle() for token in run):
        return None
    span = Span(run[0].start, _end(reply, run[-1]))
    # A name that is glued to more, as in "jo@2NLP.org", is only a piece of something.
    glued = re.search(r"[@_/\\=]$", reply.text[: span.start][-1:]) or re.match(r"[@_/\\=]", reply.text[span.end :][:1])
    return None if glued else span


def _ends_a_name(reply: Utterance, run: list[Token]) -> bool:
    """A number ends a name ("Flat 3") where nothing is counted by it."""
    last = run[-1]
    following = reply.after(Span(last.start, last.end))
    if len(run) > 1 and _is_hyphenated(reply, last):
        return any(reply.typed(token)[0].isupper() for token in run)
    return len(run) > 1 and last.word[0].isdigit() and reply.typed(run[-2])[0].isupper() and not following


def _end(reply: Utterance, last: Token) -> int:
    """Marks that belong to the last word stay with it, as in "C++" or "(north)"."""
    end = last.end
    abbreviated = last.word in reply.words.words["shortened"] | reply.words.words["titles"] or len(last.word) == 1
    if abbreviated and last.word.isalpha() and reply.text[end : end + 1] == "." and reply.typed(last)[0].isupper():
        return end + 1
    while end < len(reply.text) and (reply.text[end] in "+#%" or (reply.text[end] == ")" and "(" in reply.text)):
        end += 1
    return end
