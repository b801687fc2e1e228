"""The script's logic: what an answer opens, closes, computes and flags, and which question comes next."""

import heapq
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal

from interviewer.answers.choice import Choice, MultiChoice
from interviewer.base.text import translate
from interviewer.interview import randomising
from interviewer.interview.plan import Step, more_key
from interviewer.interview.session import Facts, Session, TrialFacts
from interviewer.questionnaire import schema
from interviewer.questionnaire.expressions import Expression, Rounds, truth
from interviewer.record import events as e
from interviewer.record.views import Answer, Flag

Gate = Literal["open", "waiting", "not_applicable", "not_reached"]

_MISSING = {"declined", "unknown", "unresolved", "not_reached"}


def store(session: Session, event: e.Stored) -> None:
    """Record an answer, and all that follows from it."""
    session.emit(event)
    step = session.plan.by_key[event.key]
    if event.answer.status == "partial":
        session.cursor = min(session.cursor, step.index)
    _mark_required(session, step)
    follow(session, [step.repeat] if step.is_more and step.repeat else _dependents(session, step))


def follow(session: Session, steps: Iterable[Step]) -> None:
    """Bring these steps, and all that rest on them, in line with the answers."""
    queue = sorted({(step.index, step.key) for step in steps})
    queued = {key for _, key in queue}
    while queue:
        key = heapq.heappop(queue)[1]
        queued.discard(key)
        step, plan = session.plan.by_key[key], session.plan
        if not _refresh(session, step):
            continue
        if session.plan is not plan:
            queue = [(other.index, other.key) for other in session.plan.steps]
            queued = set(session.plan.by_key)
            continue
        for other in _dependents(session, step):
            if other.key not in queued:
                queued.add(other.key)
                heapq.heappush(queue, (other.index, other.key))


def follow_held(session: Session, key: str) -> None:
    """A value was held or withdrawn. Only provisional flags rest on it, and its question may be open again."""
    if step := session.plan.by_key.get(key):
        session.cursor = min(session.cursor, step.index)
        follow(session, session.plan.flags)


def flagged_by_held(session: Session) -> set[str]:
    """The held values that would raise a flag."""
    steps = session.plan.flags if session.state.proposals else ()
    return {key for step in steps if gate(session, step) != "open" for key in _holds_with_held(session, step)}


def next_step(session: Session) -> Step | None:
    """The first question that waits for an answer, or an ending that holds. Notes on the way become notices.

    A question with a held value is passed, and is given only once the script can go no further without that value.
    """
    state = session.state
    while session.cursor < len(session.plan.steps):
        step = session.plan.steps[session.cursor]
        item, answer = step.item, state.answers.get(step.key)
        if state.proposals and (needed := _held_and_needed(session, step)):
            return needed
        if isinstance(item, schema.Ending):
            if gate(session, step) == "open":
                return step
        elif isinstance(item, schema.Question) and step.takes_answer:
            if answer and answer.status == "partial":
                return step
            if answer is None and not item.hidden and (step.is_more or step.key not in state.proposals):
                if _is_asked(session, step):
                    return step
                continue
        elif isinstance(item, schema.Question | schema.Section):
            _announce(session, step, item)
        session.cursor += 1
    return None


def gate(session: Session, step: Step) -> Gate:
    """Whether a step applies. It is `waiting` while its condition rests on a question that is still to come."""
    for condition, rounds in step.guards:
        result, causes = _trace(session, condition, rounds)
        if truth(result):
            continue
        if "waiting" in causes:
            return "waiting"
        return "not_reached" if result is None and "missing" in causes else "not_applicable"
    return "open"


def is_ready(session: Session, step: Step) -> bool:
    """Whether a question could be asked out of turn: it applies, and nothing in it rests on an answer still to come."""
    question, own = step.question, Facts(session.state)
    wordings = (question.ask, question.help)
    expressions = [part for wording in wordings if wording for part in wording.expressions]
    reads = [(part, step.rounds) for part in (*expressions, *question.option_conditions.values())]
    if any("waiting" in _trace(session, part, rounds)[1] for part, rounds in (*step.guards, *reads)):
        return False
    # A check is passed where it reads nothing, so it would let anything through.
    for check in question.checks:
        check.that.evaluate(own, step.rounds)
    checked = own.read <= {step.key, *session.state.answers, *session.state.computed}
    return checked and gate(session, step) == "open" and _has_options(session, step)


def raise_flag(session: Session, step: Step, lasting: bool, *, watched: bool = True) -> None:
    """An urgent flag that is not `lasting` is provisional: it rests on a held value."""
    item = step.item
    assert isinstance(item, schema.Flag)
    name = item.key(step.rounds)
    standing = session.state.flags.get(name)
    if standing is None and item.say:
        session.alerts.append(session.render(item.say, step))
    if standing is None or lasting > standing.lasting or (watched and standing.watched is False):
        text = translate(item.text, session.questionnaire.language)
        if item.level == "urgent" and not lasting:
            text += f" ({session.staff_words.say('summary_unconfirmed')})"
        session.emit(e.Flagged(flag=Flag(id=name, level=item.level, text=text), lasting=lasting, watched=watched))


