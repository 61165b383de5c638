"""What was printed, by the name in its pages' code, and the pictures of the pages that came back."""

import zlib
from collections.abc import Iterable, Mapping
from hashlib import sha256

from autograder.record.database import Record


def add(record: Record, assessment: int, layouts: Mapping[str, str]) -> None:
    """Bubble pages. A code is a hash of its layout, so one that is on record needs no second row."""
    rows = [(code, assessment, layout) for code, layout in layouts.items()]
    record.many("INSERT OR IGNORE INTO pages VALUES (?, ?, ?)", rows)


def find(record: Record, code: str) -> tuple[str, str] | None:
    """The name of a bubble page's assessment, and its layout."""
    sql = "SELECT name, layout FROM pages JOIN assessments ON assessment = assessments.key WHERE code = ?"
    return next(iter(record.rows(sql, code)), None)


def add_prints(record: Record, assessment: int, prints: Iterable[tuple[str, str, bytes]]) -> None:
    """Each is a code, the code of its issued sheet or nothing, and a PDF."""
    rows = (
        (code, assessment, sheet, zlib.compress(pdf, 1))
        for code, sheet, pdf in prints
        if not has(record, code)
    )
    record.many("INSERT OR IGNORE INTO prints VALUES (?, ?, ?, ?)", list(rows))


def has(record: Record, code: str) -> bool:
    return bool(record.rows("SELECT 1 FROM prints WHERE code = ?", code))


def find_print(record: Record, code: str) -> tuple[str, bytes] | None:
    """The name of its assessment, and the PDF."""
    sql = "SELECT name, pdf FROM prints JOIN assessments ON assessment = assessments.key WHERE code = ?"
    return next(((name, zlib.decompress(pdf)) for name, pdf in record.rows(sql, code)), None)


def sheet_of(record: Record, code: str) -> str:
    """The code of the issued sheet that a print shows, or nothing for an extra page."""
    return str(record.rows("SELECT sheet FROM prints WHERE code = ?", code)[0][0])


def any_pages(record: Record, assessment: int | None) -> bool:
    sql = (
        "SELECT 1 FROM pages WHERE assessment = ? UNION ALL SELECT 1 FROM prints WHERE assessment = ? LIMIT 1"
    )
    return bool(record.rows(sql, assessment, assessment))


def add_scan(record: Record, jpeg: bytes) -> str:
    """The digest under which a scanned page's picture is kept."""
    record.rows("INSERT OR IGNORE INTO scans VALUES (?, ?)", digest := sha256(jpeg).hexdigest(), jpeg)
    return digest


def scan(record: Record, digest: str) -> bytes:
    return bytes(record.rows("SELECT jpeg FROM scans WHERE digest = ?", digest)[0][0])


def any_scans(record: Record) -> bool:
    return bool(record.rows("SELECT 1 FROM scans LIMIT 1"))
