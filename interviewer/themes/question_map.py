"""One question's part of the mind map, as it is stored."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from interviewer.themes.codebook import Codebook
from interviewer.themes.entities import Linked, Mentioned, Phrases
from interviewer.themes.language import Text
from interviewer.themes.points import NOTHING, OTHER, Said
from interviewer.themes.views import Quote, Tone


class Stretch(BaseModel):
    answer: int
    start: int
    end: int
    main: bool
    tone: Tone | None = None
    subject: str = ""


class Community(BaseModel):
    passages: list[int]
    """The most typical first."""
    entities: list[int]
    theme: int | None = None
    """Its number in the codebook. Releases before 0.3 had none."""


class QuestionMap(BaseModel):
    question: str
    wording: str
    embedder: str | None
    answers: list[Said]
    passages: list[Stretch]
    """An answer that says nothing has none."""
    communities: list[Community]
    """The largest first."""
    entities: list[Mentioned]
    relations: list[Linked]
    unsorted: bool = False
    """Some quotes have yet to be tried against the codebook as it is now."""

    def quote(self, passage: int) -> Quote:
        stretch = self.passages[passage]
        said = self.answers[stretch.answer]
        text = said.text[stretch.start : stretch.end]
        return Quote(said.interview_id, said.key, text, stretch.main, stretch.tone, stretch.subject)

    def quotes(self, passages: Sequence[int]) -> tuple[Quote, ...]:
        return tuple(map(self.quote, passages))

    @property
    def meaning(self) -> str:
        return self.answers[0].meaning

    @property
    def has_codebook(self) -> bool:
        return bool(self.answers[0].points)


def draw(question: str, answers: list[Said], book: Codebook, embedder: str | None) -> QuestionMap:
    passages, members = _passages(answers, book)
    owners = [answers[passage.answer].interview_id for passage in passages]
    people = {theme: len({owners[at] for at in members[theme]}) for theme in book.codes}
    shown = sorted((t for t in book.codes if people[t] > 1 or book.is_staffs(t)), key=lambda theme: -people[theme])
    themed = {at for theme in shown for at in members[theme]}
    for at in {
        passages[at].answer: at for at in sorted(range(len(passages)), key=lambda at: (at in themed, -at))
    }.values():
        passages[at].main = True

    sentences = [_sentences(answers[passage.answer], passage) for passage in passages]
    phrases = Phrases(list(zip(owners, sentences, strict=True)), Text(answers[-1].wording, answers[-1].language))
    numbers: dict[str, int] = {}
    communities = [
        Community(
            theme=theme,
            passages=members[theme],
            entities=[numbers.setdefault(stems, len(numbers)) for stems in phrases.telling(members[theme])],
        )
        for theme in shown
    ]
    entities = [phrases.entity(stems) for stems in numbers]
    return QuestionMap(
        question=question,
        wording=answers[-1].wording,
        embedder=embedder,
        answers=answers,
        passages=passages,
        communities=communities,
        entities=entities,
        relations=phrases.relations(entities),
        unsorted=any(book.is_due(said, point) for said in answers for point in said.points),
    )


def _passages(answers: Sequence[Said], book: Codebook) -> tuple[list[Stretch], dict[int, list[int]]]:
    """With the places of those in each theme, the most typical first."""
    found: dict[tuple[int, int, int, Tone | None, int], tuple[Stretch, float]] = {}
    for at, said in enumerate(answers):
        for point in said.points:
            if (theme := book.place(said, point) or OTHER) != NOTHING:
                tone = book.tone(said, point)
                stretch = Stretch(
                    answer=at, start=point.start, end=point.end, main=False, tone=tone, subject=point.subject
                )
                found.setdefault((at, point.start, point.end, tone, theme), (stretch, book.fit(said, point)))
    members: dict[int, list[int]] = defaultdict(list)
    for at, key in sorted(enumerate(found), key=lambda pair: -found[pair[1]][1]):
        members[key[-1]].append(at)
    return [stretch for stretch, _ in found.values()], members


def _sentences(said: Said, passage: Stretch) -> list[Text]:
    text = Text(said.text[passage.start : passage.end], said.language)
    return [Text(text.typed[start:end], said.language) for start, end in text.sentences()]
