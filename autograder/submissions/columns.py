"""A table's header, and what its columns hold."""

import re
from dataclasses import dataclass

from autograder.errors import AutograderError
from autograder.submissions import vocabulary
from autograder.tables import IdentityColumns, Row, Table, identity_columns
from autograder.tables.headings import fold, recognise, terms
from autograder.tables.identity import KINDS, NAME_ROLES, header_score
from autograder.tables.table import HEADER_SEARCH_ROWS

_ROLES = {
    heading: (rank, role)
    for role, listing in vocabulary.HEADINGS.items()
    for rank, heading in enumerate(terms(listing))
}
_WORKSHEET = set(terms(vocabulary.WORKSHEET))
_REMARK = re.compile(r"\([^()]*\)\W*$")
_NUMBERED_COPY = re.compile(r"(?<=[^\W\d])[12]$")  # Microsoft Forms heads a second "Name" as "Name2".


@dataclass(frozen=True)
class Columns:
    header: Row
    identity: IdentityColumns
    typed_identity: IdentityColumns
    """A name and an email that a form asked for beside its own, which are blank when it is anonymous."""
    roles: dict[str, int]

    def cell(self, row: Row, role: str) -> str:
        return row.cells[self.roles[role]] if role in self.roles else ""

    def text(self, row: Row, role: str) -> str:
        return row.cells[self.roles[role]].strip() if role in self.roles else ""

    @property
    def names_items(self) -> bool:
        """Whether each row says which item it is about."""
        return not self.roles.keys().isdisjoint(("item", "label", "problem", "part"))

    @property
    def is_long(self) -> bool:
        return self.names_items and "answer" in self.roles

    @property
    def is_worksheet(self) -> bool:
        return _is_worksheet(self.header)


def role_of(heading: str) -> str | None:
    return _ranked_role(heading)[1]


def identity_role(heading: str) -> str | None:
    """Which identifier or part of a name the heading asks for, if any."""
    role, _ = recognise(heading) or recognise(_NUMBERED_COPY.sub("", heading)) or (None, 0)
    return role if role in (*KINDS, *NAME_ROLES) else None


def find_columns(table: Table, *, anonymous: bool = False) -> Columns:
    """With `anonymous`, a table of items and answers needs no column that says whose they are."""
    headers = [
        columns
        for row in table.rows[:HEADER_SEARCH_ROWS]
        if ((columns := _columns(row)).identity.kinds and header_score(row)[0])
        or columns.is_worksheet
        or (anonymous and columns.is_long)
    ]
    if not headers:
        found = [cell[:40] for cell in max(table.rows[:HEADER_SEARCH_ROWS], key=header_score).cells if cell]
        raise AutograderError(
            f"{table.name}: no column is headed as a student's id, login or email. "
            f"The likeliest headings are {', '.join(map(repr, found[:20]))}. "
            "Add a header row such as student,item,answer or student,1a,1b."
        )
    # A title is much narrower than the header. The first wins, since answers below it can look like headings.
    widest = max(_filled(columns.header) for columns in headers)
    return next(columns for columns in headers if 3 * _filled(columns.header) > 2 * widest)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_worksheet(header: Row) -> bool:
    return not _WORKSHEET.isdisjoint(map(fold, header.cells))


def _ranked_role(heading: str) -> tuple[int, str | None]:
    if meaning := _ROLES.get(fold(heading)):
        return meaning
    # "Version (A to D)" and "Time (UTC)" keep their roles, but "Question (2c)" is an answer's heading.
    meaning = _ROLES.get(fold(_REMARK.sub("", heading[:100])), (0, ""))
    return meaning if meaning[1] in ("version", "time") else (0, None)


def _columns(header: Row) -> Columns:
    cells = list(header.cells)
    roles: dict[str, int] = {}
    for _, index, role in sorted(
        (rank, index, role) for index, (rank, role) in enumerate(map(_ranked_role, cells)) if role
    ):
        roles.setdefault(role, index)
    if _is_worksheet(header):
        # In several languages, the heading of the participant's number is also that of a student's id.
        roles["participant"] = next(index for index, cell in enumerate(cells) if cell)
        cells[roles["participant"]] = ""
    identity = identity_columns(cells) or IdentityColumns({})
    typed = {
        kind: index
        for index, cell in enumerate(cells)
        if index not in identity.used and (kind := identity_role(cell) or "") in ("name", "email")
    }
    return Columns(header, identity, IdentityColumns(typed), roles)
