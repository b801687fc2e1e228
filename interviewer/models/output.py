"""Turn what a model said into a decision, a span or text, or refuse it. No error here quotes the output."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from interviewer.base.errors import ModelError
from interviewer.models.interface import Call, Decision, Extraction, Unusable

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

LEAST_SHARE = 0.25
"""Where all the labels together are less likely than this, the model was not answering the question."""

OPENING = re.compile(r"<think(?:ing)?>|\[THINK\]", re.IGNORECASE)
CLOSING = re.compile(r"</think(?:ing)?>|\[/THINK\]", re.IGNORECASE)

_FINISHED = {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "tool_calls", "tool_use"}
_END_OF_TURN = re.compile(r"<\S+>|\[\w+\]")
_FENCED = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL | re.IGNORECASE)
_JUNK = re.compile(r"""\{|```|\[\s*(?:["'{\[]|$)|"\w+"\s*:|<\||\W*(?:n/a|null|undefined)\W*$""", re.IGNORECASE)
_SENTENCE_END = re.compile(r"""(?:[.!?]["'”’)]*(?=\s)|(?<!\d)[.!?]["'”’)]*$|[。！？])""")
_ABBREVIATION = re.compile(r"(?:\b(?:Dr|Mr|Mrs|Ms|St|No|vs|approx|[^\W\d_])|^\s*\d+)\.\Z", re.MULTILINE)


@dataclass(frozen=True)
class Token:
    text: str
    probability: float
    rivals: Sequence[tuple[str, float]]
    """The likeliest tokens at this place, with their probabilities."""


@dataclass(frozen=True)
class Output:
    text: str
    cut_off: bool = False
    tokens: Sequence[Token] = ()
    reasoned_apart: bool = False
    """The server took the reasoning out of `text`. Its tokens are still in `tokens`."""
    calls: Sequence[Call] = ()
    broken_call: bool = False

    @property
    def reasoned(self) -> bool:
        return self.reasoned_apart or bool(OPENING.search(self.text) or CLOSING.search(self.text))


def from_message(message: "BaseMessage") -> Output:
    facts = message.response_metadata
    reason = facts.get("done_reason") or facts.get("finish_reason") or facts.get("stop_reason") or "stop"
    apart = bool(message.additional_kwargs.get("reasoning_content"))
    calls = [Call(call["name"], call["args"]) for call in getattr(message, "tool_calls", ())]
    broken = bool(getattr(message, "invalid_tool_calls", ()))
    cut_off = str(reason).lower() not in _FINISHED
    return Output(str(message.text), cut_off, _tokens(facts.get("logprobs")), apart, calls, broken)


def _tokens(logprobs: Any) -> list[Token]:
    """Ollama gives a list, and OpenAI-style servers put the same list under `content`."""
    try:
        entries = logprobs["content"] if isinstance(logprobs, Mapping) else logprobs
        return [
            Token(*_chance(entry), [_chance(rival) for rival in entry.get("top_logprobs") or ()])
            for entry in entries or ()
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        return []


def _chance(entry: Any) -> tuple[str, float]:
    logprob = float(entry["logprob"])
    if math.isnan(logprob):
        raise ValueError
    return str(entry["token"]), math.exp(min(logprob, 0))


def _without_reasoning(output: Output) -> tuple[str, Sequence[Token]]:
    if not output.reasoned:
        return output.text, output.tokens
    text = CLOSING.split(output.text)[-1]
    if OPENING.search(text):
        raise ModelError("The model did not finish its reasoning.")
    # vLLM lists the token that ends the turn, such as <|im_end|>, though it is no part of the text.
    tokens = output.tokens
    if tokens and _END_OF_TURN.fullmatch(tokens[-1].text) and not CLOSING.search(tokens[-1].text):
        tokens = tokens[:-1]
    # A server may drop the tags' tokens, so the answer's tokens are found by counting back from the end.
    wanted, found = _squeezed(text), ""
    for start in reversed(range(len(tokens))):
        found = _squeezed(tokens[start].text) + found
        if len(found) >= len(wanted):
            return text, tokens[start:] if found == wanted else ()
    return text, ()


def _squeezed(text: str) -> str:
    return "".join(text.split())


def decision(output: Output, labels: Sequence[str]) -> Decision:
    text, tokens = _without_reasoning(output)
    if len(tokens) == 1 and tokens[0].rivals and _squeezed(text) == _squeezed(tokens[0].text):
        return _measured(tokens[0], labels)
    chosen, place = _stated(text, labels, output.cut_off)
    token = _token_at(tokens, len(_squeezed(text[:place])))
    if token and token.rivals and _owners(token, labels).get(token.text.strip().casefold()) == chosen:
        return _measured(token, labels)
    return Decision({label: float(label == chosen) for label in labels}, measured=False)


def _owners(token: Token, labels: Sequence[str]) -> dict[str, str]:
    """The label that each spelling stands for."""
    spellings = {text.strip().casefold() for text, _ in token.rivals}
    owners = {label.casefold(): label for label in labels}
    for spelling in spellings - owners.keys():
        # A long label may take several tokens. A short one never does, and the N of "N/A" must not count as No.
        begun = [label for label in labels if label.casefold().startswith(spelling)]
        may_begin = spelling not in ("", "a", "i")  # Those letters are words, and open a sentence.
        if may_begin and len(begun) == 1 and len(begun[0]) > 3 and begun[0].casefold() not in spellings:
            owners[spelling] = begun[0]
    return owners


def _measured(token: Token, labels: Sequence[str]) -> Decision:
    owners = _owners(token, labels)
    shares = dict.fromkeys(labels, 0.0)
    for text, probability in token.rivals:
        if label := owners.get(text.strip().casefold()):
            shares[label] += probability
    total = sum(shares.values())
    if total < LEAST_SHARE:
        raise Unusable("The model did not answer with one of the labels.")
    return Decision({label: share / total for label, share in shares.items()})


def _stated(text: str, labels: Sequence[str], cut_off: bool) -> tuple[str, int]:
    """The one label that the text gives as its answer, and where it stands."""
    names = {label.casefold(): label for label in labels}
    label = "(" + "|".join(map(re.escape, labels)) + ")"
    marks = r"[ \t*_`\"'“”#()\[\]]*"
    ending = rf"{marks}(?:[.!,:;)]{marks}(?:\s|$)|[–—]|-\s|\n" + (")" if cut_off else "|$)")
    forms = (
        rf"\A\s*{marks}{label}{ending}",
        rf"\n{marks}{label}{marks}[.!]?{marks}\s*\Z",
        rf"\banswer{marks}(?:is{marks}:?|:)\s*{marks}\s*{marks}{label}{ending}",
        rf"\\boxed\{{(?:\\text\{{)?{label}\}}",
    )
    found = [match for form in forms for match in re.finditer(form, text, re.IGNORECASE)]
    said = {match[1].casefold() for match in found}
    for match in found:
        # "No, wait, yes" and "A, B" name two labels. A lower-case letter is more likely an article.
        sentence = re.split(r"[.\n]", text[match.end(1) :], maxsplit=1)[0]
        words = re.findall(rf"\b{label}\b", sentence, re.IGNORECASE)
        said |= {word.casefold() for word in words if len(word) > 1 or word in labels}
    if len(said) != 1 or not said <= names.keys():
        raise Unusable("The model did not answer with one of the labels.")
    return names[said.pop()], min(match.start(1) for match in found)


def _token_at(tokens: Sequence[Token], place: int) -> Token | None:
    """The token that holds this character, not counting white space."""
    for token in tokens:
        place -= len(_squeezed(token.text))
        if place < 0:
            return token
    return None


def extraction(output: Output) -> Extraction:
    text, tokens = _without_reasoning(output)
    if output.cut_off:
        raise Unusable("The model's output was cut off.")
    line = _usable(text).splitlines()[0].strip()
    chances: list[float] = []
    left = len(_squeezed(line))
    for token in tokens:
        if left > 0 and (chances or token.text.strip()):
            chances.append(token.probability)
            left -= len(_squeezed(token.text))
    openings = next((token.rivals for token in tokens if token.text.strip()), ())
    return Extraction(line, min(chances, default=None), openings)


def prose(output: Output) -> str:
    text = _usable(_without_reasoning(output)[0])
    return whole_sentences(text) if output.cut_off else text


def whole(output: Output, stop: Sequence[str] = ()) -> str:
    text = before = _without_reasoning(output)[0]
    for mark in stop:
        text = text.partition(mark)[0]
    if output.cut_off and text == before:
        raise Unusable("The model's output was cut off.")
    if not text.strip():
        raise Unusable("The model's output was blank.")
    return text.strip()


def move(output: Output) -> tuple[Call, ...] | str:
    if output.broken_call:
        raise Unusable("The arguments of the model's tool call were not valid JSON.")
    return tuple(output.calls) if output.calls and not output.cut_off else whole(output)


def structure(output: Output, schema: Mapping[str, Any]) -> dict[str, Any]:
    from jsonschema import Draft202012Validator

    # A tag inside a JSON string is quoted, and is no reasoning of the model's.
    text = output.text.strip() if output.text.lstrip().startswith("{") and not output.cut_off else whole(output)
    try:
        found = strict_json(text)
    except ValueError:
        raise Unusable("The model's output was not valid JSON.", text) from None
    if not isinstance(found, dict) or not Draft202012Validator(schema).is_valid(found):
        raise Unusable("The model's output did not fit the schema.", text)
    return found


def strict_json(text: str) -> Any:
    """One value, bare or in a code fence. Raises ValueError."""

    def finite(number: str) -> float:
        if not math.isfinite(value := float(number)):
            raise ValueError("not a finite number")
        return value

    fenced = _FENCED.fullmatch(text.strip())
    try:
        return json.loads(fenced[1] if fenced else text, parse_constant=finite, parse_float=finite)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def whole_sentences(text: str) -> str:
    for end in reversed([match.end() for match in _SENTENCE_END.finditer(text)]):
        if not _ABBREVIATION.search(text[:end]):
            return text[:end]
    raise ModelError("The model's output was cut off before its first sentence ended.")


def _usable(text: str) -> str:
    text = text.strip()
    if not text:
        raise ModelError("The model's output was blank.")
    if _JUNK.match(text) or not any(map(str.isalnum, text)):
        raise ModelError("The model's output was not plain text.")
    return text
