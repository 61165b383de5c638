"""Who a row is about."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.tables import vocabulary
from autograder.tables.headings import candidates, find_layout, fold, terms
from autograder.tables.table import HEADER_SEARCH_ROWS, Row, Table

KINDS = ("id", "any", "lms_id", "email", "login")
"""The kinds of identifier, in the order in which they are preferred as a label."""
NAME_ROLES = ("name", "first_name", "before_last_name", "last_name", "after_last_name")

_INACTIVE = {
    "status": terms(vocabulary.INACTIVE),
    "available": terms(vocabulary.NO),
    "suspended": terms(vocabulary.YES),
}
_SUFFIXES = terms(vocabulary.NAME_SUFFIXES)
_NO_IDENTIFIER = vocabulary.NO_IDENTIFIER.split(", ")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_FORMATTED_NUMBER = re.compile(r"([0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.00?)?")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")
_WRAPPED_ADDRESS = re.compile(r"(?:mailto:|[^<>]*<)([^\s<>]+?)>?")


@dataclass(frozen=True)
class Identity:
    name: str
    """Given name, then family name; empty if the row has none."""
    sort_name: str
    """Family name, a comma, then given name."""
    identifiers: dict[str, str]
    """The row's identifiers by kind (see `KINDS`), without the blank ones."""
    section: str = ""
    active: bool = True
    row: int = 0

    @property
    def label(self) -> str:
        """The institution's id, else the LMS's, else the email or login; empty if there is none."""
        return next((self.identifiers[kind] for kind in KINDS if kind in self.identifiers), "")


@dataclass(frozen=True)
class IdentityColumns:
    indexes: Mapping[str, int]
    """The column of each role."""

    @property
    def used(self) -> frozenset[int]:
        """The columns of identifiers, names and the section."""
        return frozenset(
            self.indexes[role] for role in (*KINDS, *NAME_ROLES, "section") if role in self.indexes
        )

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in KINDS if kind in self.indexes]

    def text(self, row: Row, role: str) -> str:
        """The role's cell in NFC, on one line and trimmed; empty if there is no such column."""
        if role not in self.indexes:
            return ""
        return " ".join(
            unicodedata.normalize("NFC", _INVISIBLE.sub("", row.cells[self.indexes[role]])).split()
        )

    def read(self, row: Row) -> Identity:
        identifiers = {
            kind: value for kind in self.kinds if (value := _identifier(kind, self.text(row, kind)))
        }
        if "@" in identifiers.get("login", ""):
            identifiers.setdefault("email", identifiers["login"])
        full, given, *family_parts = (self.text(row, role) for role in NAME_ROLES)
        family = _join(" ", *family_parts)
        if full and not (given and family):
            name, sort_name = _both_orders(full)
        else:
            name, sort_name = _join(" ", given, family), _join(", ", family, given)
        active = not any(fold(self.text(row, role)) in values for role, values in _INACTIVE.items())
        return Identity(name, sort_name, identifiers, self.text(row, "section"), active, row.number)


def identity_columns(header: Sequence[str]) -> IdentityColumns | None:
    """The columns that say who a row is about, or None if no heading is an identifier's."""
    columns = IdentityColumns(settle_roles(candidates(header, find_layout(header))))
    return columns if columns.kinds else None


def find_header(table: Table) -> tuple[Row, IdentityColumns] | None:
    """The header, which may stand below titles, and its identifying columns; None if there are none."""
    header = max(table.rows[:HEADER_SEARCH_ROWS], key=header_score)
    columns = identity_columns(header.cells)
    return (header, columns) if columns else None


def header_score(row: Row) -> tuple[int, int]:
    """How much a row is like a header: by its identifying headings, then by its number of cells."""
    columns = IdentityColumns(settle_roles(candidates(row.cells, find_layout(row.cells))))
    # A title such as "Name:, Dr Teague, Email:, mt@example.edu" has known headings too.
    has_address = any(_ADDRESS.fullmatch(cell.strip()) for cell in row.cells)
    return 0 if has_address else len(columns.used) + bool(columns.kinds), sum(map(bool, row.cells))


def settle_roles(claims: Mapping[str, Sequence[int]]) -> dict[str, int]:
    """One column for each role, with the headings whose meaning depends on their neighbours resolved."""
    indexes = {role: columns[0] for role, columns in claims.items()}
    if "any" in indexes and "id" in indexes and not indexes.keys() & NAME_ROLES:
        indexes["name"] = indexes.pop("any")
    # "Nom" beside "Prénom" is the family name, and "Nombre" beside "Apellidos" is the given name.
    missing = {"first_name", "last_name"} - indexes.keys()
    if "name" in indexes and len(missing) == 1:
        indexes[missing.pop()] = indexes.pop("name")
    return indexes


def _identifier(kind: str, text: str) -> str:
    # NA, as R writes a missing value, could be somebody's login.
    if text.casefold() in _NO_IDENTIFIER or (text == "NA" and kind != "login"):
        return ""
    text = text.lstrip("#'")  # Brightspace and people keep an id's leading zeros with these.
    if match := _FORMATTED_NUMBER.fullmatch(text) or ("@" in text and _WRAPPED_ADDRESS.fullmatch(text)):
        return match[1].replace(",", "")
    return text


def _both_orders(full: str) -> tuple[str, str]:
    """The name and the sort name, from "Given Family" or "Family, Given"."""
    first, *others = (part.strip() for part in full.split(","))
    suffixes = [part for part in others if fold(part) in _SUFFIXES]
    if given := _join(" ", *(part for part in others if part not in suffixes)):
        return _join(" ", given, first, *suffixes), _join(", ", first, given, *suffixes)
    given, _, family = first.rpartition(" ")
    return full.strip(", "), _join(", ", family, given, *suffixes)


def _join(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
