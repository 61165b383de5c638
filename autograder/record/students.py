"""The class. A student has a permanent key; ids, logins and emails are aliases."""

from dataclasses import dataclass, field
from enum import StrEnum

from autograder.record.database import Record


class Standing(StrEnum):
    ENROLLED = "enrolled"
    SUSPENDED = "suspended"
    LEFT = "left"


@dataclass(eq=False)
class Student:
    key: int
    id: str
    file_name: str
    name: str
    sort_name: str
    section: str
    standing: str
    position: int
    merged_into: int | None = None
    aliases: list[tuple[str, str]] = field(default_factory=list)
    """Each identifier ever imported, with its kind, oldest first."""

    def identifier(self, kind: str) -> str:
        """The newest id, lms_id, login or email, or nothing."""
        return dict(self.aliases).get(kind, "")

    @property
    def email(self) -> str:
        return self.identifier("email")

    def __repr__(self) -> str:
        return f"<Student {self}>"

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def load(record: Record) -> dict[int, Student]:
    """Every record, in roster order, those who left and those merged into another included."""
    students = {row[0]: Student(*row) for row in record.rows("SELECT * FROM students ORDER BY position, key")}
    for key, kind, value in record.rows("SELECT student, kind, value FROM aliases ORDER BY key"):
        students[key].aliases.append((kind, value))
    return students


def records_of(record: Record, key: int) -> list[Student]:
    """One person's records, without their aliases: first the one that the others were merged into."""
    family = """
        WITH RECURSIVE family (key) AS (
            SELECT ? UNION SELECT merged_into FROM students JOIN family USING (key)
            UNION SELECT students.key FROM students JOIN family ON merged_into = family.key
        ) SELECT students.* FROM family JOIN students USING (key) ORDER BY merged_into IS NOT NULL, key"""
    return [Student(*row) for row in record.rows(family, key)]


def person(record: Record, key: int) -> Student:
    """The record that stands for this one after any merges, without its aliases."""
    return records_of(record, key)[0]


def merges(record: Record) -> int:
    return record.value("SELECT count(*) FROM students WHERE merged_into IS NOT NULL", default=0)


def save(record: Record, student: Student) -> None:
    *columns, aliases = vars(student).values()
    record.rows(
        "INSERT INTO students VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET name = ?4, "
        "sort_name = ?5, section = ?6, standing = ?7, position = ?8, merged_into = ?9",
        *columns,
    )
    newest = "INSERT OR REPLACE INTO aliases (student, kind, value) VALUES (?, ?, ?)"
    record.many(newest, [(student.key, *alias) for alias in aliases])
