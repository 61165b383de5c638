"""What was handed in: each file as it came, and the submissions read from it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from autograder.record.database import Record, now, to_json
from autograder.submissions import Submission


class Import(NamedTuple):
    key: int
    at: str
    name: str
    digest: str


class Received(NamedTuple):
    """`source` is the import's key, or None for the server."""

    key: int
    source: int | None
    newest_sheet: int
    submission: Submission


def imports(record: Record, assessment: int | None) -> list[Import]:
    sql = "SELECT key, at, name, digest FROM imports WHERE assessment = ? ORDER BY key"
    return [Import(*row) for row in record.rows(sql, assessment)]


def submissions(record: Record, assessment: int | None) -> list[Received]:
    sql = "SELECT key, import, newest_sheet, data FROM submissions WHERE assessment = ? ORDER BY key"
    rows = record.rows(sql, assessment)
    return [Received(key, source, sheet, Submission(**json.loads(data))) for key, source, sheet, data in rows]


def submission(record: Record, key: int) -> Submission:
    return Submission(**json.loads(record.rows("SELECT data FROM submissions WHERE key = ?", key)[0][0]))


def times(record: Record, source: int) -> list[str]:
    """The time of each submission of an import, as it was read then."""
    rows = record.rows("SELECT data FROM submissions WHERE import = ? ORDER BY key", source)
    return [json.loads(data).get("time", "") for (data,) in rows]


def any_submissions(record: Record, assessment: int | None) -> bool:
    return bool(record.rows("SELECT 1 FROM submissions WHERE assessment = ? LIMIT 1", assessment))


def newest_submission(record: Record) -> int:
    return record.rows("SELECT max(key) FROM submissions")[0][0] or 0


def newest_sheet(record: Record) -> int:
    return record.rows("SELECT max(key) FROM sheets")[0][0] or 0


def add_import(record: Record, assessment: int, name: str, digest: str, content: bytes) -> int:
    return record.insert(
        "imports", assessment=assessment, at=now(), name=name, digest=digest, content=content
    )


def add_submissions(record: Record, assessment: int, source: int | None, new: Iterable[Submission]) -> None:
    newest = newest_sheet(record)
    filled = ({name: value for name, value in vars(submission).items() if value} for submission in new)
    sql = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?)"
    record.many(sql, [(assessment, source, newest, to_json(data)) for data in filled])
