"""Telling students from the other rows of a roster: staff, test accounts, points, totals and footers."""

import re
from collections.abc import Sequence

from autograder.tables import vocabulary
from autograder.tables.headings import fold, terms, words
from autograder.tables.identity import Identity, IdentityColumns
from autograder.tables.table import Row

_STAFF = set(terms(vocabulary.STAFF))
_NOTE_WORDS = set(terms(vocabulary.NOTE_WORDS))
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T.*)?|\d\d?[./]\d\d?[./]\d{4}")
_LONGEST_NAME_IN_WORDS = 7
_NOTE = "a row of points, a total or a note"


class RowSorter:
    """Sorts the rows under one header. Whatever might be a student counts as one."""

    def __init__(self, header: Row, columns: IdentityColumns, body: Sequence[Row]) -> None:
        self._header = header
        self._columns = columns
        self.identities = [columns.read(row) for row in body]
        # What identifiers usually look like here tells them from a footer's words in the same column.
        self._single_words = set()
        self._with_digits = set()
        for kind in columns.kinds:
            values = [who.identifiers[kind] for who in self.identities if kind in who.identifiers]
            if 2 * sum(map(_is_prose, values)) <= len(values):
                self._single_words.add(kind)
            if kind != "login" and 2 * sum(map(_has_digit, values)) >= len(values):
                self._with_digits.add(kind)
        identified = [who.row for who in self.identities if who.name and self.is_identified(who)]
        self._first = min(identified, default=0)
        self._last = max(identified, default=0)

    def is_identified(self, who: Identity) -> bool:
        return any(self._is_identifier(kind, value, who) for kind, value in who.identifiers.items())

    def resembles_student(self, who: Identity) -> bool:
        """Whether a row outside the table has a name, and only identifiers of the usual form."""
        usual = [self._is_identifier(kind, value, who) for kind, value in who.identifiers.items()]
        lengths = {len(student.label) for student in self.identities}
        has_form = (
            len(usual) > 1
            or "email" in who.identifiers
            or (who.label.isdigit() and len(who.label) in lengths)
        )
        return _is_name(who.name) and all(usual) and has_form

    def reason_to_skip(self, row: Row, who: Identity) -> str | None:
        if all(fold(row.cells[index]) == fold(self._header.cells[index]) for index in self._columns.used):
            return "the header again"
        role = self._columns.text(row, "role")
        if role and set(map(fold, re.split("[,;]", role))) <= _STAFF:
            return f"staff ({role})"
        login = who.identifiers.get("login", "")
        is_canvas_test = "lms_id" in who.identifiers and "id" not in who.identifiers
        if login.endswith("_previewuser") or (is_canvas_test and _CANVAS_TEST_LOGIN.fullmatch(login)):
            return "a test student"
        return _NOTE if self._is_note(row, who) else None

    def _is_identifier(self, kind: str, value: str, who: Identity) -> bool:
        if not fold(value) or (kind in self._single_words and _is_prose(value)):
            return False
        if kind == "email":
            return "@" in value
        if _is_name(who.name):
            return True
        return not _DATE.fullmatch(value) and (_has_digit(value) or kind not in self._with_digits)

    def _is_note(self, row: Row, who: Identity) -> bool:
        said = [word for word in words(" ".join([who.name, *who.identifiers.values()])) if not word.isdigit()]
        only_note_words = bool(said) and set(said) <= _NOTE_WORDS
        if self.is_identified(who):
            # "Total, 8" ends a roster, but a student may be called Page.
            counts = [value for value in who.identifiers.values() if value.isdigit()]
            is_count = all(int(count[:9]) <= len(self.identities) for count in counts)
            return only_note_words and is_count and who.row >= self._last and "login" not in who.identifiers
        if (
            only_note_words
            or not _is_name(who.name)
            or any(value.endswith(":") for value in who.identifiers.values())
        ):
            return True
        # In any language, the rows of dates and points above the students fill one identifying cell.
        roles = self._columns.indexes
        is_lone = sum(bool(row.cells[index].strip()) for index in self._columns.used) == 1
        would_fill_more = "last_name" in roles or (
            "lms_id" in roles and "," not in self._columns.text(row, "name")
        )
        return is_lone and would_fill_more and not self._first <= who.row <= self._last


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_prose(text: str) -> bool:
    return text.endswith(":") or (" " in text and bool(re.search(r"[^\W\d_]{4}", text)))


def _is_name(text: str) -> bool:
    return bool(fold(text)) and len(text.split()) <= _LONGEST_NAME_IN_WORDS and not re.search(r"[\d:]", text)
