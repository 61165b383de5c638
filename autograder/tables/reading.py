"""The one table reader. A file's content, not its name, tells its format."""

from collections.abc import Callable

from autograder.errors import AutograderError
from autograder.tables.delimited import read_delimited
from autograder.tables.table import MAX_BYTES, Table
from autograder.tables.workbook import SIGNATURES, read_workbook


def read_tables(name: str, data: bytes, hidden: Callable[[str], None] = lambda sheet: None) -> list[Table]:
    """A table for each visible worksheet, or for the text file, that holds anything. Messages use `name`.

    `hidden` hears the name of each hidden worksheet, which is skipped.
    """
    if len(data) > MAX_BYTES:
        raise AutograderError(f"{name} is larger than {MAX_BYTES // 10**6} MB, which is the limit. Split it.")
    if not data.startswith(SIGNATURES):
        rows = read_delimited(name, data)
        return [Table(name, rows)] if rows else []
    sheets = {sheet: rows for sheet, rows in read_workbook(name, data, hidden).items() if rows}
    return [
        Table(f"{name}, sheet {sheet!r}" if len(sheets) > 1 else name, rows) for sheet, rows in sheets.items()
    ]
