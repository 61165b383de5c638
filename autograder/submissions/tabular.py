"""Tables of any layout."""

from autograder.errors import AutograderError
from autograder.submissions.answers import refused, unusable
from autograder.submissions.columns import Columns, find_columns
from autograder.submissions.long import read_long
from autograder.submissions.points import given_by_marker
from autograder.submissions.rows import Entry, entries
from autograder.submissions.scores import read_scores
from autograder.submissions.serial_dates import doubting_serials
from autograder.submissions.submission import Submission
from autograder.submissions.times import TimeRules
from autograder.submissions.wide import read_wide
from autograder.submissions.worksheet import read_worksheet
from autograder.tables import Table


def read_tabular(tables: list[Table], rules: TimeRules, *, anonymous: bool = False) -> list[Submission]:
    """The submissions in a file's tables. Beside a worksheet of answers, one of notes is only a fault."""
    found = []
    refusals = []
    for table in tables:
        try:
            columns = find_columns(table, anonymous=anonymous)
        except AutograderError as error:
            refusals.append(error)
            found.append(unusable(table.name, "The sheet has no column of students.", as_text(table)))
            continue
        rows = entries(table, columns, rules)
        try:
            found += _read(table, columns, rows, rules)
        except AutograderError as error:
            refusals.append(error)
            found.append(refused(table.name, error, as_text(table)))
    if refusals and len(refusals) == len(tables):
        raise refusals[0]
    return found


def _read(table: Table, columns: Columns, rows: list[Entry], rules: TimeRules) -> list[Submission]:
    if columns.is_worksheet:
        return read_worksheet(table, columns, rows, rules)
    has_points = columns.names_items and "points" in columns.roles
    if not columns.is_long:
        if has_points:
            return read_scores(table, columns, rows)
        return list(map(doubting_serials, read_wide(table, columns, rows)))
    found = list(map(doubting_serials, read_long(table, columns, rows)))
    if has_points:
        found += read_scores(table, columns, given_by_marker(table, columns, rows))
    return found


def as_text(table: Table) -> str:
    return "\n".join("\t".join(row.cells).strip("\t") for row in table.rows)
