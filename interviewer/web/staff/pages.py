"""The staff pages, in the order of the navigation. A new page is one module with `show(member)`, and one line here."""

from collections.abc import Callable

from interviewer.web.staff import analyst, audit, charts, exports, invitations, mind_map, queue
from interviewer.web.staff.guard import Member

PAGES: dict[str, tuple[str, Callable[[Member], None]]] = {
    "queue": ("Queue", queue.show),
    "charts": ("Charts", charts.show),
    "analyst": ("Ask", analyst.show),
    mind_map.PAGE: ("Mind map", mind_map.show),
    "invitations": ("Invitations", invitations.show),
    "exports": ("Exports", exports.show),
    "audit": ("Audit log", audit.show),
}
"""By the name in `/staff?page=NAME`: the title, and what draws the page."""
