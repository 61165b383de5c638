"""The one table reader. A file's content, not its name, tells its format."""

from autograder.errors import AutograderError
from autograder.tables.delimited import read_delimited
from autograder.tables.table import MAX_BYTES, Table
from autograder.tables.workbook import SIGNATURES, read_workbook


def read_tables(name: str, data: bytes) -> list[Table]:
    """A table for each worksheet, or for the text file, that holds anything. Messages use `name`."""
    if len(data) > MAX_BYTES:
        raise AutograderError(f"{name} is larger than {MAX_BYTES // 10**6} MB, which is the limit. Split it.")
    if not data.startswith(SIGNATURES):
        rows = read_delimited(name, data)
        return [Table(name, rows)] if rows else []
    sheets = {sheet: rows for sheet, rows in read_workbook(name, data).items() if rows}
    return [
        Table(f"{name}, sheet {sheet!r}" if len(sheets) > 1 else name, rows) for sheet, rows in sheets.items()
    ]
