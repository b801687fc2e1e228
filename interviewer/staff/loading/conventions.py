"""How a file writes its dates, numbers and choices. What neither the file nor the operator shows is never guessed."""

from dataclasses import dataclass
from typing import Literal

Order = Literal["day-first", "month-first"]
Mark = Literal["point", "comma"]
Naming = Literal["labels", "codes"]


@dataclass(frozen=True)
class Stated:
    """What the operator says of the whole file. Each field is a flag of `interviewer load`."""

    dates: Order | None = None
    decimal: Mark | None = None
    choices: Naming | None = None


@dataclass(frozen=True)
class Conventions:
    """For one column: every way that is stated, or that some cell leaves no doubt about. Two ways are a conflict."""

    orders: frozenset[Order] = frozenset()
    marks: frozenset[Mark] = frozenset()
    namings: frozenset[Naming] = frozenset()
    stated: Stated = Stated()
    exported: bool = False
    """The file is one of our own exports."""
    typed: bool = False
    """The file is a workbook, whose numbers have no separator for thousands."""


class Ambiguous(ValueError):
    """A cell can be read in two ways. `flags` would settle it for the whole file."""

    def __init__(self, cause: str, flags: str = "") -> None:
        super().__init__(cause)
        self.flags = flags
