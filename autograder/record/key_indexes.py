"""Each assessment's index of issued keys. It is worked out from the sheets, and kept so that a hand-in need not."""

from autograder.record.database import Record


def load(record: Record, assessment: int) -> tuple[int, bytes]:
    """The newest sheet that it covers, and its entries."""
    rows = record.rows("SELECT newest_sheet, entries FROM key_indexes WHERE assessment = ?", assessment)
    return next(iter(rows), (0, b""))


def save(record: Record, assessment: int, newest_sheet: int, entries: bytes) -> None:
    record.rows("INSERT OR REPLACE INTO key_indexes VALUES (?, ?, ?)", assessment, newest_sheet, entries)
