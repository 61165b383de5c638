"""A roster's header and columns: recognised, or named by the instructor."""

from collections.abc import Mapping

from autograder.errors import AutograderError, Remedy, first_few, suggest
from autograder.tables.headings import candidates, find_layout, fold, recognise
from autograder.tables.identity import NAME_ROLES, IdentityColumns, header_score, settle_roles
from autograder.tables.table import HEADER_SEARCH_ROWS, Row, Table

ROLES = ("id", "lms_id", "login", "email", "name", "first_name", "last_name", "section")


def likeliest_header(table: Table, named: Mapping[str, str]) -> tuple[tuple[int, ...], Row]:
    """The row most like a roster's header, after a score by which worksheets can be compared."""

    def score(row: Row) -> tuple[int, ...]:
        return sum(_column(row, heading) is not None for heading in named.values()), *header_score(row)

    header = max(table.rows[:HEADER_SEARCH_ROWS], key=score)
    return score(header), header


def roster_columns(table: Table, header: Row, named: Mapping[str, str]) -> IdentityColumns:
    """The columns, which are sure to hold an identifier. An empty heading in `named` switches a role off."""
    chosen = _named_columns(table, header, named)
    replaced = set(named) | set(NAME_ROLES if "name" in named else ()) | ({"any"} if "id" in named else set())
    claims = {
        role: free
        for role, indexes in candidates(header.cells, find_layout(header.cells)).items()
        if role not in replaced and (free := [index for index in indexes if index not in chosen.values()])
    }
    body = table.below(header)
    for role, indexes in claims.items():
        claims[role] = [index for index in indexes if any(row.cells[index] for row in body)] or indexes
    if len({tuple(row.cells[index] for row in body) for index in claims.get("id", ())}) > 1:
        rivals = " and ".join(repr(header.cells[index]) for index in claims["id"])
        raise _unclear(table, header, f"the student's id could be in {rivals}", "id")
    roles = settle_roles(claims | {role: [index] for role, index in chosen.items()})
    if (index := roles.pop("any", None)) is not None:
        role = _role_by_content([row.cells[index].strip() for row in body])
        roles.setdefault("id" if role == "name" and roles.keys() & NAME_ROLES else role, index)
    columns = IdentityColumns(roles)
    if not columns.kinds:
        raise _unclear(table, header, "no heading is known as an id, login or email", "id")
    unknown = any(
        cell and not recognise(cell) for at, cell in enumerate(header.cells) if at not in columns.used
    )
    if unknown and not (roles.keys() & NAME_ROLES or "name" in named):
        unclear = _unclear(table, header, "no heading is known as a name", "name")
        raise AutograderError(f"{unclear} {Remedy.NO_NAME_COLUMN.advice()}")
    return columns


def _named_columns(table: Table, header: Row, named: Mapping[str, str]) -> dict[str, int]:
    chosen = {}
    for role, heading in named.items():
        if role not in ROLES:
            raise AutograderError(
                f"A column can't be named for {role!r}: there is no such role. {suggest(role, ROLES)}"
            )
        if (index := _column(header, heading)) is not None:
            chosen[role] = index
        elif heading:
            raise AutograderError(
                f"{table.name}, row {header.number}: no column is headed {heading!r}. "
                + suggest(heading, filter(None, header.cells))
            )
    return chosen


def _column(header: Row, heading: str) -> int | None:
    """The column with exactly this heading, or else with one spelled like it."""
    for spelling in str.strip, fold:
        headings = list(map(spelling, header.cells))
        if spelling(heading) and spelling(heading) in headings:
            return headings.index(spelling(heading))
    return None


def _role_by_content(cells: list[str]) -> str:
    """What a column headed "Student" holds."""
    filled = [cell for cell in cells if cell]
    if 2 * sum("@" in cell for cell in filled) > len(filled):
        return "email"
    names = sum(not any(map(str.isdigit, cell)) and not cell.islower() for cell in filled)
    return "name" if 2 * names > len(filled) else "id"


def _unclear(table: Table, header: Row, fault: str, role: str) -> AutograderError:
    listed = first_few([repr(cell[:40]) for cell in header.cells if cell], 20)
    return AutograderError(
        f"{table.name}, row {header.number}: {fault}. The columns found are {listed}. "
        + Remedy.NAME_ROSTER_COLUMN.advice(role=role, roles=", ".join(ROLES))
    )
