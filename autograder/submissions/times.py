"""A column of times, as forms and LMSs write them in many languages."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from autograder.errors import AutograderError, Remedy
from autograder.submissions import vocabulary
from autograder.tables.headings import terms, words

_LONGEST = 100
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?::| ?h ?)(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<= )(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])")
_ZONE_NAME = re.compile(r"(?<![^\W\d])[A-Z]+$")
_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+-])(\d\d?)(?::?(\d\d))?$")
_DOTTED_PAIR = re.compile(r"\b([^\W\d])\. ?([^\W\d])\b\.?")  # "p. m."
_UNIX_TIME = re.compile(r"1[0-9]{9}")
_SPREADSHEET_DAYS = re.compile(r"[4-6][0-9]{4}[.,][0-9]+")
# Any beginning of a name abbreviates it. The earlier month wins "mar", and "jui" is neither June nor July.
_MONTHS = {
    name[:length]: number
    for number, names in reversed(list(enumerate(vocabulary.MONTHS, 1)))
    for name in words(names)
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_HALF_DAYS = dict.fromkeys(terms(vocabulary.MORNING), 0) | dict.fromkeys(terms(vocabulary.AFTERNOON), 12)
_FILLERS = set(terms(vocabulary.TIME_FILLERS))


@dataclass(frozen=True)
class TimeRules:
    day_first: bool | None = None
    matter: bool = False
    zone: tzinfo = UTC
    """The course's, which decides what a name such as CST means."""


class Stamp(NamedTuple):
    place: str
    student: Hashable
    text: str


class _Readings(NamedTuple):
    month_first: datetime | None
    day_first: datetime | None


def read_times(stamps: Sequence[Stamp], rules: TimeRules) -> dict[str, str]:
    """ISO 8601 for each text that can be read. The order of day and month is decided for all together."""
    zones = _zone_names(rules.zone)
    readings = {text: _readings(text, zones) for text in {stamp.text for stamp in stamps}}
    shown = {bool(day) for month, day in readings.values() if bool(month) != bool(day)}
    day_first = shown.pop() if len(shown) == 1 else rules.day_first
    if day_first is None:
        _refuse_ambiguity(stamps, readings, rules)
    chosen = {
        text: (day or month) if day_first else (month or day) for text, (month, day) in readings.items()
    }
    return {text: moment.isoformat() for text, moment in chosen.items() if moment}


def _refuse_ambiguity(stamps: Sequence[Stamp], readings: dict[str, _Readings], rules: TimeRules) -> None:
    students: dict[Hashable, list[tuple[datetime, datetime, Stamp]]] = {}
    for stamp in stamps:
        month, day = readings[stamp.text]
        if either := month or day:
            first, second = (t.replace(tzinfo=t.tzinfo or UTC) for t in (month or either, day or either))
            students.setdefault(stamp.student, []).append((first, second, stamp))
    for rows in students.values():
        unclear = next((stamp for first, second, stamp in rows if first != second), None)
        other_order = [second for _, second, _ in sorted(rows, key=lambda row: row[:2])]
        if unclear and (rules.matter or other_order != sorted(other_order)):
            raise AutograderError(
                f"{unclear.place}: in {unclear.text!r}, either the day or the month could come first. "
                + Remedy.SET_DATES.advice()
            )


def _zone_names(own: tzinfo) -> dict[str, float]:
    """Hours east of UTC by name. The course's own zone, in winter and in summer, comes first."""
    names: dict[str, float] = dict(vocabulary.ZONES)
    for month in 1, 7:
        moment = datetime(date.today().year, month, 1, tzinfo=own)
        hours = (moment.utcoffset() or timedelta()) / timedelta(hours=1)
        names |= {name: hours for name, others in vocabulary.OTHER_ZONES.items() if hours in others}
        names[moment.tzname() or "UTC"] = hours
    return names


def _readings(text: str, zones: Mapping[str, float]) -> _Readings:
    with suppress(ValueError, OverflowError):
        if _UNIX_TIME.fullmatch(text):
            return _Readings(*[datetime.fromtimestamp(int(text), UTC)] * 2)
        if _SPREADSHEET_DAYS.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86_400)
            return _Readings(*[datetime(1899, 12, 30) + timedelta(seconds=seconds)] * 2)
        if len(text) <= _LONGEST:
            return _written_out(" ".join(text.replace("−", "-").split()), zones)
    return _Readings(None, None)


def _written_out(text: str, zones: Mapping[str, float]) -> _Readings:
    hour = minute = second = 0
    zone = None
    if clock := _CLOCK.search(text) or _DOTTED_CLOCK.search(text):
        hour, minute, second = (int(part or 0) for part in clock.groups())
        after, zone = _split_zone(text[clock.end() :], zones)
        text = f"{text[: clock.start()]} {after}"
    numbers: list[str] = []
    month = None
    for token in re.findall(r"[0-9]+|[^0-9 ]+", " ".join(words(_DOTTED_PAIR.sub(r"\1\2", text)))):
        if token.isascii() and token.isdigit():
            numbers.append(token)
        elif token in _HALF_DAYS and hour <= 12:
            hour = hour % 12 + _HALF_DAYS[token]
        elif token in _MONTHS:
            month = _MONTHS[token]  # The last wins: an earlier "mar." is a Tuesday.
        elif numbers and token not in _FILLERS:  # Words before any number are the weekday.
            raise ValueError(token)
    when = time(hour, minute, second, tzinfo=zone)
    month_first, day_first = (datetime.combine(day, when) if day else None for day in _dates(numbers, month))
    if day_first and re.search(r"\d\. ?\d+\.", text):  # Nobody writes the month first with dots.
        return _Readings(day_first if month_first else None, day_first)
    return _Readings(month_first, day_first)


def _split_zone(text: str, zones: Mapping[str, float]) -> tuple[str, timezone | None]:
    """The text before the zone at its end, and that zone."""
    if (name := _ZONE_NAME.search(text)) and name[0] in zones:
        return text[: name.start()], timezone(timedelta(hours=zones[name[0]]))
    if offset := _OFFSET.search(text):
        sign, hours, minutes = offset.groups()
        east = int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes or 0))
        return text[: offset.start()], timezone(east)
    return text, None


def _dates(numbers: list[str], month: int | None) -> list[date | None]:
    """The date with the month first, and with the day first."""
    if month:
        day, year = sorted(numbers, key=lambda number: len(number) == 4)
        return [_date(year, month, int(day))] * 2
    first, second, third = numbers
    if len(first) == 4:
        return [_date(first, int(second), int(third))] * 2
    return [_date(third, int(first), int(second)), _date(third, int(second), int(first))]


def _date(year: str, month: int, day: int) -> date | None:
    with suppress(ValueError):
        if re.fullmatch(r"(19|20)?\d\d", year):
            return date(int(year) if len(year) == 4 else 2000 + int(year), month, day)
    return None
