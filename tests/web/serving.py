"""Runs the real server in a process of its own, and drives the page in Chromium."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import httpx
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from tests.stand_in import free_port

ROOT = Path(__file__).resolve().parents[2]


class Server:
    """`{port}` in an argument is filled in. It can be started again, on the same port."""

    def __init__(
        self, folder: Path, *arguments: str, env: Mapping[str, str] | None = None, at: str = "http://127.0.0.1"
    ) -> None:
        self.port = free_port()
        self.url = f"{at}:{self.port}"
        self.database, self.log, self._folder = folder / "interviews.db", folder / "server.log", folder
        self._command = [sys.executable, "-m", *(argument.replace("{port}", str(self.port)) for argument in arguments)]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("STREAMLIT_")}
        self._env = {**inherited, "INTERVIEWER_DATABASE": str(self.database), **(env or {})}
        self._env |= {name: value.replace("{port}", str(self.port)) for name, value in (env or {}).items()}

    def __enter__(self) -> Self:
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(self._command, cwd=self._folder, env=self._env, stdout=log, stderr=log)
        until = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < until:
            with suppress(httpx.TransportError):
                if httpx.get(f"{self.url}/_stcore/health", trust_env=False, verify=False).is_success:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise AssertionError(f"The server did not start:\n{self.output()}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()

    def output(self) -> str:
        return self.log.read_text(encoding="utf-8")


def serve(folder: Path, *arguments: str, env: Mapping[str, str] | None = None, at: str = "http://127.0.0.1") -> Server:
    return Server(folder, "interviewer", "serve", *arguments, "--port", "{port}", "--no-browser", env=env, at=at)


@contextmanager
def chromium(*, keeps_pages: bool = False) -> Iterator[Browser]:
    """`keeps_pages` leaves the back-forward cache on, as it is for people."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("INTERVIEWER_TEST_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium, or put its path in INTERVIEWER_TEST_CHROMIUM."
    expect.set_options(timeout=30_000)
    unwanted = ["--disable-back-forward-cache"] if keeps_pages else []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, ignore_default_args=unwanted)
        yield browser
        browser.close()


class Respondent:
    """Each reply waits for the turn that follows it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.requests: list[str] = []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url.replace("ws", "http", 1)))
        self.asked = page.locator(".asking")
        self.box = page.locator("textarea")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def start(self, url: str) -> None:
        self.page.goto(url)
        self.button("Start").click()
        self._at(1)

    def type(self, text: str) -> None:
        with self.turn():
            self.box.fill(text)
            self.box.press("Enter")

    def click(self, name: str) -> None:
        with self.turn():
            self.button(name).click()

    def tick(self, label: str) -> None:
        self.page.get_by_test_id("stCheckbox").get_by_text(label, exact=True).click()

    @contextmanager
    def turn(self) -> Iterator[None]:
        number = int(self.page.locator(".conversation").get_attribute("data-turn") or 0)
        yield
        self._at(number + 1)

    def _at(self, number: int) -> None:
        expect(self.page.locator(f".st-key-turn-{number}-text textarea:enabled, .closing")).to_be_visible()
        # The last turn's box stays until the page's script has run to its end.
        expect(self.box.nth(1)).to_have_count(0)

    def elsewhere(self, origin: str) -> list[str]:
        """The requests that went to any other host."""
        return [url for url in self.requests if not url.startswith((f"{origin}/", "data:", f"blob:{origin}/"))]

    def scrolls_sideways(self) -> bool:
        wide = "places => places.some(place => place.scrollWidth > place.clientWidth)"
        return bool(self.page.locator("html, .stMain, .stMainBlockContainer").evaluate_all(wide))
