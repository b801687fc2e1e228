"""`interviewer serve`."""

from pathlib import Path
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
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other devices in.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that people use, and that links are made from.")
    ] = None,
    cert: Annotated[Path | None, typer.Option(help="A TLS certificate in PEM form, to serve HTTPS.")] = None,
    key: Annotated[Path | None, typer.Option(help="The private key of that certificate.")] = None,
    idle_hours: Annotated[
        float | None, typer.Option(help="Stop an interview that has had no reply for this long. 168, or 0 for never.")
    ] = None,
    link_days: Annotated[
        float | None, typer.Option(help="A resume link expires this long after the last reply. 7, or 0 for never.")
    ] = None,
    kiosk: Annotated[bool, typer.Option("--kiosk", help="Treat every browser as a shared tablet.")] = False,
    kiosk_seconds: Annotated[
        float | None, typer.Option(help="A kiosk clears after this many idle seconds. By default, 120.")
    ] = None,
    allow_web: options.AllowWeb = False,
) -> None:
    """Serve the intake form and the staff pages. By default, only this machine can reach them."""
    from interviewer.services.upkeep import Retention
    from interviewer.web.desk import opened
    from interviewer.web.hosting import Hosting
    from interviewer.web.server import serve_page
    from interviewer.web.watch import Kiosk

    hosting = Hosting.chosen(host, port, public_url, cert, key)
    opening = opened(
        questionnaires or [],
        model,
        database,
        confidence,
        public_url=hosting.public_url,
        retention=Retention.chosen(idle_hours, link_days),
        kiosk=Kiosk.chosen(kiosk, kiosk_seconds),
        allow_web=allow_web,
    )
    serve_page(hosting, opening, browser=not no_browser, say=typer.echo)
