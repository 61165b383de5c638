"""Tables of any layout."""

from autograder.errors import AutograderError
from autograder.submissions.answers import unusable
from autograder.submissions.columns import find_columns
from autograder.submissions.long import read_long
from autograder.submissions.rows import entries
from autograder.submissions.scores import is_score_sheet, read_scores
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
        if columns.is_worksheet:
            read = read_worksheet
        elif is_score_sheet(columns):
            read = read_scores
        else:
            read = read_long if columns.is_long else read_wide
        rows = entries(table, columns, rules)
        try:
            found += read(table, columns, rows)
        except AutograderError as error:
            refusals.append(error)
            found.append(unusable(table.name, "The sheet has no column of answers.", as_text(table)))
    if refusals and len(refusals) == len(tables):
        raise refusals[0]
    return found


def as_text(table: Table) -> str:
    return "\n".join("\t".join(row.cells).strip("\t") for row in table.rows)
