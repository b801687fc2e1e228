"""All printing. Text may be anyone's, so none of it is read as markup or reaches the terminal as a command."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Part = str | tuple[str, str]
"""Some text, or some text and its Rich style."""

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED = 100_000


def inert(text: str) -> str:
    """With control characters and direction overrides spelled out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def styled(*parts: Part) -> "Text":
    from rich.text import Text

    return Text.assemble(*(inert(part) if isinstance(part, str) else (inert(part[0]), part[1]) for part in parts))


def console(*, stderr: bool = False) -> "Console":
    """Lines are wrapped for a terminal only, so that piped output can be searched."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _UNWRAPPED
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(*parts: Part) -> None:
    console().print(styled(*parts))


def block(*parts: Part, indent: int = 2, stderr: bool = False) -> None:
    """Every line is indented, wrapped ones too, so that none can pass for a heading."""
    screen = console(stderr=stderr)
    for line in styled(*parts).wrap(screen, max(screen.width - indent, 20)):
        line.rstrip()
        screen.print(styled(" " * indent * bool(line)) + line, soft_wrap=True)


def note(*parts: Part) -> None:
    """On standard error, where it stays out of the data."""
    console(stderr=True).print(styled(*parts), soft_wrap=True)


def warn(text: str) -> None:
    note(("Warning: ", "yellow"), text)


def raw(text: str) -> None:
    """Text for another program: not wrapped, and not styled."""
    sys.stdout.write(inert(text).removesuffix("\n") + "\n")
    sys.stdout.flush()


def data(value: object) -> None:
    """JSON. Its own escapes make control characters inert and leave the value as it is."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    raw(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def table(rows: Iterable[Sequence[Part]]) -> None:
    """Aligned columns. A last cell that does not fit goes on a line of its own, so that no other is broken."""
    screen, cells = console(), [[styled(part) for part in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) + 2 for column in zip(*cells, strict=True)][:-1]
    for *first, last in cells:
        line = styled()
        for cell, width in zip(first, widths, strict=True):
            line += cell + " " * (width - cell.cell_len)
        fits = line.cell_len + last.cell_len <= screen.width
        line += last if fits else ""
        line.rstrip()
        screen.print(line, soft_wrap=True)
        if last and not fits:
            screen.print(styled("  ") + last)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def argument(text: str) -> str:
    """As it is typed in a command that we suggest. Double quotes work in every common shell."""
    return text if re.fullmatch(r"[\w@+=:,./\\-]+", text) else f'"{text}"'
