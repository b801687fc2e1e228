"""What is left to chance: the order of options and questions, and arms. All of it follows from one seed."""

import secrets
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from interviewer.answers.options import Options
from interviewer.questionnaire.schema import Item, Question, Questionnaire, Repeat, Section, is_asked, moves
from interviewer.record import events as e
from interviewer.record.views import Order

T = TypeVar("T")

AS_WRITTEN = ""
"""The seed that shuffles nothing and gives the first arm, for an author's tests."""


def is_used(questionnaire: Questionnaire) -> bool:
    return bool(questionnaire.shuffled_sections) or any(one.arms or one.shuffle for one in questionnaire.questions)


def new_seed(questionnaire: Questionnaire) -> str | None:
    return secrets.token_hex(16) if is_used(questionnaire) else None


def arm(seed: str, question: Question, key: str) -> str:
    """The same for one key each time, so that changing an earlier answer and back draws no other arm."""
    names, weights = zip(*question.arms, strict=True)
    return str(names[0] if seed == AS_WRITTEN else Random(f"{seed}/arm/{key}").choices(names, weights)[0])


def shuffled(questionnaire: Questionnaire, seed: str) -> e.Shuffled | None:
    """Every round of a repeat gets the same order."""
    sections = {
        section: _mixed(range(len(section.items)), list(map(moves, section.items)), seed, f"section/{number}")
        for number, section in enumerate(questionnaire.shuffled_sections)
    }
    options = {
        question.name: _mixed([one.value for one in kind.options], kind.movable(), seed, f"options/{question.name}")
        for question in questionnaire.questions
        if question.shuffle and isinstance(kind := question.answer, Options)
    }
    positions: dict[str, int] = {}
    # An outer section comes before those inside it, and so its count is the one that stays.
    for section in sections:
        for position, name in enumerate(_questions(section, sections), 1):
            positions.setdefault(name, position)
    order = Order(positions=positions, options=options)
    return e.Shuffled(sections=list(sections.values()), order=order) if sections or options else None


def _mixed(entries: Sequence[T], movable: Sequence[bool], seed: str, name: str) -> list[T]:
    moving = [entry for entry, free in zip(entries, movable, strict=True) if free]
    if seed != AS_WRITTEN:
        Random(f"{seed}/{name}").shuffle(moving)
    rest = iter(moving)
    return [next(rest) if free else entry for entry, free in zip(entries, movable, strict=True)]


def _questions(item: Item, sections: dict[Section, list[int]]) -> list[str]:
    """The names of the questions in it that can be asked, in this interview's order."""
    if isinstance(item, Section | Repeat):
        places = sections[item] if isinstance(item, Section) and item.shuffle else range(len(item.items))
        return [name for place in places for name in _questions(item.items[place], sections)]
    return [item.name] if isinstance(item, Question) and is_asked(item) else []
