"""A roster's students, the rows that were skipped, and the faults that stop its import."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from autograder.errors import AutograderError
from autograder.rosters.columns import likeliest_header, roster_columns
from autograder.rosters.rows import RowSorter
from autograder.tables.headings import find_layout, fold
from autograder.tables.identity import Identity, IdentityColumns
from autograder.tables.reading import read_tables
from autograder.tables.table import Row, Table

MAX_ROSTER_ROWS = 50_000
_FAULTS_SHOWN = 10
_SEPARATOR = re.compile(r"[,;\t|]")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+E\+?|E\+)\d+", re.IGNORECASE)


class Skipped(NamedTuple):
    row: int
    reason: str
    """Why, with the start of the row's text, so that the instructor can see that nobody was left out."""


@dataclass(frozen=True)
class Roster:
    students: list[Identity]
    skipped: list[Skipped]
    layout: str
    header: tuple[str, ...]


def read_roster(name: str, data: bytes, columns: Mapping[str, str] = MappingProxyType({})) -> Roster:
    """The students in file order. `columns` gives the heading for each role that is not recognised.

    Of a workbook, the sheet most like a roster is read, and with it those that have the same headings.
    """
    hidden: list[str] = []
    sheets = [(*likeliest_header(table, columns), table) for table in read_tables(name, data, hidden.append)]
    if not sheets:
        raise AutograderError(
            f"{name} is empty. A roster needs a header such as id,name,email, then the students."
        )
    _, main_header, _ = max(sheets, key=lambda sheet: (sheet[0][:2], len(sheet[2].rows)))
    students: list[tuple[Table, Identity]] = []
    skipped = [Skipped(1, f"all of {name}, sheet {sheet!r}, which is hidden") for sheet in hidden]
    faults = []
    for _, header, table in sheets:
        if _headings(header) != _headings(main_header):
            skipped.append(Skipped(header.number, f"all of {table.name}, which has other headings"))
            continue
        for outcome in _read_rows(table, header, columns):
            if isinstance(outcome, Identity):
                students.append((table, outcome))
            elif isinstance(outcome, Skipped):
                skipped.append(outcome)
            else:
                faults.append(outcome)
    faults.extend(_duplicates(students))
    if faults:
        more = [f"… and {len(faults) - _FAULTS_SHOWN} more."] * (len(faults) > _FAULTS_SHOWN)
        raise AutograderError("\n".join(faults[:_FAULTS_SHOWN] + more))
    if not students:
        raise AutograderError(
            f"{name} has no students below its header in row {main_header.number}. Add a row for each."
        )
    return Roster(
        [who for _, who in students], skipped, find_layout(main_header.cells).name, main_header.cells
    )


def _headings(header: Row) -> set[str]:
    return {fold(cell) for cell in header.cells if cell}


def _read_rows(table: Table, header: Row, named: Mapping[str, str]) -> Iterator[Identity | Skipped | str]:
    """For each row a student, the reason why it is none, or a fault."""
    body = table.below(header)
    if len(body) > MAX_ROSTER_ROWS:
        raise AutograderError(
            f"{table.name} has more than {MAX_ROSTER_ROWS:,} rows, the limit for a roster. Split it."
        )
    columns = roster_columns(table, header, named)
    sorter = RowSorter(header, columns, body)
    # A note beside a worksheet's table moves no cells, unlike a surplus separator in a line of text.
    shifted = {row.number for row in table.overlong(header) if row.written > header.written}
    for row in table.rows:
        place = f"{table.name}, row {row.number}"
        if row.number <= header.number:
            # Sorting a sheet can move its header down among the students.
            if sorter.resembles_student(row):
                yield f"{place}: a student stands above the header in row {header.number}. Swap them."
            continue
        who, reason = sorter.read(row), sorter.reason_to_skip(row)
        if row.number in shifted and (not reason or any("@" in cell for cell in row.cells)):
            yield (
                f"{place}: there are more cells than headings. "
                'Put quotes around a cell that holds the separator, as in "Kim, Alex".'
            )
        elif _runs_on(row, columns):
            yield f"{place}: a cell runs on into the lines below and may hide students. Close its quote."
        elif reason:
            text = ", ".join(" ".join(cell.split()) for cell in row.cells if cell.strip())
            yield Skipped(row.number, f"{reason}: {text[:50]}{'…' * (len(text) > 50)}")
        elif fault := _identifier_fault(who):
            yield f"{place}: {fault}"
        else:
            yield who


def _runs_on(row: Row, columns: IdentityColumns) -> bool:
    """Whether two stray quotes have joined rows, leaving separators on two lines of a name or an id."""
    cells = (row.cells[index] for role, index in columns.indexes.items() if role != "section")
    return any(sum(bool(_SEPARATOR.search(line)) for line in cell.splitlines()) > 1 for cell in cells)


def _identifier_fault(who: Identity) -> str | None:
    if not who.identifiers:
        return f"{who.name!r} has no id, login or email. Fill one in, or delete the row if it is no student."
    for value in who.identifiers.values():
        if _ROUNDED_NUMBER.fullmatch(value):
            return (
                f"a spreadsheet has rounded the id to {value}, and its last digits are lost. Download the "
                "file again and import it unopened, or retype the ids in a column formatted as text."
            )
    return None


def _duplicates(students: list[tuple[Table, Identity]]) -> Iterator[str]:
    seen: dict[tuple[str, str], tuple[Table, Identity]] = {}
    for table, who in students:
        clashes = []
        for kind, value in (*who.identifiers.items(), ("label", who.label)):
            first_table, first = seen.setdefault((kind, value.casefold()), (table, who))
            if first is who:
                continue
            other = f"row {who.row}" if first_table is table else f"{table.name}, row {who.row}"
            clashes.append(
                f"{first_table.name}, row {first.row} and {other}: duplicate student. "
                f"{first.name or first.label!r} and {who.name or who.label!r} share the {kind} {value}. "
                "Delete one row, or correct it if they are two people."
            )
        yield from clashes[:1]
