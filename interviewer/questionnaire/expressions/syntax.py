"""Expression text to a tree.

Python's own parser is not used, because forms have ids such as `1a` and `class`, and sums of hundreds of terms.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from interviewer.questionnaire.problems import quoted

MAX_LENGTH = 50_000
MAX_DEPTH = 100

CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}
KEYWORDS = frozenset({"and", "or", "not", "in", "is", "if", "else", *CONSTANTS})

Form = Literal["literal", "reference", "list", "call", "not", "negate", "and", "or", "compare", "arithmetic", "if"]


class ExpressionError(ValueError):
    """An expression cannot be parsed, or names something that does not exist."""


@dataclass(slots=True)
class Node:
    """`value` is a literal, a function's name, the operators between `args`, or a reference's steps.

    The `args` of an `if` are result, condition, result, condition, …, last result.
    """

    form: Form
    args: tuple[Node, ...]
    value: Any
    start: int
    end: int


class Step(NamedTuple):
    """One part of `household[2].age`."""

    id: str
    round: Node | None


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


_TOKEN = re.compile(
    r"""(?P<string>r?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”]))
    |(?P<number>(?:[0-9]+\.[0-9]+|(?<![\w\]])\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))
    |(?P<name>\w+)
    |(?P<mark>\*\*|//|[=!<>]=|<>|&&|\|\||\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""\\(x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[\\'"nt])""")

_IF, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER = range(1, 10)
_BINDING = {
    "if": _IF,
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in", "not", "is"), _COMPARE),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys(("*", "/", "//", "%"), _PRODUCT),
    "**": _POWER,
}
_INSTEAD = {
    "=": "==",
    "<>": "!=",
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "^": "**",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "AND": "and",
    "OR": "or",
    "div": "/",
    "mod": "%",
}


@lru_cache(maxsize=8192)
def parse(source: str) -> Node:
    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_LENGTH:,} characters")
    if not source.strip():
        raise ExpressionError("the expression is empty")
    parser = _Parser(source)
    node = parser.expression()
    parser.expect("")
    return node


def references(node: Node) -> Iterator[Node]:
    if node.form == "reference":
        yield node
    for inner in [step.round for step in node.value] if node.form == "reference" else node.args:
        if inner:
            yield from references(inner)


class _Parser:
    """Precedence climbing. A run of operators of one rank makes one node, so that a long sum is not a deep tree."""

    def __init__(self, source: str) -> None:
        self._tokens = [_Token(found.lastgroup or "", found[0], found.start()) for found in _TOKEN.finditer(source)]
        self._tokens.append(_Token("end", "", len(source)))
        self._at = 0
        self._next = self._tokens[0]
        self._depth = 0

    def expression(self, above: int = 0) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep")
        start = self._next.start
        node = self._operand()
        while (rank := _BINDING.get(self._next.text, 0)) > above:
            node = self._choice(node, start) if rank == _IF else self._run(node, rank, start)
        self._depth -= 1
        return node

    def expect(self, text: str) -> None:
        if text != self._next.text:
            raise self._unexpected(f"{text!r} is missing" if text else "")
        self._advance()

    def _advance(self) -> None:
        if self._next.kind != "end":
            self._at += 1
            self._next = self._tokens[self._at]

    def _take(self, text: str) -> bool:
        if found := self._next.text == text:
            self._advance()
        return found

    def _node(self, form: Form, args: list[Node], value: Any, start: int) -> Node:
        last = self._tokens[self._at - 1]
        return Node(form, tuple(args), value, start, last.start + len(last.text))

    def _choice(self, first: Node, start: int) -> Node:
        args = [first]
        while self._take("if"):
            args.append(self.expression(_IF))
            self.expect("else")
            args.append(self.expression(_IF))
        return self._node("if", args, None, start)

    def _run(self, first: Node, rank: int, start: int) -> Node:
        args, operators = [first], []
        while _BINDING.get(operator := self._next.text) == rank:
            self._advance()
            if operator == "not":
                self.expect("in")
                operator = "not in"
            elif operator == "is" and self._take("not"):
                operator = "is not"
            operators.append(operator)
            args.append(self.expression(_SIGN if rank == _POWER else rank))
        forms: dict[int, Form] = {_OR: "or", _AND: "and", _COMPARE: "compare"}
        return self._node(forms.get(rank, "arithmetic"), args, tuple(operators), start)

    def _operand(self) -> Node:
        kind, text, start = self._next
        if text in KEYWORDS and text != "not" and text not in CONSTANTS:
            raise self._unexpected("")
        if kind in ("mark", "end") and text not in ("(", "[", "-", "+"):
            raise self._unexpected("something is missing at the end")
        self._advance()
        if kind == "string":
            return self._node("literal", [], _string(text), start)
        if kind == "number":
            return self._node("literal", [], _number(text), start)
        if text in CONSTANTS:
            return self._node("literal", [], CONSTANTS[text], start)
        if text == "not":
            return self._node("not", [self.expression(_NOT)], None, start)
        if text in ("-", "+"):
            inner = self.expression(_SIGN)
            if text == "-" and inner.form == "literal" and type(inner.value) in (int, float):
                return self._node("literal", [], -inner.value, start)
            return self._node("negate", [inner], None, start) if text == "-" else inner
        if text == "[":
            return self._node("list", self._several("]"), None, start)
        if text == "(":
            args = self._several(")")
            grouped = len(args) == 1 and self._tokens[self._at - 2].text != ","
            return args[0] if grouped else self._node("list", args, None, start)
        if self._take("("):
            return self._node("call", self._several(")"), text, start)
        return self._reference(text, start)

    def _several(self, closing: str) -> list[Node]:
        args = []
        while not self._take(closing):
            args.append(self.expression())
            if not self._take(","):
                self.expect(closing)
                break
        return args

    def _reference(self, name: str, start: int) -> Node:
        steps = []
        while True:
            index = None
            if self._take("["):
                index = self.expression()
                self.expect("]")
            steps.append(Step(name, index))
            if not self._take("."):
                return self._node("reference", [], tuple(steps), start)
            if self._next.kind != "name":
                raise self._unexpected("an id is missing after '.'")
            name = self._next.text
            self._advance()
            if self._next.text == "(":
                raise ExpressionError(f"there are no methods; write {name}(…) as a function")

    def _unexpected(self, at_end: str) -> ExpressionError:
        kind, text, _ = self._next
        if kind == "end":
            return ExpressionError(at_end)
        if text in _INSTEAD:
            return ExpressionError(f"unexpected {text!r}; did you mean {_INSTEAD[text]!r}?")
        if text in "'\"‘’“”":
            return ExpressionError("a quotation mark is not closed")
        if text in "{$":
            return ExpressionError(f"unexpected {text!r}; write ids bare here, with no braces")
        if text in KEYWORDS:
            return ExpressionError(f"unexpected {text!r}, which is a word of the language and cannot name a question")
        return ExpressionError(f"unexpected {quoted(text)}" + ("; text needs quotes" if kind == "name" else ""))


def _number(text: str) -> int | float:
    if len(text) > 100 or abs(float(text)) > 1e100:
        raise ExpressionError(f"the number {quoted(text)} is too large")
    return int(text) if text.isdecimal() else float(text)


def _string(text: str) -> str:
    """Unknown escapes keep their backslash, so a pattern such as '\\d+' reads as typed."""
    if text[0] == "r":
        return text[2:-1]
    return _ESCAPE.sub(
        lambda found: chr(int(code[1:], 16)) if (code := found[1])[1:] else {"n": "\n", "t": "\t"}.get(code, code),
        text[1:-1],
    )
