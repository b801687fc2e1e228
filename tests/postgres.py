"""A PostgreSQL server of one's own, in a temporary folder and on a free loopback port."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.stand_in import free_port


def programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        raise RuntimeError("PostgreSQL's server programs are not installed. On Debian: apt-get install postgresql")
    return Path(found).resolve().parent


class Cluster:
    def __init__(self):
        self.port, self._bin, self._numbers = free_port(), programs(), itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(check=False)
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self, check=True):
        """At once, as a crash would."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop", check=check)

    def new_database(self):
        import psycopg

        base, name = f"postgresql://tester@127.0.0.1:{self.port}", f"test{next(self._numbers)}"
        with psycopg.connect(f"{base}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{base}/{name}"

    def _run(self, program, *arguments, check=True):
        command = [self._bin / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=check, stdout=subprocess.DEVNULL, timeout=120)
