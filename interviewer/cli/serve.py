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
    api_only: Annotated[bool, typer.Option("--api-only", help="Serve the HTTP API, and no pages.")] = False,
    agent: Annotated[
        list[Path] | None,
        typer.Option(metavar="CONFIG", help="Offer this agent as a chat completion in the API. It can be repeated."),
    ] = None,
    log_format: Annotated[str | None, typer.Option(metavar="FORMAT", help="text, or json for JSON lines.")] = None,
) -> None:
    """Serve the intake form, the staff pages and the HTTP API. By default, only this machine can reach them."""
    from interviewer.base import settings
    from interviewer.server import logs, resources
    from interviewer.server.upkeep import Retention
    from interviewer.web.hosting import Hosting
    from interviewer.web.server import Serving

    hosting, retention = Hosting.chosen(host, port, public_url, cert, key), Retention.chosen(idle_hours, link_days)
    serving = Serving(hosting, typer.echo, agent or (), settings.allow_web(allow_web), logs.is_json(log_format))
    chosen = questionnaires or [], model, database, confidence
    if api_only:
        serving.api_alone(resources.opened(*chosen, retention=retention, allow_web=allow_web))
        return

    from interviewer.web import site_resources
    from interviewer.web.idle_visits import Kiosk

    shared = Kiosk.chosen(kiosk, kiosk_seconds)
    opening = site_resources.opened(
        *chosen, public_url=hosting.public_url, retention=retention, kiosk=shared, allow_web=allow_web
    )
    serving.site(opening, browser=not no_browser)
