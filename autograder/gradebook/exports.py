"""The instructor's own export of a gradebook: its columns, and how it names each student."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from autograder import files
from autograder.course.course import Course
from autograder.course.directory import Directory, NoMatch
from autograder.errors import AutograderError
from autograder.gradebook.layouts import Layout
from autograder.record import rosters
from autograder.tables import MAX_BYTES, Identity, Row, find_header, read_tables
from autograder.tables.headings import find_layout

# The last mark is the decimal one, unless three digits follow it.
_NUMBER = re.compile(r"([0-9]{1,3}(?:[.,\s][0-9]{3})+|[0-9]{1,12})(?:[.,]([0-9]{1,12}))?")


class Column(NamedTuple):
    heading: str
    titles: tuple[str, ...] = ()
    points: Fraction | None = None
    place: int | None = None
    """Where the export has it, if it does."""


@dataclass(frozen=True)
class Export:
    name: str
    columns: list[Column]
    rows: dict[int, list[tuple[Identity, Row]]]
    """The rows that fit each student."""
    kinds: set[str]
    """The kinds of identifier that it has."""
    fresh: bool
    """It was given just now, so it shows who is in the LMS and what their grades are."""

    def has_grade(self, student: int, column: Column) -> bool:
        return column.place is not None and any(
            row.cells[column.place].strip() not in ("", "-") for _, row in self.rows.get(student, [])
        )


def load(course: Course, layout: Layout, path: Path | str | None) -> Export | None:
    """The file, or else the newest of this LMS's exports that was imported as a roster."""
    if path is not None:
        path = Path(path)
        return _read(course.directory(), layout, path.name, files.read_limited(path, MAX_BYTES), fresh=True)
    for kind in layout.exports:
        if newest := rosters.newest(course.record, kind):
            return _read(course.directory(), layout, *newest, fresh=False)
    return None


def column_of(layout: Layout, heading: str, place: int | None = None, points: str = "") -> Column | None:
    """None if it is no grade column's heading."""
    heading = heading.strip()
    if not (found := re.fullmatch(layout.column, normalize("NFKC", heading), re.IGNORECASE)):
        return None
    parts = found.groupdict("")
    titles = parts["title"], parts.get("prefix", "") + parts["title"]
    return Column(heading, titles, _number(parts.get("points") or points), place)


def _read(directory: Directory, layout: Layout, name: str, content: bytes, *, fresh: bool) -> Export:
    for table in read_tables(name, content):
        if (found := find_header(table)) and find_layout(found[0].cells).name in layout.exports:
            break
    else:
        raise AutograderError(
            f"{name} is not a gradebook export of {layout.label}. Give that file as it was downloaded."
        )
    header, identity = found
    rows = defaultdict(list)
    points = ("",) * len(header.cells)
    for row in table.below(header):
        who = identity.read(row)
        if who.identifiers:
            with suppress(NoMatch):
                rows[directory.person(directory.match(who.identifiers, who.name)).key].append((who, row))
        elif layout.points_row and not rows and who.name:
            points = row.cells  # Its label may be translated, so it is known by its place.
    columns = (column_of(layout, cell, place, points[place]) for place, cell in enumerate(header.cells))
    kinds = {kind for own in rows.values() for who, _ in own for kind in who.identifiers}
    return Export(name, [column for column in columns if column], dict(rows), kinds, fresh)


def _number(text: str) -> Fraction | None:
    found = _NUMBER.fullmatch(text.strip())
    return Fraction(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") if found else None
