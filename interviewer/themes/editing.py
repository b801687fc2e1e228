"""What staff can change in a question's themes. A change shows at once, and needs no model."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from interviewer.base.errors import InterviewerError
from interviewer.base.text import fold
from interviewer.themes.codebook import Code, Codebook, Move, Part
from interviewer.themes.language import Text
from interviewer.themes.map_store import MapStore
from interviewer.themes.points import NOTHING, OTHER
from interviewer.themes.question_map import draw
from interviewer.themes.reading import Reader
from interviewer.themes.views import NON_ANSWERS, OTHER_ANSWERS, Quote, Tone

MOST_THEMES = 60
LONGEST: dict[Part, int] = {"name": 80, "definition": 500}

_PLACES = {"other": OTHER, "none": NOTHING}
_RUN = 4
_PROPER_NOUN = re.compile(r"(?<=[\w,] )[^\W\d_a-z][\w'-]{2,}|(?<=\b[A-Z][a-z]\. )\w{3,}")


class Editor:
    """Themes are given by their ids. `story/other` and `story/none` stand for the answers that are in no theme."""

    def __init__(self, map_store: MapStore, question: str, meaning: str) -> None:
        self._map_store, self._question, self._meaning = map_store, question, meaning
        self._chart = next(
            (chart for chart in map_store.charts if chart.meaning == meaning and chart.has_codebook), None
        )

    def rename(self, theme_id: str, name: str, definition: str) -> None:
        self._revise(lambda book: self._word(book, self._theme(book, theme_id), name, definition), name, definition)

    def add(self, name: str, definition: str, quotes: Sequence[Quote] = (), *, out_of: str | None = None) -> str:
        """Gives its id. The next update looks for more quotes: in all themes, or in that which it is split `out_of`."""

        def add(book: Codebook) -> None:
            if len(book.codes) >= MOST_THEMES:
                raise InterviewerError(f"A question can have at most {MOST_THEMES} themes.")
            theme = book.add(Code(by_staff=True, parent=self._theme(book, out_of) if out_of else None))
            self._word(book, theme, name, definition)
            for quote in quotes:
                self._move(book, quote, theme, quote.tone)

        return f"{self._question}/{self._revise(add, name, definition).newest}"

    def merge(self, theme_id: str, into: str) -> None:
        def merge(book: Codebook) -> None:
            theme, target = self._theme(book, theme_id), self._place(book, into)
            if theme == target:
                raise InterviewerError("Choose another theme to merge it into.")
            book.merge(theme, target)

        self._revise(merge)

    def move(self, quote: Quote, to: str, tone: Tone | None) -> None:
        self._revise(lambda book: self._move(book, quote, self._place(book, to), tone))

    def replace(self, themes: Sequence[tuple[str, str]]) -> None:
        """Makes these names and definitions the whole codebook. A theme whose name stays keeps its quotes."""

        def replace(book: Codebook) -> None:
            kept = [book.named(name) for name, _ in themes]
            book.codes = {theme: code for theme, code in book.codes.items() if theme in kept}
            book.merged = {old: new for old, new in book.merged.items() if new in book.codes}
            book.wordings = [wording for wording in book.wordings if wording.theme in book.codes]
            book.closed = True
            for theme, (name, definition) in zip(kept, themes, strict=True):
                self._word(book, theme or book.add(Code(by_staff=True)), name, definition, adopt=True)

        self._revise(replace, *(text for theme in themes for text in theme))

    def _revise(self, change: Callable[[Codebook], None], *texts: str) -> Codebook:
        self._sources = {text: self._quoted(text) for text in texts}

        def edit(book: Codebook) -> None:
            change(book)
            book.edited = True

        book = self._map_store.revise(self._meaning, edit)
        if old := self._chart:
            self._map_store.replace_chart(draw(old.question, old.answers, book, old.embedder))
        return book

    def _theme(self, book: Codebook, theme_id: str) -> int:
        if theme := next((theme for theme in book.codes if theme_id == f"{self._question}/{theme}"), None):
            return theme
        raise InterviewerError("That theme is no longer in the map. Update the map, and try again.")

    def _place(self, book: Codebook, theme_id: str) -> int:
        end = theme_id.removeprefix(f"{self._question}/")
        return _PLACES[end] if end in _PLACES else self._theme(book, theme_id)

    def _word(self, book: Codebook, theme: int, name: str, definition: str, adopt: bool = False) -> None:
        """What staff leave as the model wrote it stays the model's, unless they `adopt` it."""
        texts: dict[Part, str] = {"name": name, "definition": definition}
        check(name, definition)
        if book.named(" ".join(name.split())) not in (None, theme):
            raise InterviewerError("Another theme has this name. Choose another, or merge the two.")
        for part, text in texts.items():
            if (tidy := " ".join(text.split())) != book.text(theme, part) or adopt:
                book.word(theme, part, tidy, None, self._sources[text])

    def _move(self, book: Codebook, quote: Quote, theme: int, tone: Tone | None) -> None:
        place, answers = (quote.interview_id, quote.key), self._chart.answers if self._chart else ()
        said = next((said for said in answers if (said.interview_id, said.key) == place), None)
        points = [point for point in said.points if quote.text in (said.words(point), said.text)] if said else []
        chosen = next((point for point in points if point.subject == quote.subject), next(iter(points), None))
        if not (said and chosen):
            raise InterviewerError("That quote is no longer in the map. Update the map, and try again.")
        # Two points with the same words, theme and tone are shown as one quote.
        shown = [(said.words(each), book.place(said, each), book.tone(said, each)) for each in points]
        subjects = {p.subject for p, one in zip(points, shown, strict=True) if one == shown[points.index(chosen)]}
        text = said.words(chosen)
        others = [move for move in book.moves.get(place, ()) if move.text != text or move.subject not in subjects]
        facts = {"question": book.question, "interview_id": quote.interview_id, "key": quote.key, "text": text}
        book.moves[place] = [*(Move(**facts, subject=each, theme=theme, tone=tone) for each in subjects), *others]

    def _quoted(self, text: str) -> set[str]:
        """The interviews whose own words this holds: four in a row, or a proper noun, that nobody else has used."""
        words, language = re.findall(r"\w+", fold(text)), self._map_store.language
        runs = (" ".join(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1))
        wanted = [run for run in runs if len(Text(run, language).stems()) > 1]
        lines, nouns = self._said
        found = ([name for name, line in lines.items() if f" {each} " in line] for each in (*wanted, *nouns & {*words}))
        return {names[0] for names in found if len(names) == 1}

    @cached_property
    def _said(self) -> tuple[dict[str, str], set[str]]:
        """Each interview's folded words, and the proper nouns among them all."""
        lines, nouns = defaultdict[str, str](str), set[str]()
        for said in (said for reading in Reader(self._map_store).stored() for said in reading.answers):
            lines[said.interview_id] += " {} |".format(" ".join(re.findall(r"\w+", fold(said.text))))
            nouns.update(re.findall(r"\w{3,}", fold(" ".join(_PROPER_NOUN.findall(said.text)))))
        return lines, nouns


def check(name: str, definition: str) -> None:
    if not any(map(str.isalnum, name)):
        raise InterviewerError("A theme needs a name.")
    if name.strip(" ()").casefold() in (OTHER_ANSWERS.casefold(), NON_ANSWERS.casefold()):
        raise InterviewerError(f"“{name}” is kept for the answers that are in no theme.")
    for (part, most), text in zip(LONGEST.items(), (name, definition), strict=True):
        if len(text) > most:
            raise InterviewerError(f"A theme's {part} can have at most {most} characters.")
