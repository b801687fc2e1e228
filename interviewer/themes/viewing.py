"""From what is stored to what callers see."""

from collections.abc import Sequence

from interviewer.questionnaire.wording import blanked
from interviewer.themes.language import clipped
from interviewer.themes.map_store import MapStore
from interviewer.themes.question_map import QuestionMap
from interviewer.themes.views import Entity, QuestionThemes, Quote, Relation, Theme, people_in, tones


def view(chart: QuestionMap, map_store: MapStore) -> QuestionThemes:
    answered = len({said.interview_id for said in chart.answers})
    themes: list[Theme] = []
    for number, community in enumerate(chart.communities, 1):
        quotes = chart.quotes(community.passages)
        entities = tuple(chart.entities[at].name for at in community.entities)
        name, definition, written_by = _wording(chart, map_store, community.theme, quotes)
        toned = tones(quotes)
        counted = f"Raised by {people_in(quotes)} of the {answered} people who answered{f' ({toned})' * bool(toned)}."
        phrases = f"Key phrases: {', '.join(entities)}." if entities else ""
        themes.append(
            Theme(
                id=f"{chart.question}/{community.theme or number}",
                question=chart.question,
                name=name or _plain_name(entities, quotes),
                definition=definition,
                report=" ".join(filter(None, (definition, counted, phrases))),
                written_by=written_by,
                people=people_in(quotes),
                out_of=answered,
                complaints=people_in(quotes, "complaint"),
                praise=people_in(quotes, "praise"),
                entities=entities,
                quotes=quotes,
            )
        )
    placed = {at for community in chart.communities for at in community.passages}
    telling = {passage.answer for passage in chart.passages}
    named = [(entity.name, chart.quotes(entity.passages)) for entity in chart.entities]
    linked = [(link, chart.quotes(link.passages)) for link in chart.relations]
    return QuestionThemes(
        question=chart.question,
        wording=blanked(chart.wording),
        people=answered,
        themes=tuple(themes),
        other=chart.quotes([at for at in range(len(chart.passages)) if at not in placed]),
        non_answers=tuple(
            Quote(said.interview_id, said.key, said.text) for at, said in enumerate(chart.answers) if at not in telling
        ),
        entities=tuple(Entity(name, people_in(quotes), quotes) for name, quotes in named),
        relations=tuple(
            Relation(named[link.source][0], named[link.target][0], people_in(quotes), quotes) for link, quotes in linked
        ),
    )


def _wording(
    chart: QuestionMap, map_store: MapStore, theme: int | None, quotes: Sequence[Quote]
) -> tuple[str, str, str | None]:
    """The name, the definition, and the model that wrote either."""
    if theme is None:
        texts = {quote.text for quote in quotes}
        labels = (each for each in map_store.labels.values() if each.question == chart.question and each.name)
        label = next((each for each in labels if texts.issuperset(each.shown)), None)
        return (label.name, label.summary, label.model) if label else ("", "", None)
    book = map_store.book(chart.meaning)
    parts = filter(None, (book.wording(theme, "name"), book.wording(theme, "definition")))
    written_by = next((part.written_by for part in parts if part.text and part.written_by), None)
    return book.text(theme, "name"), book.text(theme, "definition"), written_by


def _plain_name(entities: Sequence[str], quotes: Sequence[Quote]) -> str:
    if name := ", ".join(entities[:3]):
        return name[0].upper() + name[1:]
    return f"“{clipped(quotes[0].text, 50)}”" if quotes else "Unnamed theme"
