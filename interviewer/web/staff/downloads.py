"""Files for staff. Streamlit's own downloads need no login, so these take a route that checks it, and streams."""

import io
import queue
import re
import secrets
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from interviewer.base.errors import InterviewerError
from interviewer.web.staff import door, guard
from interviewer.web.visit import log_fault

_CHUNK = 1 << 16
_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    write: Callable[[BinaryIO], object]
    """It runs at each download, in a thread that is no page's, on a file that cannot seek. It does its own auditing."""
    inline: bool = False
    """Shown in the browser, and not saved."""


@dataclass
class _Offer:
    login: str
    file: File
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(18))


# An offer lives as long as the browser session that holds it.
_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()


def offer(key: str, file: File) -> str:
    """An address for a link. It works only with the present login.

    Let `key` tell all that decides the file's content, so that a link on the screen never gives another file.
    """
    guard.member()
    held = st.session_state.setdefault("offers", {}).setdefault(key, _Offer(guard.token(), file))
    held.file = file
    _offers[held.ticket] = held
    return f"{door.STAFF}/download/{held.ticket}"


def withdraw(prefix: str) -> None:
    """End this tab's offers whose keys begin so."""
    offers = st.session_state.get("offers", {})
    for key in [key for key in offers if key.startswith(prefix)]:
        _offers.pop(offers.pop(key).ticket, None)


def routes(base: str) -> list[Route]:
    return [Route(door.path(base, "download", "{ticket}"), _download)]


def _download(request: Request) -> Response:
    if not door.holder(request):
        return door.refusal(401, "You are not logged in", "Open /staff, log in, and ask for the file again.")
    held = _offers.get(request.path_params["ticket"])
    if held is None or not secrets.compare_digest(held.login, door.token(request.cookies)):
        return door.refusal(404, "This link has ended", "Go back, reload the page, and ask for the file again.")
    if request.method == "HEAD":
        return Response(media_type=held.file.media_type)
    return _Stream(held.file)


class _Pipe(io.RawIOBase):
    """The writer waits for the reader, so little is held in memory and nothing on disk."""

    def __init__(self) -> None:
        self._chunks: queue.Queue[bytes | Exception] = queue.Queue(maxsize=4)
        self.abandoned = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if chunk := bytes(data):
            self._put(chunk)
        return len(chunk)

    def fill(self, write: Callable[[BinaryIO], object]) -> None:
        file = io.BufferedWriter(self, _CHUNK)
        with suppress(BrokenPipeError):
            try:
                write(file)
                file.close()
                self._put(b"")
            except Exception as error:
                if not self.abandoned:
                    log_fault(error)
                    self._put(error)
            finally:
                self.close()

    async def take(self) -> bytes:
        """Empty at the end."""
        while True:
            with suppress(queue.Empty):
                item = await run_in_threadpool(self._chunks.get, timeout=_POLL_SECONDS)
                if isinstance(item, Exception):
                    raise _Failed(str(item) if isinstance(item, InterviewerError) else guard.FAULT)
                return item

    def _put(self, item: bytes | Exception) -> None:
        while not self.abandoned:
            with suppress(queue.Full):
                self._chunks.put(item, timeout=_POLL_SECONDS)
                return
        raise BrokenPipeError


class _Failed(Exception):
    """Its message is for staff."""


class _Stream(Response):
    def __init__(self, file: File) -> None:
        super().__init__()
        self._file = file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        pipe = _Pipe()
        threading.Thread(target=pipe.fill, args=(self._file.write,), name="download", daemon=True).start()
        try:
            response = await self._response(pipe)
            # A response that is left unfinished drops the connection, so the browser keeps no file that is cut short.
            with suppress(_Failed):
                await response(scope, receive, send)
        finally:
            pipe.abandoned = True

    async def _response(self, pipe: _Pipe) -> Response:
        try:
            first = await pipe.take()
        except _Failed as error:
            return door.refusal(500, "The file could not be made", str(error))

        async def chunks(chunk: bytes) -> AsyncIterator[bytes]:
            while chunk:
                yield chunk
                chunk = await pipe.take()

        name = re.sub(r"[^A-Za-z0-9._-]+", "_", self._file.name).lstrip(".")[-150:]
        headers = {
            "Content-Disposition": f'{"inline" if self._file.inline else "attachment"}; filename="{name}"',
            "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'",
        }
        return StreamingResponse(chunks(first), headers=headers, media_type=self._file.media_type)
