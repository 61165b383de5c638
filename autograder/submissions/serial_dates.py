"""Answers that a spreadsheet may have turned into a date, and then into that date's serial number."""

import re
from dataclasses import replace
from datetime import date, timedelta

from autograder.submissions.submission import Submission

_SERIAL = re.compile(r"\s*([1-5][0-9]{4})(?:[.,]0+)?\s*")
_DAY_ZERO = date(1899, 12, 30)
_RECENT_YEARS = 5


def doubting_serials(found: Submission) -> Submission:
    doubts = {
        heading: f"This is a spreadsheet's number for the date {day}, which it may have made of a fraction."
        for heading, text in found.answers.items()
        if (day := _date_of(text))
    }
    return replace(found, doubts=doubts | found.doubts) if doubts else found


def _date_of(text: str) -> date | None:
    """5/6 becomes a day of the year in which it is typed, and 3/40 the first of March 1940."""
    if not (serial := _SERIAL.fullmatch(text)):
        return None
    day = _DAY_ZERO + timedelta(days=int(serial[1]))
    is_recent = 0 <= date.today().year - day.year <= _RECENT_YEARS
    return day if is_recent or (day.day == 1 and 1930 <= day.year < 2050) else None
