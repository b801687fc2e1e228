"""What one reply leads to, and the steps that every kind of turn shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from interviewer.answers.base import Context
from interviewer.interview.assistants import Asker, Helper
from interviewer.interview.plan import Step
from interviewer.interview.session import Session
from interviewer.record import events as e
from interviewer.record.views import Answer, Method
from interviewer.understanding.enquiry import Enquiry
from interviewer.understanding.judge import Judge
from interviewer.understanding.reading import Finding
from interviewer.understanding.utterance import Utterance

Evaluate = Callable[[str, str], str | bool | None]
"""A caller's own check of (question id, reply): a message for the retry, True to accept, or None for no objection."""


@dataclass
class Outcome:
    session: Session
    reply: Utterance
    judge: Judge
    evaluate: Evaluate | None = None
    helper: Helper | None = None
    enquiry: Enquiry | None = None
    """A question in the reply that the helper is to answer. Such a reply uses up no attempt."""
    wary: bool = False
    """The reply's value is, or competes with, one inside a question. It is confirmed."""
    accepted: list[e.Event] = field(default_factory=list)
    """What `store_answer` is to record. With nothing here, the reply was bad."""
    focus: e.Focus | None = None
    """The next turn, where it is not simply the next question."""
    unread: bool = True
    """The reply has words that no value or move explains."""

    def __post_init__(self) -> None:
        self.mark = len(self.session.new)
        """Where this reply's events begin among the session's new ones."""
        self._helped: e.Helped | None = None

    def helped(self, asker: Asker) -> e.Helped:
        """The helper is asked once."""
        assert self.helper and self.enquiry
        self._helped = self._helped or self.helper.answer(self.enquiry.text, asker)
        return self._helped

    @property
    def context(self) -> Context:
        return Context(self.session.state.language, self.session.state.today)

    def say(self, sentence: str, /, **values: object) -> None:
        self.tell(self.session.words.say(sentence, **values))

    def tell(self, *texts: str | None) -> None:
        if text := " ".join(filter(None, texts)):
            self.session.notices.append(text)

    def say_about(self, sentence: str, step: Step, value: str) -> None:
        self.say(sentence, label=self.session.caption(step), value=value)

    def miss(self, key: str | None, cause: Literal["unclear", "fault", "aside"]) -> None:
        self.session.emit(e.Missed(key=key, text=self.reply.text, cause=cause))

    def store(self, key: str, answer: Answer) -> None:
        model = self.judge.model.name if self.judge.model and answer.method == "model" else None
        self.accepted.append(e.Stored(key=key, answer=answer, turn=self.session.state.number, model=model))

    def settle(self, finding: Finding, *, early: bool = False) -> None:
        """Store a sure value, and propose any other."""
        method: Method = "model" if finding.by_model else "rules"
        read = {"value": finding.value, "quote": self.reply.text, "method": method, "confidence": finding.confidence}
        if finding.sure:
            self.store(finding.key, Answer(status="answered", **read))
        else:
            self.session.emit(e.Proposed(key=finding.key, early=early, **read))

    def ruling(self, step: Step) -> str | bool:
        """The caller's own check: its message where it refuses the reply, and otherwise whether it accepts it."""
        ruling = self.evaluate(step.key, self.reply.text) if self.evaluate and not step.is_more else None
        if ruling is False or (isinstance(ruling, str) and ruling):
            return ruling or self.session.words.say("not_understood")
        return ruling is True

    def settle_others(self, findings: list[Finding]) -> list[Finding]:
        """Corrections and early answers. One that is not allowed leaves the stored value alone.

        Gives those that are news. Proposing the same value again is no progress, and must not spare an attempt.
        """
        session, state, news = self.session, self.session.state, []
        for finding in findings:
            step = session.plan.by_key[finding.key]
            waiting = state.proposals.get(finding.key)
            refused = (finding.key, repr(finding.value), self.reply.text) in state.withdrawn
            if not finding.sure and (refused or (waiting and waiting.value == finding.value)):
                continue
            answered, ruling = finding.key in state.answers, self.ruling(step)
            problem = finding.problem or (ruling if isinstance(ruling, str) else None)
            if answered and (problem := problem or session.objection(step, finding.value)):
                self.tell(problem)
                self.say_about("unchanged", step, session.shown_answer(step))
                self.miss(step.key, "aside")
            elif problem:
                continue
            else:
                self.settle(finding, early=True)
                if finding.sure:
                    self.say_about("changed", step, session.show(step, finding.value))
            news.append(finding)
        return news

    def revisit(self, step: Step, mode: Literal["change", "add"] = "change") -> None:
        self.focus = e.Focus(kind="ask", key=step.key, revisit=mode)
