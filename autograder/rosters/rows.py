"""Telling students from the other rows of a roster: staff, test accounts, points, totals and footers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from autograder.rosters import vocabulary
from autograder.tables.headings import fold, terms, words
from autograder.tables.identity import Identity, IdentityColumns
from autograder.tables.table import Row

_STAFF = set(terms(vocabulary.STAFF))
_NOTE_WORDS = set(terms(vocabulary.NOTE_WORDS))
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T.*)?|\d\d?[./]\d\d?[./]\d{4}")
_LONGEST_NAME_IN_WORDS = 7


class RowSorter:
    """Sorts the rows under one header. Whatever might be a student counts as one."""

    def __init__(self, header: Row, columns: IdentityColumns, body: Sequence[Row]) -> None:
        self._header = header
        self._columns = columns
        everyone = [columns.read(row) for row in body]
        # What identifiers usually look like here tells them from a footer's words in the same column.
        self._single_words = set()
        self._with_digits = set()
        for kind in columns.kinds:
            values = [who.identifiers[kind] for who in everyone if kind in who.identifiers]
            if 2 * sum(map(_is_prose, values)) <= len(values):
                self._single_words.add(kind)
            if kind != "login" and 2 * sum(map(_has_digit, values)) >= len(values):
                self._with_digits.add(kind)
        self._has_names = any(who.name for who in everyone)
        identified = [who for who in map(self._without_remarks, everyone) if who.identifiers]
        self._usual_length = median_high([len(who.label) for who in identified] or [0])
        self._student_rows = range(identified[0].row, identified[-1].row) if identified else range(0)

    def read(self, row: Row) -> Identity:
        """Who the row names, without remarks such as "not yet assigned" in place of an identifier."""
        return self._without_remarks(self._columns.read(row))

    def resembles_student(self, row: Row) -> bool:
        """Whether a row outside the table has a name and an identifier of the usual form."""
        who = self.read(row)
        is_usual = who.label.isdigit() and len(who.label) == self._usual_length
        has_all = len(who.identifiers) >= len(self._columns.kinds) and "email" in who.identifiers
        return _is_name(who.name) and (is_usual or has_all)

    def reason_to_skip(self, row: Row) -> str | None:
        if all(fold(row.cells[index]) == fold(self._header.cells[index]) for index in self._columns.used):
            return "the header again"
        role = self._columns.text(row, "role")
        if role and set(map(fold, re.split("[,;]", role))) <= _STAFF:
            return f"staff ({role})"
        who = self._columns.read(row)
        login = who.identifiers.get("login", "")
        only_in_lms = "lms_id" in who.identifiers and "id" not in who.identifiers
        if login.endswith("_previewuser") or (only_in_lms and _CANVAS_TEST_LOGIN.fullmatch(login)):
            return "a test student"
        return "not a student" if self._is_note(row, who) else None

    def _without_remarks(self, who: Identity) -> Identity:
        kept = {
            kind: value for kind, value in who.identifiers.items() if self._is_identifier(kind, value, who)
        }
        return replace(who, identifiers=kept)

    def _is_identifier(self, kind: str, value: str, who: Identity) -> bool:
        if not fold(value) or (kind in self._single_words and _is_prose(value)):
            return False
        if kind == "email":
            return "@" in value
        return bool(who.name) or not (self._has_names and self._is_odd(kind, value))

    def _is_odd(self, kind: str, value: str) -> bool:
        """Whether the value is a word or a date, in a column of numbers."""
        return kind in self._with_digits and (not _has_digit(value) or bool(_DATE.fullmatch(value)))

    def _is_note(self, row: Row, who: Identity) -> bool:
        values = who.identifiers.values()
        said = [word for word in words(" ".join([who.name, *values])) if not word[0].isdigit()]
        only_note_words = bool(said) and set(said) <= _NOTE_WORDS
        if identifiers := self._without_remarks(who).identifiers:
            # "Total, 8" is a footer, but a student may be called Page.
            return only_note_words and all(
                self._is_odd(kind, value) or (value.isdigit() and 2 * len(value) <= self._usual_length)
                for kind, value in identifiers.items()
            )
        if only_note_words or not _is_name(who.name) or any(value.endswith(":") for value in values):
            return True
        # In any language, a row of dates or points fills one identifying cell, where a student fills more.
        roles = self._columns.indexes
        is_lone = sum(bool(row.cells[index].strip()) for index in self._columns.used) == 1
        is_canvas_label = "lms_id" in roles and "," not in self._columns.text(row, "name")
        return is_lone and ("last_name" in roles or is_canvas_label) and who.row not in self._student_rows


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_prose(text: str) -> bool:
    return text.endswith(":") or (" " in text and bool(re.search(r"[^\W\d_]{4}", text)))


def _is_name(text: str) -> bool:
    return bool(fold(text)) and len(text.split()) <= _LONGEST_NAME_IN_WORDS and not re.search(r"[\d:]", text)
