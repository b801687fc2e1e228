"""Answers a question in words, or a query as it stands. The model decides which kind a question is."""

from collections.abc import Callable

from sqlglot import exp

from interviewer.analyst import prompts, syntax
from interviewer.analyst.checking import checked
from interviewer.analyst.context import Context
from interviewer.analyst.counting import count, matching
from interviewer.analyst.describing import Describer
from interviewer.analyst.drafting import NOT_UNDERSTOOD, drafts
from interviewer.analyst.findings import NO_DATA, Analysis, Finding, Step
from interviewer.analyst.opinions import found_before, what_people_say
from interviewer.analyst.search import search
from interviewer.base.damage import Damaged
from interviewer.base.errors import InterviewerError, ModelError, StorageError
from interviewer.base.text import fold
from interviewer.models.deadline import untraced
from interviewer.models.interface import Model, Prompt
from interviewer.models.profiles import profile_for
from interviewer.models.queue import background
from interviewer.themes import MindMap

OnStep = Callable[[Step], None]
NEEDS_A_MODEL = "A question in words needs a model. Without one, use the form on the Ask page, or `ask --sql`."
_TOSS_UP = 0.5
_LONGEST = 200
"""Tokens, for a question that the model writes."""


def answer_query(sql: str, context: Context) -> Analysis:
    query, *others = syntax.parse(sql)
    if others:
        raise syntax.BadQuery("Give one SELECT at a time.")
    if not context.table.rows:
        return _no_interviews(context)
    finding = count(checked(query, context.table, context.today), context.table, context.today)
    return Analysis((finding,), (Step("code", {"ran": finding.sql}, finding.text),), tuple(context.notes))


def answer_question(question: str, after: str, context: Context, on_step: OnStep | None) -> Analysis:
    # Made before any interview is read, so that a finding counts as stale if the data changes meanwhile.
    memory = MindMap(context.archive, context.name, present=context.questionnaire)
    if not context.table.rows:
        return _no_interviews(context)
    if (model := context.workshop.model) is None:
        raise InterviewerError(NEEDS_A_MODEL)
    inquiry = _Inquiry(context, model, memory, on_step)
    with untraced(), background():
        analysis = inquiry.answer(question, after)
    if analysis.sure and not context.archive.damaged and all(step.tool != "memory" for step in analysis.steps):
        sources = [{"name": source} for finding in analysis.findings for source in finding.sources]
        memory.remember(analysis.question, "\n".join(finding.text for finding in analysis.findings), sources)
    return analysis


class _Inquiry:
    def __init__(self, context: Context, model: Model, memory: MindMap, on_step: OnStep | None) -> None:
        self._context, self._model, self._memory, self._on_step = context, model, memory, on_step
        self._findings, self._steps, self._doubts = list[Finding](), list[Step](), list[str]()

    def answer(self, typed: str, after: str) -> Analysis:
        question = typed
        # A whole question is never rewritten, since the model would carry the last one's people over into it.
        if after and self._leans(typed):
            question = self._written(self._prompt("alone", after, typed))
            self._context.notes.append(f"The model read your question as: {question}")
        match self._kind(question):
            case "Count":
                self._count(question)
            case "Views":
                self._opinions(question)
            case "Both":
                numbers, _, words = self._written(prompts.task("split", question)).partition("|")
                # Two counts in one sentence may share their groups, and must stay together.
                mixed = numbers.strip() and words.strip() and self._kind(words.strip()) == "Views"
                self._count(numbers.strip() if mixed else question)
                if mixed:
                    self._opinions(words.strip())
            case "Lookup":
                # Only the staff member's own words may leave the machine.
                self._consult("search", typed, lambda: search(typed, self._context))
            case "Earlier":
                self._consult("memory", question, lambda: found_before(question, self._memory))
            case _:
                return Analysis((NOT_UNDERSTOOD,))
        notes = tuple(dict.fromkeys(self._context.notes))
        doubt = " ".join(dict.fromkeys(filter(None, self._doubts)))
        return Analysis(tuple(self._findings), tuple(self._steps), notes, doubt, question)

    def _leans(self, question: str) -> bool:
        said = self._model.extract(self._prompt("leans", question), _LONGEST)
        unsure = said.confidence is not None and not profile_for(self._model).allows("whole", said.confidence)
        return unsure or fold(said.text).strip(". ") != prompts.WHOLE

    def _kind(self, question: str) -> str:
        """Most questions are counts, and a small model takes some of them for something else, or names no kind."""
        try:
            shares = self._model.decide(self._prompt("kind", question), prompts.KINDS).shares
        except ModelError:
            return "Count"
        if shares["Both"] < _TOSS_UP and profile_for(self._model).allows("count", shares["Count"]):
            return "Count"
        kind = max(shares, key=shares.__getitem__)
        has_words = any(column.kind == "open" for column in self._context.table.columns.values())
        return "Count" if kind == "Both" and not has_words else kind

    def _count(self, question: str) -> None:
        readings, doubt = drafts(question, self._model, self._context)
        self._doubts.append(doubt)
        for finding in (finding for reading in readings for finding in reading.findings):
            self._add("code", question, finding)

    def _opinions(self, question: str) -> None:
        context, who = self._context, self._written(prompts.task("who", question)).strip(". ")
        tests: list[syntax.Node] = []
        # Words that the question lacks were copied from an example.
        if fold(who) != prompts.EVERYONE and fold(who) in fold(question):
            (reading, *_), doubt = drafts(prompts.how_many(who), self._model, context)
            conditions = (one for query in reading.queries[:1] for one in syntax.conjuncts(query.args.get("where")))
            # The topic is for the mind map to find, by meaning.
            tests = [one for one in conditions if all(c.kind != "open" for c in syntax.columns_in(one, context.table))]
            if not reading.queries:
                self._doubts.append(f"{NO_DATA} who is meant, so this is what everyone said.")
            elif doubt and tests:
                self._doubts.append("It is not certain who is meant. See among whom this was counted.")
        among = matching(exp.and_(*tests), context.table, context.today) if tests else None
        whose = Describer(context.table, context.today).term(exp.and_(*tests)) if tests else ""
        self._consult("mind_map", question, lambda: what_people_say(question, context, among, whose))

    def _consult(self, tool: str, question: str, find: Callable[[], Finding]) -> None:
        try:
            self._add(tool, question, find())
        except InterviewerError as error:
            if isinstance(error, StorageError) and not isinstance(error, Damaged):
                raise
            self._add(tool, question, Finding(f"The {tool.replace('_', ' ')} could not be used: {error}", found=False))

    def _add(self, tool: str, question: str, finding: Finding) -> None:
        self._findings.append(finding)
        self._steps.append(
            Step(tool, {"question": question} | ({"ran": finding.sql} if finding.sql else {}), finding.text)
        )
        if self._on_step:
            self._on_step(self._steps[-1])

    def _written(self, prompt: Prompt) -> str:
        return self._model.extract(prompt, _LONGEST).text

    def _prompt(self, task: str, *parts: str) -> Prompt:
        described = prompts.description(self._context.table, parts[-1], self._context.today, self._model.room)
        return prompts.behind_the_table(described, prompts.task(task, *parts))


def _no_interviews(context: Context) -> Analysis:
    finding = Finding(f"{NO_DATA}: there are no interviews of {context.name} yet.", found=False)
    return Analysis((finding,), notes=tuple(context.notes))
