"""A tool that tells the opening hours on a day of the week."""

import re
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from interviewer import Observation, Source, Tool

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEK = get_args(Weekday)


class OpeningHours(Tool):
    description = "Tells the opening hours on a day of the week."

    class Settings(BaseModel):
        """What a configuration writes beside `type`."""

        model_config = ConfigDict(extra="forbid")
        hours: dict[Weekday, str]

    class Arguments(BaseModel):
        """What the model fills in."""

        day: str = ""

    def run(self, arguments, situation):
        today = situation.today.weekday()
        days = {name: name for name in WEEK} | {"today": WEEK[today], "tomorrow": WEEK[(today + 1) % 7]}
        # The person's own words come first, because a small model may miscopy them.
        words = re.findall(r"[a-z]+", " ".join([*situation.said[-1:], arguments.day]).lower())
        day = next((days[word] for word in words if word in days), None)
        if day is None:
            return Observation("No day was named.", ask="For which day?")
        hours = self.settings.hours.get(day)
        text = f"On {day.title()} we are open {hours}." if hours else f"On {day.title()} we are closed."
        return Observation(text, sources=(Source("Opening hours", text),), exact=True)
