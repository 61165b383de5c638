"""Tells the points that a marker gave from answers, in tables that could hold either."""

import math
import re
from collections import defaultdict

from autograder.errors import AutograderError
from autograder.submissions import vocabulary
from autograder.submissions.columns import Columns, role_of
from autograder.submissions.rows import Entry, item_of
from autograder.tables import Row, Table
from autograder.tables.headings import fold, terms

_POINTS = "|".join(terms(vocabulary.POINTS_WORDS))
_ITEM = r"(?P<item>(?:[^\W\d]+ )?[\w.-]*\w(?: ?\([a-z]\))?)"
# "1b score" and "1b. Points" can be what a question asks for, so they are not among these.
_POINTS_HEADINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?=.*[\d.-]){_ITEM}(?: (?:{_POINTS})|(?<=\d|\))_(?:{_POINTS})|(?<=\d[a-z])_(?:{_POINTS}))",
        rf"{_ITEM} [(\[](?:{_POINTS}|score)[)\]]",
        rf"(?=.*[\d.-])(?:{_POINTS})(?: [-–] |: | ){_ITEM}",
    )
]
_LONGEST_HEADING = 100
_ROUNDING = 0.011
_TOTALS = set(terms(vocabulary.TOTALS))
_GIVEN = set(terms(vocabulary.POINTS_GIVEN))
_AMOUNT = re.compile(r"[0-9]{1,4}(?:[.,][0-9]+)?")


def points_columns(columns: Columns, headings: dict[int, str], entries: list[Entry]) -> dict[int, str]:
    """Those of a wide table's columns that hold points, each with the item that it is about.

    A heading may say so. All do if they hold only numbers, which a marker signed or a total adds up.
    """
    named = {index: item for index, heading in headings.items() if (item := _item_scored(heading))}
    items = {index: heading for index, heading in headings.items() if not is_beside_points(heading)}
    if named or not items or not any(map(is_beside_points, columns.header.cells)):
        return named
    rows = [entry.row.cells for entry in entries if not entry.overlong]
    amounts = [[_amount(cells[index]) for index in items if cells[index].strip()] for cells in rows]
    totals = list(map(math.fsum, amounts))
    if "marker" in columns.roles and not any(map(math.isnan, totals)):
        return items
    several = [
        (cells, total)
        for cells, own, total in zip(rows, amounts, totals, strict=True)
        if len(own) > 1 and total
    ]
    for index, heading in enumerate(columns.header.cells):
        if fold(heading) in _TOTALS:
            gaps = [abs(_amount(cells[index]) - total) for cells, total in several]
            if 2 * sum(gap < _ROUNDING for gap in gaps) > len(gaps):
                return items
    return {}


def is_beside_points(heading: str) -> bool:
    """Whether a wide table of points has such a column for something other than an item."""
    return fold(heading) in _TOTALS or role_of(heading) in ("marker", "comment")


def given_by_marker(table: Table, columns: Columns, entries: list[Entry]) -> list[Entry]:
    """The rows whose points a person gave, in a table that has answers too."""
    if "verdict" in columns.roles:
        return []
    # The other rows are among the answers already, with all their cells and their fault.
    whole = [entry for entry in entries if not entry.overlong and item_of(entry.row, columns)]
    _refuse_unclear_points(table, columns, whole)
    return whole


def doubt_about_mark(row: Row, columns: Columns) -> str:
    """A copy of marks.csv is marked anew, which would lose points that were edited or given by hand."""
    verdict, text = columns.text(row, "verdict"), columns.text(row, "points")
    if not (verdict and text):
        return ""
    points, most = _amount(text), _amount(columns.text(row, "max_points"))
    usual = {
        "correct": points == most,
        "follow-through": 0 < points <= most,
        "mistake": points < most,
        "by-hand": False,
    }.get(verdict, points == 0 or text.startswith("-"))
    return "" if usual else f"The table gives it {text[:20]} points with the verdict {verdict[:20]!r}."


def _refuse_unclear_points(table: Table, columns: Columns, entries: list[Entry]) -> None:
    """Beside answers, a column of points may also hold what each item is worth."""
    heading = columns.header.cells[columns.roles["points"]]
    place = f"{table.name}, row {columns.header.number}"
    if fold(heading) in _GIVEN or not columns.roles.keys().isdisjoint(("max_points", "marker")):
        return
    by_item = defaultdict(set)
    for entry in entries:
        by_item[item_of(entry.row, columns)].add(columns.text(entry.row, "points"))
    if by_item and all(len(own) == 1 and all(own) for own in by_item.values()):
        raise AutograderError(
            f"{place}: the column {heading!r} is the same for every student. Head it 'points given' if a "
            "marker gave those points, or 'max points' if they are what each item is worth."
        )


def _item_scored(heading: str) -> str | None:
    found = (pattern.fullmatch(heading.strip()[:_LONGEST_HEADING]) for pattern in _POINTS_HEADINGS)
    return next((match["item"] for match in found if match), None)


def _amount(cell: str) -> float:
    return float(cell.replace(",", ".")) if _AMOUNT.fullmatch(cell.strip()) else math.nan
