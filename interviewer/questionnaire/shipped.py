"""Where questionnaire files are: those that come with the package, and those that the user names."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from interviewer.base.errors import QuestionnaireError
from interviewer.questionnaire.problems import did_you_mean

SUFFIXES = (".yaml", ".yml")


def folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    return package / "_shipped" if (package / "_shipped").is_dir() else package.parent / "questionnaires"


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in _files_in(folder())}


def blocks() -> dict[str, Path]:
    return {path.stem: path for path in _files_in(folder() / "blocks")}


def locate(source: str | PathLike[str]) -> Path:
    """The file at this path, or else the shipped questionnaire of this name."""
    name, known = str(source), shipped()
    try:
        path = Path(source).expanduser()
        if path.is_file():
            return path
        if name in known:
            return known[name]
        if path.exists():
            raise QuestionnaireError([f"{name}: this is {'a folder, ' * path.is_dir()}not a file"])
        near = [str(other) for other in path.parent.glob("*.y*ml")]
    except (OSError, ValueError, RuntimeError):
        near = []
    if "\n" in name:
        raise QuestionnaireError(["expected a file's path or a shipped questionnaire's name, not the text of a file"])
    hint = did_you_mean(name, [*known, *near]) or f"; those shipped are {', '.join(known)}"
    raise QuestionnaireError([f"{name[:300]}: there is no such file or shipped questionnaire{hint}"])


def find_files(paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """Each named file or shipped questionnaire, and the questionnaires in and under each named folder."""
    found: dict[Path, Path] = {}
    for given in paths:
        path = Path(given).expanduser()
        for file in _files_in(path) if path.is_dir() else [locate(given)]:
            if not _is_test(file):
                found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_in(directory: Path) -> list[Path]:
    return [
        path
        for path in sorted(directory.rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not _is_test(path)
        and not any(part == "blocks" or part.startswith(".") for part in path.relative_to(directory).parts)
    ]


def _is_test(path: Path) -> bool:
    return path.stem.lower().endswith(".test")
