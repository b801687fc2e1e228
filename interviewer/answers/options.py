"""The options of a closed question, and what single and multiple choice share."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, cast

from pydantic import BaseModel, ConfigDict, FiniteFloat, field_validator, model_validator

from interviewer.answers.base import AnswerType, Button, Context, Mention
from interviewer.answers.parsing.bands import Band, bands_hit, read_bands
from interviewer.answers.parsing.labels import Hit, Labels, comparable
from interviewer.answers.parsing.question_wording import asking
from interviewer.answers.parsing.scan import Scan, grammar, scan
from interviewer.answers.parsing.stock_options import roles_of
from interviewer.answers.words import words
from interviewer.answers.yes_no import said_yes_or_no
from interviewer.base.text import Translated, primary, translate

_LISTED_IN_HINT = 12
_NARROWED_KEPT = 64


def as_text(given: object) -> object:
    """A Python number or truth value as the text that an author would have typed."""
    if isinstance(given, bool):
        return "Yes" if given else "No"
    return str(given) if isinstance(given, int | float) else given.strip() if isinstance(given, str) else given


class Option(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    value: str
    label: Translated
    synonyms: tuple[str, ...] = ()
    score: FiniteFloat | None = None
    when: str | None = None
    exclusive: bool = False
    """In a multiple choice it rules out every other option, as "None of the above" does."""
    fixed: bool = False
    """It keeps its place when the others are shuffled."""

    @model_validator(mode="before")
    @classmethod
    def _accept_short_forms(cls, given: object) -> object:
        if isinstance(given, str | int | float):
            given = {"label": given}
        if not isinstance(given, Mapping):
            return given
        value, label = as_text(given.get("value")), as_text(given.get("label"))
        if isinstance(label, Mapping):
            label = {language: as_text(wording) for language, wording in label.items()}
        if value in (None, ""):
            value = next(iter(label.values()), None) if isinstance(label, dict) else label
        if value in (None, ""):
            raise ValueError("an option needs a label or a value")
        return {**given, "value": value, "label": label or value}

    @field_validator("synonyms", mode="before")
    @classmethod
    def _flatten(cls, given: object) -> object:
        groups = given.values() if isinstance(given, Mapping) else [given]
        return [as_text(one) for group in groups for one in (group if isinstance(group, list | tuple) else [group])]


@dataclass(frozen=True)
class _Index:
    labels: list[str]
    exact: dict[str, list[int]]
    loose: list[dict[str, list[int]]]
    """Comparable labels, then synonyms, then values, then the labels in other languages."""
    phrases: Labels
    bands: list[Band]

    @cached_property
    def codes_clash(self) -> bool:
        labels, synonyms, codes, translations = self.loose
        return any(
            table.get(code, own) != own for code, own in codes.items() for table in (labels, synonyms, translations)
        )


class Options(AnswerType):
    options: tuple[Option, ...]
    other: bool = False

    @field_validator("options")
    @classmethod
    def _distinct(cls, options: tuple[Option, ...]) -> tuple[Option, ...]:
        if not options:
            raise ValueError("a choice needs at least one option")
        seen = set()
        for option in options:
            if option.value in seen:
                raise ValueError(f"two options have the value {option.value!r}")
            seen.add(option.value)
        return options

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {option.value: position for position, option in enumerate(self.options)}

    @cached_property
    def _written(self) -> dict[str, int]:
        """Each option's place in the file. A copy with other options, or another order, is given the original's."""
        return self._positions

    @cached_property
    def _is_shuffled(self) -> bool:
        return self.as_written(self._positions) != list(self._positions)

    @cached_property
    def _indexes(self) -> dict[str, _Index]:
        return {}

    @cached_property
    def _narrowed(self) -> dict[tuple[str, ...], Self]:
        return {}

    @cached_property
    def _roles(self) -> dict[str, frozenset[str]]:
        """For the options that have any, by value. One wording of a label speaks for its translations."""
        wordings = {o.value: [o.label] if isinstance(o.label, str) else o.label.values() for o in self.options}
        roles = {
            value: frozenset(role for label in labels for role in roles_of(label, value))
            for value, labels in wordings.items()
        }
        return {value: own for value, own in roles.items() if own}

    @cached_property
    def exclusive_values(self) -> frozenset[str]:
        """The options that rule out all others: by the author's mark, or by a label such as "None of these"."""
        marked = {option.value for option in self.options if option.exclusive}
        return frozenset(marked | {value for value, roles in self._roles.items() if roles - {"all", "other"}})

    def option_for(self, move: Literal["unknown", "skip"], language: str) -> str | None:
        """The value of the one option whose label says "Don't know", or "Prefer not to say"."""
        labels = {value: self.label_of(value, language) for value in self.with_role(move)}
        # Where two options qualify, the wording that this respondent sees may settle it.
        found = list(labels) if len(labels) < 2 else [v for v, label in labels.items() if roles_of(label, v) == {move}]
        return found[0] if len(found) == 1 else None

    def has_code(self, text: str) -> bool:
        return text in self._positions

    def labelled(self, text: str, language: str) -> str | None:
        """The value of the one option that has this label, in any language, or this synonym. Codes do not count."""
        index = self._index(language)
        labels, synonyms, _, translations = (table.get(comparable(text)) for table in index.loose)
        found = index.exact.get(text) or labels or synonyms or translations or []
        return self.options[found[0]].value if len(found) == 1 else None

    def has_labels_like_codes(self, language: str) -> bool:
        """Whether one option's code is another's label, as in `{1: "0", 2: "1"}`."""
        return self._index(language).codes_clash

    def with_role(self, role: str) -> list[str]:
        return [value for value, roles in self._roles.items() if role in roles]

    def only(self, values: Collection[str]) -> Self:
        """A copy that offers these options alone."""
        wanted = set(values)
        return self.arranged(value for value in self._positions if value in wanted)

    def arranged(self, values: Iterable[str]) -> Self:
        """A copy that offers these options, in this order. Copies are kept, since each builds an index."""
        order = tuple(values)
        if order == tuple(self._positions):
            return self
        if len(self._narrowed) >= _NARROWED_KEPT:
            self._narrowed.clear()
        options = tuple(self.options[self._positions[value]] for value in order)
        narrowed = cast(Self, type(self).model_construct(options=options, other=self.other))
        vars(narrowed)["_written"] = self._written
        return self._narrowed.setdefault(order, narrowed)

    def movable(self) -> list[bool]:
        """For each option, whether shuffling moves it. The likes of "None of these" and "Other" stay."""
        return [not (option.fixed or option.exclusive or option.value in self._roles) for option in self.options]

    def as_written(self, values: Iterable[str]) -> list[str]:
        """Each once, in the file's order, so that a stored list is the same however the options were shown."""
        return sorted(dict.fromkeys(values), key=lambda value: self._written.get(value, len(self._written)))

    def suggest(self, reply: str, language: str, limit: int = 8) -> list[Button]:
        """The options that come closest to what was typed, best first."""
        from rapidfuzz import fuzz, process

        index, typed = self._index(language), comparable(reply[:200])
        names = index.loose[1] | index.loose[0]
        close = process.extract(typed, list(names), scorer=fuzz.WRatio, limit=limit * 4, score_cutoff=65)
        close.sort(key=lambda found: (not found[0].startswith(typed), -found[1], len(found[0])))
        positions = dict.fromkeys(position for found in close for position in names[found[0]])
        return [Button(self.options[position].value, index.labels[position]) for position in positions][:limit]

    def buttons(self, language: str) -> list[Button]:
        return [Button(option.value, translate(option.label, language)) for option in self.options]

    def hint(self, context: Context) -> str:
        language = words(context.language)
        if len(self.options) > _LISTED_IN_HINT:
            sentence = language.say("hint_long_list")
        else:
            labels = [button.label for button in self.buttons(context.language)]
            listed = ("; " if any("," in label for label in labels) else ", ").join(labels)
            sentence = language.say(f"hint_{self.name}", options=listed)
        return f"{sentence} {language.say('hint_other')}" if self.other else sentence

    def _index(self, language: str) -> _Index:
        if language not in self._indexes:
            labels = [translate(option.label, language) for option in self.options]
            exact: dict[str, list[int]] = {}
            loose: list[dict[str, list[int]]] = [{}, {}, {}, {}]
            for position, (option, label) in enumerate(zip(self.options, labels, strict=True)):
                exact.setdefault(label, []).append(position)
                foreign = () if isinstance(option.label, str) else option.label.values()
                for table, names in zip(loose, ([label], option.synonyms, [option.value], foreign), strict=True):
                    for name in {comparable(name) for name in names} - {""}:
                        table.setdefault(name, []).append(position)
            names_of = [(label, *option.synonyms) for option, label in zip(self.options, labels, strict=True)]
            phrases, bands = Labels(names_of, grammar(language)), read_bands(labels, grammar(language))
            self._indexes[language] = _Index(labels, exact, loose, phrases, bands)
        return self._indexes[language]

    def _named_by(self, typed: str, language: str) -> tuple[list[int], bool]:
        """The options that all of this text names, and whether that is in doubt."""
        index, key = self._index(language), comparable(typed)
        if found := index.exact.get(typed):
            return found, len(found) > 1
        for table in index.loose:
            if found := table.get(key):
                # Respondents never see codes, so "2" may as well mean the second button, or the number.
                hidden_code = table is index.loose[2] and not any(map(str.isalpha, key))
                shown = re.match(rf"\W?{re.escape(key)}(?![\d+]|[.,]\d| ?[-–] ?\d)", index.labels[found[0]])
                if hidden_code and (index.bands or (self._is_shuffled and not shown)):
                    break
                return found, len(found) > 1 or (hidden_code and not shown)
        return [], False

    def _is_everyday(self, typed: str, text: Scan) -> bool:
        key = comparable(typed)
        return (
            len(key) < 2
            or not any(map(str.isalpha, key))
            or text.listed("common_labels", key)
            or text.listed("function", key)
        )

    def _hits(self, text: Scan, context: Context) -> list[Hit]:
        index = self._index(context.language)
        # The "above" of "all of the above" is no short way to say "None of the above".
        hits = [
            hit
            for hit in index.phrases.find(text, context.asked)
            if not (hit.partial and self.options[hit.option].value in self._roles)
        ]
        if not context.asked or any(not hit.partial for hit in hits):
            return hits
        if in_bands := bands_hit(index.bands, text, asking(context.ask, context.language)):
            return in_bands
        for said in said_yes_or_no(text):
            label = comparable(text.words.say("yes" if said.value else "no"))
            if positions := index.loose[0].get(label):
                # Beside "Yes", there may be a "Yes, but rarely".
                rivals = sum(bool(re.match(rf"{label}\b", name)) for name in index.loose[0]) > 1
                unsure = said.doubtful or (rivals and not text.is_whole(said.start, said.end))
                return [Hit(said.start, said.end, positions[0], unsure)]
        return hits or self._by_position(text)

    def _by_position(self, text: Scan) -> list[Hit]:
        """ "the second one"."""
        hits = []
        for found in text.all(r"(?:(?<!\d)(\d\d?)º|<final>)(?: (?:1\b|<option>))?"):
            position = int(found[1]) - 1 if found[1] else len(self.options) - 1
            alone = text.before(found.start(), r"^\W*|(?:<the>|<and>|<or>|,) ") and not text.noun_follows(found.end())
            if alone and 0 <= position < len(self.options) and not text.after(found.end(), " <of>|, <subjects>"):
                hits.append(Hit(*found.span(), position, doubtful=True))
        return hits

    def free_text(self, reply: str, context: Context) -> Mention | None:
        """What follows "other:" or "other -", or stands in brackets after it."""
        if not self.other or not context.asked:
            return None
        names = "|".join(
            re.escape(name) for code in {"en", primary(context.language)} for name in words(code).table("other")
        )
        mark = r"(?: \([^()]{1,40}\))? ?:| ?[-–—=] | [-–—=]|(?P<comma>,)| ?(?P<bracket>\()"
        found = re.search(rf"(?:^ {{0,9}}|[,;] ?)(?:{names})(?:{mark})", reply, re.IGNORECASE)
        free = reply[found.end() :].strip() if found else ""
        if found and found["bracket"]:
            free = free.rstrip(".").removesuffix(")").strip()
        if not found or not free or scan(free, context.language).is_whole(0, 0):
            return None
        span = found.start(), len(reply.rstrip())
        named, unsure = self._named_by(free, context.language)
        if named and not unsure:
            return Mention(*span, self.options[named[0]].value, doubtful=bool(found["comma"]))
        return self._unlisted(*span, free, bool(found["comma"]), context)

    def _unlisted(self, start: int, end: int, typed: str, doubtful: bool, context: Context) -> Mention:
        """An answer in the person's own words. Stored as it is, "2" would read as the option with that code."""
        if typed in self._positions:
            return Mention(start, end, problem=words(context.language).say("other_in_words"))
        return Mention(start, end, typed, doubtful)

    def label_of(self, value: object, language: str) -> str:
        position = self._positions.get(str(value))
        return str(value) if position is None else translate(self.options[position].label, language)

    def _allows(self, value: object) -> bool:
        return isinstance(value, str) and (value in self._positions or (self.other and bool(value.strip())))

    def _coerce_one(self, given: object, language: str) -> str:
        """A program's value is an option's value first, and only then a label."""
        text = as_text(given)
        if isinstance(text, str):
            if text in self._positions:
                return text
            found, _ = self._named_by(text, language)
            if len(found) == 1:
                return self.options[found[0]].value
            if self._allows(text):
                return text
        listed = ", ".join(option.value for option in self.options[:_LISTED_IN_HINT])
        raise ValueError(
            f"{given!r} is not one of the options: {listed}{', …' * (len(self.options) > _LISTED_IN_HINT)}"
        )
