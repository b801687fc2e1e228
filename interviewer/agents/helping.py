"""An agent as a questionnaire's helper."""

import logging
from collections.abc import Callable

from interviewer.agents.loop import Agent
from interviewer.agents.state import Run
from interviewer.agents.tools.base import Situation
from interviewer.interview.assistants import Asker
from interviewer.record.events import Helped

_log = logging.getLogger(__name__)


class AgentHelper:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def answer(self, question: str, asker: Asker) -> Helped:
        history = [(earlier.question, earlier.answer) for earlier in asker.earlier if not earlier.paused]
        return _helped(question, lambda: self.agent.run(question, _situation(asker, question), history=history))

    def resume(self, waiting: Helped, reply: str, asker: Asker) -> Helped:
        return _helped(waiting.question, lambda: self.agent.resume(waiting.paused or {}, reply, _situation(asker)))


def _situation(asker: Asker, *said: str) -> Situation:
    return Situation(said=said, bound=asker.bound, language=asker.language, today=asker.today)


def _helped(question: str, run: Callable[[], Run]) -> Helped:
    try:
        done = run()
    except Exception as error:
        # The interview matters more than the side question. The error's text may quote the respondent.
        _log.error("The helper failed with %s.", type(error).__name__)
        return Helped(question=question, answer="", known=False)
    known = done.known or done.paused is not None
    return Helped(question=question, answer=done.answer, sources=done.sources, known=known, paused=done.paused)
