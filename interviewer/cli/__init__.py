"""The command line. Commands import what is slow inside their bodies, so that `--help` is quick."""

import io
import os
import sys
from contextlib import suppress

_INTERRUPTED = 130


def main() -> None:
    # Otherwise a pipe gets the code page on Windows, and ASCII under LANG=C.
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        from interviewer.cli.app import app

        app(prog_name="interviewer")
    except (KeyboardInterrupt, SystemExit) as ending:
        if isinstance(ending, SystemExit) and ending.code != _INTERRUPTED:
            raise
        with suppress(OSError):
            sys.stdout.flush()
        # Every command has tidied up by now, but Python would still wait for a thread that waits for the model.
        os._exit(_INTERRUPTED)
