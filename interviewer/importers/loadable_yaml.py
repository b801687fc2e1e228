"""From a draft to YAML that the real loader accepts. What the loader refuses is degraded and reported."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from interviewer.base.errors import QuestionnaireError
from interviewer.importers.assembly import PIPED, Assembly, Refusals
from interviewer.importers.draft import Draft, Item, UnreadableForm, Untranslatable
from interviewer.importers.names import give_ids
from interviewer.importers.stand_ins import without_list
from interviewer.importers.writing import Writer, walk
from interviewer.questionnaire.loader import load_questionnaire

_MOST_PASSES = 40
_FILE = "imported.yaml"
_PROBLEM = re.compile(rf"{_FILE}:([0-9]+): (?:\w+(?: '.*?'| \".*?\")?: )?(?:in '\w+': )?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Imported:
    yaml: str
    questions: int
    expressions: Counter[str]
    """By the source's word for them, such as `relevant`."""
    translated: Counter[str]
    warnings: list[str]

    def report(self) -> dict[str, object]:
        counts = {"expressions": self.expressions.total(), "translated": self.translated.total()}
        return {"questions": self.questions, **counts, "warnings": self.warnings}


def settle(draft: Draft, heading: str) -> Imported:
    _parse(draft)
    items = list(draft.root.walk())
    everything = {logic for item in items for logic in item.logic()}
    everything |= {*draft.unused, *(logic for logic, _ in draft.implied)}
    reads = {item: {read for logic in item.logic() if logic.node for read in logic.node.items()} for item in items}
    _prepare(items, {read for found in reads.values() for read in found})
    refusals, moved = Refusals(), set[tuple[Item, Item]]()
    problems, refused = ["its conditions need each other's answers"], ""
    for _ in range(_MOST_PASSES):
        assembly = Assembly(draft, refusals)
        moves = [pair for pair in assembly.too_early.items() if pair not in moved]
        moved.update(moves)
        if sum(_move(item, after, draft, reads) for item, after in reversed(moves)):
            continue
        entries = walk(assembly.root)
        if not any("ask" in entry.fields and not entry.fields.get("hidden") for entry in entries):
            raise UnreadableForm("the form has no question that a respondent can answer")
        writer = Writer(assembly.root, heading)
        if writer.text == refused:
            break
        refused = writer.text
        if not (problems := _problems(writer.text)):
            done = assembly.translated | {logic for logic, by in draft.implied if by in assembly.translated}
            return Imported(
                writer.text,
                draft.questions,
                Counter(logic.kind for logic in everything for _ in range(logic.weight)),
                Counter(logic.kind for logic in done for _ in range(logic.weight)),
                [f"{entry.item.name}: {comment}" for entry in entries for comment in entry.comments],
            )
        for problem in problems:
            if found := _PROBLEM.fullmatch(problem):
                owners, key = writer.origins[int(found[1]) - 1]
                for owner in owners:
                    _degrade(owner, key, re.sub(r", on line [0-9]+|; .*", "", found[2]), refusals)
            elif not problem.startswith("stopped after"):
                raise UnreadableForm(f"the form cannot be made into a questionnaire: {problem}")
    raise UnreadableForm(f"the form cannot be made into a questionnaire: {problems[0]}")


def _parse(draft: Draft) -> None:
    for item in list(draft.root.walk()):  # Parsing can add items, for values from outside.
        for logic in item.logic():
            try:
                logic.node = logic.node or logic.parse()
            except Untranslatable as error:
                logic.problem = str(error)
            except RecursionError:
                logic.problem = "it is nested too deeply"


def _prepare(items: list[Item], read: set[Item]) -> None:
    texts = [text for item in items for text in (item.text, item.help, *(message for _, message in item.checks))]
    texts += [option.label for item in items for option in item.options]
    piped = {name for text in texts for words in text.values() for name in PIPED.findall(words)}
    for item in read:
        if item.hidden and item.shape == "question" and not item.outside:
            item.warn("logic reads this hidden value, which is blank unless it is given at the start")
    named = read | {item for item in items if item.name in piped or item.checks or item.shape == "repeat"}
    named |= {item.clock for item in named if item.clock}
    give_ids([item for item in items if item.shape not in ("section", "omitted")], named)


def _move(item: Item, question: Item, draft: Draft, reads: dict[Item, set[Item]]) -> bool:
    """Puts an item after the question that its condition needs, where that changes nothing else."""
    mine, theirs = item.around(), question.around()
    if item is question or item in theirs or item.clock or any(_binds(group) for group in mine if group not in theirs):
        return False
    after = next((group for group in theirs if group not in mine and _binds(group)), question.clock or question)
    order, moving = list(draft.root.walk()), {item, *item.walk()}
    passed = order[order.index(item) : order.index([after, *after.walk()][-1]) + 1]
    if not passed or any(
        reads[other] & moving for other in passed if other not in moving and other.shape != "computed"
    ):
        return False
    if not item.parent or not after.parent:
        return False
    item.parent.children.remove(item)
    after.parent.add(item, after.parent.children.index(after) + 1)
    # A section that the source does not have stands for its first question.
    (item if item.home or not item.children else item.children[0]).moved = True
    item.warn(f"it is moved to after {after.name}, because its condition needs that answer")
    return True


def _binds(group: Item) -> bool:
    return group.shape == "repeat" or bool(group.conditions)


def _problems(text: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, _FILE)
        path.write_text(text, encoding="utf-8")
        try:
            load_questionnaire(path)
        except QuestionnaireError as error:
            return error.problems
    return []


def _degrade(item: Item, key: str, why: str, refusals: Refusals) -> None:
    if key == "when":
        # A section without a condition of its own has taken over that of its questions.
        for owner in _holders(item):
            if why.startswith("can never be reached"):
                refusals.unreachable.add(owner)
            else:
                for logic in owner.conditions:
                    logic.problem = why
    elif key in ("computed", "count") and item.formula:
        item.formula.problem = why
    elif key == "options" and item.filter:
        item.filter.problem = why
    elif key in ("ask", "help", "section", "intro") or (key == "check" and _has_piped_message(item, refusals)):
        refusals.placeholders.add(item)
    elif key == "check" or (item.checks and key in ("min", "max", "pattern") and key not in item.settings):
        _drop_checks(item, why)
    elif item.settings:
        settings = ", ".join(f"{name}: {value}" for name, value in item.settings.items())
        item.warn(f"its settings ({settings}) are left out: {why}")
        item.type, item.settings = "number" if item.type == "quantity" else item.type, {}
    elif item.options:
        without_list(item, f"its options cannot be used ({why})")


def _holders(item: Item) -> list[Item]:
    if item.conditions or item.shape != "section":
        return [item]
    return [holder for child in item.children for holder in _holders(child)]


def _has_piped_message(item: Item, refusals: Refusals) -> bool:
    messages = (words for _, message in item.checks for words in message.values())
    return item not in refusals.placeholders and any(map(PIPED.search, messages))


def _drop_checks(item: Item, why: str) -> None:
    for logic, _ in item.checks:
        logic.problem = logic.problem or why
