"""Fills the rounds of a repeat from one reply, such as "my husband, 44, and two girls, 7 and 12"."""

from collections.abc import Sequence

from interviewer.answers.base import Value
from interviewer.answers.options import Options
from interviewer.answers.yes_no import YesNo
from interviewer.understanding.commands import Answer
from interviewer.understanding.judge import Judge, is_nothing
from interviewer.understanding.situation import Listing, Topic
from interviewer.understanding.utterance import Span, Utterance

Row = Sequence[str]


def rounds_in(reply: Utterance, listing: Listing, judge: Judge) -> list[Answer]:
    """The model lays the reply out as a table. A cell counts only where the reply bears it out."""
    table = judge.items(listing) or []
    named = [row for row in table if row and _cell(reply, listing.fields[0], row[0]) is not None]
    # Asked for a table, a small model makes one row even of "just one person" or "a tablet for my heart".
    if len(named) == 1 and not judge.gives(listing.fields[0]):
        return []
    answers: list[Answer] = []
    for offset, row in enumerate(named[: listing.last - listing.first + 1]):
        for column, (field, text) in enumerate(zip(listing.fields, row, strict=False)):
            if (value := _cell(reply, field, text)) is not None:
                value = _to_its_end(reply, value, row, table) if column and field.is_open else value
                answers.append(Answer(listing.key(field, offset), value, reply.text, "confirm", by_model=True))
    return answers


def _cell(reply: Utterance, field: Topic, text: str) -> Value:
    if is_nothing(text):
        return None
    if not field.has_parser:
        found = reply.find_words(text)
        return reply.typed(found) if found else None
    read = [mention.value for mention in field.find(text) if mention.value is not None]
    if len(read) != 1:
        return None
    inferred = isinstance(field.answer, Options | YesNo)
    return read[0] if inferred or any(mention.value == read[0] for mention in field.find(reply.text)) else None


def _to_its_end(reply: Utterance, words: str, row: Row, table: Sequence[Row]) -> str:
    """With the rest of its clause, unless that holds another cell. A model cuts "10 mg in the mornings" to "10 mg"."""
    if (name := reply.find_words(row[0])) is None:
        return words
    # Two rows may have the same words, so they are looked for from this row's name on.
    onward = reply.part(Span(name.start, len(reply.text)))
    if (found := onward.find_words(words)) is None or not (rest := onward.after(found)):
        return words
    passed = onward.part(Span(0, rest[-1].end))
    added = onward.part(Span(found.end, rest[-1].end))
    if any(map(added.find_words, row[1:])) or any(passed.find_words(one[0]) for one in table if one and one is not row):
        return words
    return onward.typed(Span(found.start, rest[-1].end))
