"""The arguments and flags that several commands share."""

from typing import Annotated

import typer

Database = Annotated[str | None, typer.Option("--database", help="A path or a URL. By default, in the data folder.")]
Model = Annotated[str | None, typer.Option("--model", help="An Ollama model, auto, or none for rules alone.")]
Confidence = Annotated[
    float | None,
    typer.Option("--confidence", help="How sure the model must be to store a value unconfirmed, from 0.5 to 1."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILES]...", help="Files, folders or shipped names. By default, this folder."),
]
