"""The layout of each bubble page that was printed, by the page's code."""

from collections.abc import Mapping

from autograder.record.database import Record


def add(record: Record, assessment: int, layouts: Mapping[str, str]) -> None:
    """A code is a hash of its layout, so one that is on record needs no second row."""
    rows = [(code, assessment, layout) for code, layout in layouts.items()]
    record.many("INSERT OR IGNORE INTO pages VALUES (?, ?, ?)", rows)


def find(record: Record, code: str) -> tuple[str, str] | None:
    """The name of the page's assessment, and its layout."""
    sql = "SELECT name, layout FROM pages JOIN assessments ON assessment = assessments.key WHERE code = ?"
    return next(iter(record.rows(sql, code)), None)


def any_pages(record: Record, assessment: int | None) -> bool:
    return bool(record.rows("SELECT 1 FROM pages WHERE assessment = ? LIMIT 1", assessment))
