"""A table of text, and the limits on its size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from autograder.errors import AutograderError
from autograder.tables.guards import unguard

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 16_384
MAX_CELLS = 5_000_000
HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """The worksheet's row, or the line of the text file on which the row starts, from 1."""
    cells: tuple[str, ...]
    written: int = field(default=0, compare=False)
    """How many cells the row had before it was padded."""


@dataclass(frozen=True)
class Table:
    name: str
    """The file's name, with the worksheet's where a workbook has several."""
    rows: list[Row]
    """Every row that holds something, titles and header included, all of one width."""

    def below(self, header: Row) -> list[Row]:
        return [row for row in self.rows if row.number > header.number]

    def overlong(self, header: Row) -> list[Row]:
        """The rows with more cells than the header, whose cells may stand under the wrong headings."""
        body = self.below(header)
        headed = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
        # Some programs end every line but the header with a separator.
        terminated = len(body) > 1 and all(row.written > header.written for row in body)
        return [
            row
            for row in body
            if row.written > header.written + terminated or "".join(row.cells[headed:]).strip()
        ]


def check_size(name: str, rows: int, cells: int) -> None:
    for count, limit, unit in (rows, MAX_ROWS, "rows"), (cells, MAX_CELLS, "cells"):
        if count > limit:
            raise AutograderError(
                f"{name} spans more than {limit:,} {unit}, which is the limit. "
                "Split it, or delete stray cells far below or beside the table."
            )


def build_rows(name: str, records: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Rows from numbered records: the empty ones dropped, the others unguarded and padded."""
    kept = []
    width = 0
    for count, (number, cells) in enumerate(records, 1):
        if len(cells) > MAX_COLUMNS:
            raise AutograderError(
                f"{name}, row {number} has more than {MAX_COLUMNS:,} columns, which is the limit. "
                "Put each row on a line of its own."
            )
        if "".join(cells).strip():
            kept.append((number, cells))
            width = max(width, len(cells))
        check_size(name, count, len(kept) * width)
    return [
        Row(number, (*map(unguard, cells), *[""] * (width - len(cells))), len(cells))
        for number, cells in kept
    ]