def _dependents(session: Session, step: Step) -> list[Step]:
    if not isinstance(step.item, schema.Named):
        return []
    return [other for other in session.plan.dependents.get(step.item.name, []) if other is not step]


def _held_and_needed(session: Session, step: Step) -> Step | None:
    """A held value that decides whether this step applies, how often, or with which options."""
    state, item = session.state, step.item
    if isinstance(item, schema.Computed | schema.Flag) or step.key in state.answers or step.key in state.proposals:
        return None
    own = [item.count] if isinstance(item, schema.Repeat) and item.count else []
    own += item.option_conditions.values() if isinstance(item, schema.Question) else []
    facts = Facts(state)
    for expression, rounds in (*step.guards, *((expression, step.rounds) for expression in own)):
        _trace(session, expression, rounds, facts)
    held = (session.plan.by_key.get(key) for key in facts.read & state.proposals.keys())
    return min(filter(None, held), key=lambda other: other.index, default=None)


def _holds_with_held(session: Session, step: Step) -> set[str]:
    """The held values that its conditions read, where with them they are all true."""
    held = {key: proposal.value for key, proposal in session.state.proposals.items()}
    facts = TrialFacts(session.state, session.plan, held)
    holds = bool(held) and all(truth(guard.evaluate(facts, rounds)) for guard, rounds in step.guards)
    return facts.read & held.keys() if holds else set()


def _trace(
    session: Session, expression: Expression, rounds: Rounds, facts: Facts | None = None
) -> tuple[object, set[str]]:
    """The result, and whether it read something that is `known`, `missing` or `waiting`."""
    state, facts = session.state, facts or Facts(session.state)
    result = expression.evaluate(facts, rounds)
    causes: set[str] = set()
    seen: set[str] = set()
    while unseen := facts.read - seen:
        seen |= unseen
        for key in unseen:
            step, answer = session.plan.by_key.get(key), state.answers.get(key)
            if (answer and answer.status == "answered") or state.computed.get(key) is not None or key in state.sizes:
                causes.add("known")
                if step and key in state.sizes and _is_unfinished(session, step):
                    causes.add("waiting")
            elif answer and answer.status != "partial":
                causes.add("missing" if answer.status in _MISSING else "skipped")
            elif step and isinstance(step.item, schema.Question):
                is_drawn_later = step.item.arms and state.started.seed is not None
                causes.add("missing" if step.item.hidden and not is_drawn_later else "waiting")
            elif step and isinstance(step.item, schema.Computed | schema.Repeat):
                # Reading its own expressions adds the keys that explain why it has no value.
                own = step.item.value if isinstance(step.item, schema.Computed) else step.item.count
                if all(truth(guard.evaluate(facts, place)) for guard, place in step.guards) and own:
                    own.evaluate(facts, step.rounds)
    return result, causes


def _is_unfinished(session: Session, repeat: Step) -> bool:
    """Whether an open-ended repeat may still grow."""
    last = more_key(repeat, session.state.sizes[repeat.key])
    return last in session.plan.by_key and Facts(session.state).value(last) is None


def _refresh(session: Session, step: Step) -> bool:
    """Whether the steps that rest on this one must be looked at too."""
    match step.item:
        case schema.Question() if step.takes_answer:
            return _refresh_question(session, step)
        case schema.Computed(value=expression):
            result, causes = _trace(session, expression, step.rounds)
            value = result if "waiting" not in causes and gate(session, step) == "open" else None
            if value != session.state.computed.get(step.key):
                session.emit(e.Calculated(key=step.key, value=value))
            return True
        case schema.Repeat() as repeat:
            _resize(session, step, _size(session, step, repeat))
            return True
        case schema.Flag(when=Expression() as when) as flag:
            _refresh_flag(session, step, flag, when)
        case schema.Ending() | schema.Section() | schema.Question():
            session.cursor = min(session.cursor, step.index)
    return False


def _refresh_question(session: Session, step: Step) -> bool:
    state, verdict = session.state, gate(session, step)
    answer = state.answers.get(step.key)
    if verdict in ("not_applicable", "not_reached"):
        if answer and answer.status == verdict:
            return False
        _skip(session, step, verdict)
        return True
    seed = state.started.seed
    if step.question.arms and seed is not None and verdict == "open" and step.key not in state.heard:
        drawn = Answer(status="answered", value=randomising.arm(seed, step.question, step.key), method="random")
        session.emit(e.Stored(key=step.key, answer=drawn))
        return True
    if answer is None:
        return False
    if step.key in state.skipped:
        if verdict == "open" and not _has_options(session, step):
            return False
    elif answer.status != "answered" or answer.method == "given" or not (why := _outdated(session, step, answer)):
        return False
    else:
        session.notices.append(session.words.say("ask_again", label=session.caption(step), why=why))
    session.emit(e.Reopened(key=step.key))
    session.cursor = min(session.cursor, step.index)
    return True


