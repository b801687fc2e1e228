"""Values as the text of a cell."""

import json
from datetime import UTC, datetime
from typing import Any


def as_text(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool() | int() | float():
            return json.dumps(value)
        case datetime():
            return (value.astimezone(UTC) if value.tzinfo else value).strftime("%Y-%m-%dT%H:%M:%SZ")
        case list() if value and all(isinstance(entry, str) and entry and ";" not in entry for entry in value):
            return "; ".join(value)
        case list():
            return json.dumps(value, ensure_ascii=False)
    return str(value)
