"""The table in which teaching assistants enter points for a handwritten exam."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from autograder.submissions.columns import Columns
from autograder.submissions.rows import Entry, item_of, rejected, submission
from autograder.submissions.submission import Submission
from autograder.tables import Table, write_csv


class ScoreRow(NamedTuple):
    student: str
    name: str
    version: str
    label: str
    item: str
    """An item's name, or a whole problem's."""
    max_points: object


def write_score_sheet(rows: Iterable[ScoreRow]) -> bytes:
    """CSV with empty columns for the points, a comment and who marked."""
    listed = list(rows)
    versioned = any(row.version for row in listed)
    given = [field for field in ScoreRow._fields if versioned or field != "version"]
    empty = ["points", "comment", "marked_by"]
    return write_csv(
        given + empty, ([getattr(row, field) for field in given] + [""] * len(empty) for row in listed)
    )


def read_scores(table: Table, columns: Columns, entries: list[Entry]) -> list[Submission]:
    """A student's rows make one submission, until an item comes again or the marker or version changes."""
    groups: list[tuple[tuple[str, str], dict[str, Entry]]] = []
    latest: dict[Hashable, tuple[tuple[str, str], dict[str, Entry]]] = {}
    versions = {entry.student.key: text for entry in entries if (text := columns.text(entry.row, "version"))}
    faults = []
    for entry in entries:
        row, student = entry.row, entry.student.key
        filled = columns.text(row, "points") or columns.text(row, "comment")
        item = item_of(row, columns)
        if entry.overlong or (filled and not item):
            faults.append(rejected(table, columns, entry, "The row has no item or label."))
        elif filled:
            student = row.number if entry.fault else student  # A row with a fault stands alone.
            marking = columns.text(row, "marker"), columns.text(row, "version") or versions.get(student, "")
            if student not in latest or latest[student][0] != marking or item in latest[student][1]:
                latest[student] = marking, {}
                groups.append(latest[student])
            latest[student][1][item] = entry

    def column(role: str, group: dict[str, Entry]) -> dict[str, str]:
        return {
            item: text for item, entry in group.items() if (text := columns.cell(entry.row, role)).strip()
        }

    scored = [
        replace(
            submission(table, list(group.values())),
            scores=column("points", group),
            comments=column("comment", group),
            marker=marker,
            version=version,
        )
        for (marker, version), group in groups
    ]
    return scored + _cleared(table, columns, entries, versions) + faults


def _cleared(
    table: Table, columns: Columns, entries: list[Entry], versions: dict[Hashable, str]
) -> list[Submission]:
    """For each student and marker, the items that have a row but no points anywhere in the table."""
    items = [(entry, item_of(entry.row, columns)) for entry in entries if not entry.fault]
    scored = {(entry.student.key, item) for entry, item in items if columns.text(entry.row, "points")}
    groups: dict[tuple[Hashable, str], dict[str, Entry]] = {}
    for entry, item in items:
        if item and (entry.student.key, item) not in scored:
            groups.setdefault((entry.student.key, columns.text(entry.row, "marker")), {})[item] = entry
    return [
        replace(
            submission(table, list(group.values())),
            cleared=list(group),
            marker=marker,
            version=versions.get(student, ""),
        )
        for (student, marker), group in groups.items()
    ]
