"""Tells the points that a marker gave from answers, in tables that could hold either."""

import math
import re
from collections import defaultdict
from collections.abc import Collection

from autograder.errors import AutograderError
from autograder.submissions import vocabulary
from autograder.submissions.columns import Columns, role_of
from autograder.submissions.rows import Entry, item_of
from autograder.tables import Row, Table
from autograder.tables.headings import fold, terms

_POINTS = "|".join(terms(vocabulary.POINTS_WORDS))
_ITEM = r"(?P<item>(?:[^\W\d]+ )?[\w.-]*\w(?: ?\([a-c]?[a-z]\))?)"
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
_AMOUNT = re.compile(r"(?:\d{1,4}|(?=[.,]))(?:[.,]\d+)?(?:[eE][+-]?\d\d?)?")


def points_columns(columns: Columns, headings: dict[int, str], entries: list[Entry]) -> dict[int, str]:
    """Those of a wide table's columns that hold points, each with the item that it is about.

    A heading may say so. All columns of numbers do if a marker signed the rows, or a total adds them up.
    """
    named = {index: item for index, heading in headings.items() if (item := _item_scored(heading))}
    if named or not any(map(is_beside_points, columns.header.cells)):
        return named
    rows = [entry.row.cells for entry in entries if not entry.overlong]
    items = {
        index: heading
        for index, heading in headings.items()
        if columns.header.cells[index].strip() and not is_beside_points(heading)
    }
    numeric = {index: item for index, item in items.items() if _is_numeric([cells[index] for cells in rows])}
    signed = "marker" in columns.roles and numeric == items
    totals = (index for index, heading in enumerate(columns.header.cells) if fold(heading) in _TOTALS)
    return numeric if signed or any(_adds_up(rows, numeric, total) for total in totals) else {}


def _is_numeric(cells: list[str]) -> bool:
    """A marker's column may have a word such as "absent" here and there."""
    amounts = [_amount(cell) for cell in cells if cell.strip()]
    return 2 * sum(map(math.isnan, amounts)) <= len(amounts)


def _adds_up(rows: list[tuple[str, ...]], parts: Collection[int], total: int) -> bool:
    """Whether the total is the sum in most rows that have several numbers."""
    gaps = []
    for cells in rows:
        amounts = [amount for index in parts if not math.isnan(amount := _amount(cells[index]))]
        if len(amounts) > 1 and any(amounts):
            gaps.append(abs(_amount(cells[total]) - math.fsum(amounts)))
    return 2 * sum(gap < _ROUNDING for gap in gaps) > len(gaps)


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
