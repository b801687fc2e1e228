"""What the model is asked about a community. The fixed part comes first, so that the server keeps it."""

from collections.abc import Sequence

from interviewer.models.door import Prompt

_START: Prompt = (
    (
        "system",
        "You name what some survey answers have in common. Reply with a title of two to four words, a colon, "
        "and one short sentence. Use the answers' own words, and no numbers.",
    ),
    ("user", "- The tent let in rain.\n- Water dripped through the tent roof all night\n- our tent was leaking"),
    ("assistant", "Leaking tents: People say that rain dripped into their tent."),
    ("user", "- Lovely bread every morning\n- I liked the fresh rolls.\n- The bread was still warm, great"),
    ("assistant", "Fresh bread: People liked the warm, fresh bread."),
)


def naming(quotes: Sequence[str]) -> Prompt:
    return (*_START, ("user", "\n".join(f"- {quote}" for quote in quotes)))
