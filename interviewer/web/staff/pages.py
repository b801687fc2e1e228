"""The staff pages, in the order of the navigation. A new page is one module with `show(member)`, and one line here."""

from collections.abc import Callable

from interviewer.web.staff import queue
from interviewer.web.staff.guard import Member

PAGES: dict[str, tuple[str, Callable[[Member], None]]] = {
    "queue": ("Queue", queue.show),
}
"""By the name in `/staff?page=NAME`: the title, and what draws the page."""
