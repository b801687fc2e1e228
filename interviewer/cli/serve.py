"""`interviewer serve`."""

from typing import Annotated

import typer


def serve(
    questionnaires: Annotated[
        list[str] | None,
        typer.Argument(help="Files, folders or shipped names. By default, the shipped questionnaires."),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on this machine.")] = 8501,
    model: Annotated[str | None, typer.Option(help="An Ollama model, auto, or none for rules alone.")] = None,
    database: Annotated[str | None, typer.Option(help="A path or a URL. By default, in the data folder.")] = None,
    confidence: Annotated[
        float | None, typer.Option(help="How sure the model must be to store a value unconfirmed, from 0.5 to 1.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page in a browser.")] = False,
) -> None:
    """Serve the intake form to a browser on this machine."""
    from interviewer.web.server import serve_page

    serve_page(questionnaires or [], port, model, database, confidence, browser=not no_browser, say=typer.echo)
