"""The command line. Commands import what is slow inside their bodies, so that `--help` is quick."""

import io
import sys


def main() -> None:
    from interviewer.cli.app import app

    # Otherwise a pipe gets the code page on Windows, and ASCII under LANG=C.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="interviewer")
