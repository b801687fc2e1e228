"""Signs that a reply is about an earlier answer."""

from dataclasses import dataclass

from interviewer.understanding.reading import Topic
from interviewer.understanding.utterance import Span, Utterance


@dataclass(frozen=True)
class Cues:
    edit: bool
    """As in "change that to …": the reply says that it is a correction."""
    rethink: bool
    """As in "actually …": it may be one."""
    amend: bool
    """As in "I forgot …" or "remove …": it may be about an earlier list."""
    invited: bool
    """The turn asked for anything at all, as the review does."""
    story: bool
    """It answers an open question, and such answers are full of words and values that mean nothing elsewhere."""

    @classmethod
    def of(cls, reply: Utterance, asked: Topic | None) -> "Cues":
        kind = asked.answer.name if asked else None
        invited = asked is None or (kind == "open" and Utterance(asked.ask, reply.words).has("anything_else"))
        story = kind == "open" and not invited
        # To a yes-or-no question, an opening "no" is the answer and no second thought.
        rest = Span(reply.tokens[0].end, len(reply.text)) if kind == "yes_no" and reply.opens_with_no else None
        edit = reply.has("edit")
        rethink = asked is None or edit or reply.has("rethink", rest)
        amend = reply.has("forgot") or (not story and (reply.has("remove") or (kind != "yes_no" and reply.has("also"))))
        return cls(edit, rethink, amend, invited, story)

    def reopen(self, topic: Topic) -> bool:
        """Whether the reply sounds like a correction of this answer."""
        return topic.settled and (self.rethink or (self.amend and topic.answer.name == "multi_choice"))
