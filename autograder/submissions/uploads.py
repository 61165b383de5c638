"""A file that one student made, in whatever form they chose."""

import re

from autograder.errors import AutograderError
from autograder.submissions.answers import refused, unusable
from autograder.submissions.columns import find_columns
from autograder.submissions.saved import is_json, read_saved
from autograder.submissions.submission import Submission
from autograder.submissions.tabular import as_text, read_tabular
from autograder.submissions.times import TimeRules
from autograder.submissions.typed import MAX_CHARACTERS, html_text, is_page, read_typed
from autograder.tables import Table, read_tables

_CANVAS_TITLE = re.compile(r"<h1>[^<]*</h1>")
_NOT_TEXT = re.compile(r"[\x00-\x08]|^\{\\rtf")
_OTHER_KIND = (
    "Answers can't be read from this kind of file. "
    "Ask for the file that the sheet saves, or type the answers into a table."
)
_NOT_OWN = (
    "By its name this is one student's upload, but the table does not hold one student's answers. "
    "If it is your own table, rename it."
)


def read_own_answers(place: str, data: bytes, text: str, *, titled: bool) -> list[Submission]:
    """`text` is empty if the file is not text. A page that is `titled` has a heading by the LMS."""
    if len(text) > MAX_CHARACTERS:
        return [unusable(place, f"It has more than {MAX_CHARACTERS:,} characters, which is the limit.", text)]
    if not data.strip():
        return [unusable(place, "The file is empty.")]
    if _NOT_TEXT.search(text):
        return [unusable(place, _OTHER_KIND)]
    if is_page(text):
        return [read_typed(place, html_text(_CANVAS_TITLE.sub("", text, count=1) if titled else text))]
    if is_json(text):
        try:
            return [read_saved(place, text)]
        except AutograderError as error:
            return [refused(place, error, text)]
    try:
        tables = read_tables(place, data)
    except AutograderError:
        return [read_typed(place, text) if text else unusable(place, _OTHER_KIND)]
    return _from_tables(place, tables, text)


def _from_tables(place: str, tables: list[Table], text: str) -> list[Submission]:
    """Without a header, the lines or the two columns are read as typed answers."""
    cells = "\n".join(map(as_text, tables))
    if not (found := _under_header(tables)):
        typed = read_typed(place, text or cells)
        two_columns = not any(any(row.cells[2:]) for table in tables for row in table.rows)
        return [read_typed(place, cells) if typed.fault and two_columns else typed]
    students = {tuple(each.identifiers.items()) for each in found if each.identifiers}
    if len(students) > 1 or any(each.scores or each.comments for each in found):
        return [unusable(place, _NOT_OWN, cells)]
    return found


def _under_header(tables: list[Table]) -> list[Submission]:
    """Nothing if there is no header, or if typed answers stand above what only looks like one."""
    try:
        found = read_tabular(tables, TimeRules(day_first=False), anonymous=True)
        if len(tables) != 1:
            return found
        header = find_columns(tables[0], anonymous=True).header
    except AutograderError:
        return []
    top = Table("", [row for row in tables[0].rows if row.number <= header.number])
    return found if read_typed("", as_text(top)).fault else []
