"""A stand-in for SearXNG on loopback."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from interviewer.questionnaire.yaml_reader import read_yaml

PAGES = [
    {"url": f"https://example.org/{name}", "title": title, "content": text}
    for name, (title, text) in read_yaml(Path(__file__).with_name("pages.yaml")).items()
]


@contextmanager
def searxng() -> Iterator[tuple[str, list[str]]]:
    """Gives its address, and the list that its queries are added to."""
    queries: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *args: object) -> None:
            pass

        def do_GET(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            queries.append(query := parse_qs(urlsplit(self.path).query or sent)["q"][0])
            words = set(re.findall(r"\w{4,}", query.lower()))
            found = sorted(PAGES, key=lambda page: -len(words & set(re.findall(r"\w+", str(page).lower()))))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"results": found[:3]}).encode())

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", queries
        finally:
            server.shutdown()
