"""`interviewer serve`."""

from typing import Annotated

import typer

from interviewer.cli import options


def serve(
    questionnaires: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILES]...", help="Files, folders or shipped names. By default, the shipped questionnaires."
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on this machine.")] = 8501,
    model: options.Model = None,
    database: options.Database = None,
    confidence: options.Confidence = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page in a browser.")] = False,
) -> None:
    """Serve the intake form to a browser on this machine."""
    from interviewer.web.server import serve_page

    serve_page(questionnaires or [], port, model, database, confidence, browser=not no_browser, say=typer.echo)