def _outdated(session: Session, step: Step, answer: Answer) -> str | None:
    """Why a stored answer no longer fits the answers that it rests on."""
    if step.question.option_conditions and session.answer_type(step).check(answer.value, session.context(step)):
        return session.words.say("check_failed")
    return session.objection(step, answer.value)


def _skip(session: Session, step: Step, status: Literal["not_applicable", "not_reached"]) -> None:
    session.emit(e.Stored(key=step.key, answer=Answer(status=status), skipped=True))
    _mark_required(session, step)


def _has_options(session: Session, step: Step) -> bool:
    answer = session.answer_type(step)
    return not isinstance(answer, Choice | MultiChoice) or bool(answer.options) or answer.other


def _is_asked(session: Session, step: Step) -> bool:
    """Settle a question that has been reached, where it needs no asking."""
    verdict = gate(session, step)
    if verdict != "open" or not _has_options(session, step):
        conditions = step.question.option_conditions.values()
        blind = verdict in ("waiting", "not_reached") or any(
            "missing" in _trace(session, condition, step.rounds)[1] for condition in conditions
        )
        _skip(session, step, "not_reached" if blind else "not_applicable")
        follow(session, _dependents(session, step))
        return False
    return True


def _announce(session: Session, step: Step, item: schema.Question | schema.Section) -> None:
    if step.key in session.state.shown or gate(session, step) != "open":
        return
    if isinstance(item, schema.Section) and not _has_questions(session, step, item):
        return
    wordings = (item.title, item.intro) if isinstance(item, schema.Section) else (item.ask, item.help)
    if text := "\n".join(filter(None, (session.render(wording, step) for wording in wordings))):
        session.emit(e.Shown(key=step.key))
        session.notices.append(text)


def _has_questions(session: Session, step: Step, section: schema.Section) -> bool:
    inside = set(schema.walk(section.items))
    steps = takewhile(lambda other: other.item in inside or other.is_more, session.plan.steps[step.index + 1 :])
    return any(
        isinstance(other.item, schema.Question)
        and not (other.item.hidden or other.key in session.state.answers)
        and gate(session, other) in ("open", "waiting")
        for other in steps
    )


def _size(session: Session, step: Step, repeat: schema.Repeat) -> int | None:
    verdict = gate(session, step)
    if verdict != "open":
        return 0 if verdict == "not_applicable" else None
    if repeat.count:
        count, causes = _trace(session, repeat.count, step.rounds)
        try:
            return min(max(int(float(str(count))), 0), repeat.max)
        except (ValueError, OverflowError):
            return None if causes & {"waiting", "missing"} else 0
    size = 1
    while size < repeat.max and Facts(session.state).value(more_key(step, size)):
        size += 1
    return size


def _resize(session: Session, step: Step, size: int | None) -> None:
    state = session.state
    if size == state.sizes.get(step.key):
        return
    before = session.plan
    session.emit(e.Sized(key=step.key, rounds=size))
    session.replan()
    for gone in before.steps:
        if gone.key in session.plan.by_key:
            continue
        if gone.takes_answer and (gone.key in state.answers or gone.key in state.proposals):
            _skip(session, gone, "not_reached" if size is None else "not_applicable")
        elif state.computed.get(gone.key) is not None:
            session.emit(e.Calculated(key=gone.key, value=None))
        elif isinstance(gone.item, schema.Flag):
            _lower(session, gone.item.key(gone.rounds))


def _refresh_flag(session: Session, step: Step, flag: schema.Flag, when: Expression) -> None:
    causes = _trace(session, when, step.rounds)[1]
    # `not answered(x)` is true before x has been asked, which is no reason for a flag.
    if gate(session, step) == "open" and ("known" in causes or "waiting" not in causes):
        raise_flag(session, step, lasting=flag.level == "urgent", watched=False)
    elif flag.level == "urgent" and _holds_with_held(session, step):
        raise_flag(session, step, lasting=False, watched=False)
    else:
        _lower(session, flag.key(step.rounds))


def _lower(session: Session, name: str) -> None:
    if (standing := session.state.flags.get(name)) and not standing.lasting:
        session.emit(e.Lowered(id=name))


def _mark_required(session: Session, step: Step) -> None:
    if not step.question.required:
        return
    name = f"required:{step.key}"
    if session.state.answers[step.key].status not in ("declined", "unknown", "unresolved"):
        _lower(session, name)
    elif name not in session.state.flags:
        text = session.staff_words.say("required_flag", label=session.label(step))
        session.emit(e.Flagged(flag=Flag(id=name, level="warning", text=text)))
