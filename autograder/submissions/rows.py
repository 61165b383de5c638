"""What every layout's rows have in common: who, when, and whether the row can be trusted."""

import re
from collections.abc import Hashable
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from autograder.submissions.answers import gather
from autograder.submissions.columns import Columns
from autograder.submissions.submission import Submission
from autograder.submissions.times import Stamp, TimeRules, read_times
from autograder.tables import Row, Table

_OVERLONG = (
    "The row has more cells than the header, so they may stand under the wrong headings. "
    "Put quotes around a cell that holds the separator, or give the column a heading."
)
_NOBODY = "The row names no student. Write the student's id on every row."


class Student(NamedTuple):
    identifiers: tuple[tuple[str, str], ...]
    name: str

    @property
    def key(self) -> Hashable:
        return self.identifiers or self.name


class Entry(NamedTuple):
    row: Row
    student: Student
    time: str
    fault: str

    @property
    def overlong(self) -> bool:
        return self.fault == _OVERLONG


def entries(table: Table, columns: Columns, rules: TimeRules) -> list[Entry]:
    """The rows below the header. Files that were joined end to end repeat it."""
    rows = [row for row in table.below(columns.header) if row.cells != columns.header.cells]
    overlong = {row.number for row in table.overlong(columns.header)}
    students = _students(rows, columns)
    timed = not columns.roles.keys().isdisjoint(("time", "date", "edited"))
    stamps = {
        row.number: Stamp(f"{table.name}, row {row.number}", student.key, text)
        for row, student in zip(rows, students, strict=True)
        if timed and row.number not in overlong and (text := _time_text(row, columns))
    }
    times = read_times(list(stamps.values()), rules)
    found = []
    for row, student in zip(rows, students, strict=True):
        stamp = stamps.get(row.number)
        time = times.get(stamp.text, "") if stamp else ""
        if row.number in overlong:
            fault = _OVERLONG
        elif not (student.key or columns.text(row, "participant")) and columns.identity.kinds:
            fault = _NOBODY
        elif stamp and not time and rules.matter:
            fault = f"The time {stamp.text[:100]!r} can't be read. Write it as 2027-01-31 17:05."
        else:
            fault = ""
        found.append(Entry(row, student, time, fault))
    return found


def submission(table: Table, group: list[Entry]) -> Submission:
    """Who handed in the rows and when, with nothing in it yet."""
    student = group[0].student
    place = f"{table.name}, {_row_list([entry.row.number for entry in group])}"
    return Submission(
        place, dict(student.identifiers), student.name, time=group[0].time, fault=group[0].fault
    )


def rejected(table: Table, columns: Columns, entry: Entry, fault: str = "") -> Submission:
    """A row whose cells can't be given to items, with all of them."""
    headings = (heading or f"column {number}" for number, heading in enumerate(columns.header.cells, 1))
    cells, _ = gather(zip(headings, entry.row.cells, strict=True))
    return replace(submission(table, [entry]), answers=cells, fault=entry.fault or fault)


def item_of(row: Row, columns: Columns) -> str:
    """The item's name, or else its label, which may be spread over a problem's column and a part's."""
    if item := columns.text(row, "item") or columns.text(row, "label"):
        return item
    problem, part = columns.text(row, "problem"), columns.text(row, "part")
    joint = "" if not (problem and part) or re.fullmatch(r"\(?[a-c]?[a-z]\)?", part, re.IGNORECASE) else "."
    return problem + joint + part


def _students(rows: list[Row], columns: Columns) -> list[Student]:
    indexes = columns.identity.used | columns.typed_identity.used
    cells_of = itemgetter(*indexes) if indexes else lambda cells: ()
    known: dict[Hashable, Student] = {}
    students = []
    for row in rows:
        if (cells := cells_of(row.cells)) not in known:
            own, typed = columns.identity.read(row), columns.typed_identity.read(row)
            known[cells] = Student(
                tuple((typed.identifiers | own.identifiers).items()), own.name or typed.name
            )
        students.append(known[cells])
    return students


def _time_text(row: Row, columns: Columns) -> str:
    # A response that was edited holds its latest answers, so it takes the time of the edit.
    text = columns.text(row, "edited") or columns.text(row, "time")
    if (day := columns.text(row, "date")) and len(re.findall(r"\d+", text)) <= 3:
        text = f"{day} {text}".strip()
    return "" if text == "-" else text


def _row_list(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    spans = [str(first) if first == last else f"{first}–{last}" for first, last in runs]
    shown = spans if len(spans) <= 6 else [*spans[:4], "…", spans[-1]]
    return f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(shown)}"
