"""The settings that the forms offer, each with how it is shown and read. A file may hold others, which stay."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from flask import request

from autograder.course.course import Course
from autograder.course.settings import Settings
from autograder.web import forms
from autograder.web.instructor import edits


class Control(StrEnum):
    TEXT = "text"
    AREA = "area"
    WHOLE = "whole"
    PERCENT = "percent"
    TIME = "time"
    TICK = "tick"
    TICKS = "ticks"
    CHOICE = "choice"
    FILE = "file"
    FILES = "files"


@dataclass(frozen=True)
class Box:
    """A file's `options` are its suffixes."""

    name: str
    label: str
    control: Control = Control.TEXT
    hint: str = ""
    options: Mapping[Any, str] = field(default_factory=dict)

    def shown(self, course: Course, settings: Settings) -> Any:
        value = getattr(settings, "is_online" if self.name == "online" else self.name)
        match self.control:
            case Control.TICK | Control.FILES:
                return value
            case Control.TICKS:
                return [each for each in self.options if each in value]
            case _ if value is None:
                return ""
            case Control.PERCENT:
                return f"{100 * value:.10g}"
            case Control.TIME:
                return f"{course.moment(value):%Y-%m-%dT%H:%M}"
        return str(value)

    def typed(self) -> Any:
        """In the form that `shown` gives."""
        match self.control:
            case Control.TICK:
                return self.name in request.form
            case Control.TICKS:
                return request.form.getlist(self.name)
        return request.form.get(self.name, "").replace("\r\n", "\n")

    def value(self) -> Any:
        """What the file is to hold. None leaves the setting out."""
        typed = self.typed()
        if not (typed := typed.strip() if isinstance(typed, str) else typed):
            return None
        match self.control:
            case Control.WHOLE:
                return edits.number(self.name, whole=True)
            case Control.PERCENT if (percent := edits.number(self.name) or 0) <= 100:
                return round(percent / 100, 10) if percent % 100 else int(percent / 100)
            case Control.PERCENT:
                raise forms.Refused("Give a percentage from 0 to 100.", self.name)
            case Control.TIME:
                return self._time(typed)
            case Control.CHOICE if typed.isdecimal():
                return int(typed)
        return typed

    def _time(self, text: str) -> date:
        try:
            return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        except ValueError:
            raise forms.Refused("Give a day and a time, such as 2027-03-14 23:59.", self.name) from None


_PAPERS = {"letter": "Letter", "a4": "A4"}
_LOGO = Box(
    "logo", "Logo", Control.FILE, "PNG, JPEG or SVG.", dict.fromkeys([".png", ".jpg", ".jpeg", ".svg"], "")
)
_TRIES = {
    "": "No checking: hand in once",
    **{str(n): f"{n}" for n in (1, 2, 3, 5, 10)},
    "unlimited": "Unlimited",
}

OF_AN_ASSESSMENT = {
    "The sheet": [
        Box("title", "Title"),
        Box("instructions", "Instructions", Control.AREA, "Markdown, with formulas between $ signs."),
        Box(
            "versions",
            "Versions",
            Control.WHOLE,
            "Empty gives each student their own numbers. 4 gives sheets A to D.",
        ),
        Box("shuffle", "Each sheet has the problems in its own order", Control.TICK),
    ],
    "On paper": [
        Box("cover_page", "A cover page with a score grid", Control.TICK),
        Box("tables", "Tables", Control.TICKS, options={"z": "z", "t": "t", "chi2": "χ²", "f": "F"}),
        Box("formula_sheet", "Formula sheet", Control.FILE, "A Markdown file.", {".md": "", ".txt": ""}),
        Box("append", "Pages at the end", Control.FILES, "PDF files.", {".pdf": ""}),
    ],
    "Dates and answering online": [
        Box("online", "Students answer online, by their links or from the LMS", Control.TICK),
        Box(
            "opens",
            "Opens",
            Control.TIME,
            "Without this, an online assessment opens at once, with fixed numbers.",
        ),
        Box("deadline", "Due", Control.TIME),
        Box("time_limit", "Time limit, in minutes", Control.WHOLE),
        Box(
            "attempts",
            "Tries at each problem",
            Control.CHOICE,
            "Students check their answers, and may try again.",
            _TRIES,
        ),
        Box("attempt_penalty", "Penalty for each failed try, in %", Control.PERCENT),
        Box("new_numbers", "A student may start a problem again with new numbers", Control.TICK),
    ],
    "Marking": [
        Box("follow_through", "Credit for right work on an earlier error, in %", Control.PERCENT),
        Box("late_penalty", "Penalty for each day late, in %", Control.PERCENT),
        Box("negative_marks", "Penalty for a wrong choice, in %", Control.PERCENT),
        Box("regrade_deadline", "Requests for a regrade end", Control.TIME),
        Box("all_or_nothing", "An answer that is partly right earns nothing", Control.TICK),
    ],
}


@cache
def of_the_course() -> dict[str, list[Box]]:
    zones = {zone: zone.replace("_", " ") for zone in sorted(available_timezones())}
    dates = {"": "Stop and ask me", "day-first": "3 April", "month-first": "March 4"}
    return {
        "On every sheet": [
            Box("title", "The course's title", hint="Printed above each assessment's title."),
            Box("paper", "Paper", Control.CHOICE, options=_PAPERS),
            _LOGO,
        ],
        "Times": [
            Box("timezone", "Time zone", Control.CHOICE, "Of opening times and deadlines.", zones),
            Box("dates", "In an uploaded file, 3/4 means", Control.CHOICE, options=dates),
        ],
    }
