"""Server-sent events for work that may be slow. The work never depends on anyone listening."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import StreamingResponse

from interviewer.api.errors import Refusal, refusal
from interviewer.api.service import Pool

T = TypeVar("T")
Tell = Callable[[str], None]

EVENTS = "text/event-stream"
FIRST_SECONDS = 1.0
"""An error that comes within this time, and before any step, has its own HTTP status."""
KEEP_ALIVE_SECONDS = 5.0


def wants_events(request: Request) -> bool:
    return EVENTS in request.headers.get("accept", "").lower()


def event(name: str | None, data: str) -> str:
    """`data` is one line."""
    return f"event: {name}\ndata: {data}\n\n" if name else f"data: {data}\n\n"


async def streamed(
    pool: Pool,
    work: Callable[[Tell], T],
    done: Callable[[T], str],
    failed: Callable[[Refusal], str],
    opening: str = "",
) -> StreamingResponse:
    """`work` runs in a thread, and is given a function that sends an event."""
    loop = asyncio.get_running_loop()
    told: asyncio.Queue[str | None] = asyncio.Queue()

    def tell(text: str) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(told.put_nowait, text)

    async def following(seconds: float) -> str | None:
        try:
            async with asyncio.timeout(seconds):
                return await told.get()
        except TimeoutError:
            return ": keep-alive\n\n"

    async def events(text: str | None) -> AsyncIterator[str]:
        if opening:
            yield opening
        while text is not None:
            yield text
            text = await following(KEEP_ALIVE_SECONDS)
        error = outcome.exception()
        yield failed(refusal(error)) if error else done(outcome.result())

    outcome = pool(work, tell)
    outcome.add_done_callback(lambda _: told.put_nowait(None))
    if (first := await following(FIRST_SECONDS)) is None:
        outcome.result()
    # The header keeps nginx from holding events back.
    return StreamingResponse(events(first), media_type=EVENTS, headers={"X-Accel-Buffering": "no"})
