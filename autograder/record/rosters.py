"""Each roster file as it was imported. An LMS's upload is modelled on its last export."""

from collections.abc import Sequence

from autograder.record.database import Record, now, to_json


def add(record: Record, name: str, layout: str, header: Sequence[str], content: bytes) -> None:
    """A file that repeats the last one is not kept twice."""
    if record.rows("SELECT content FROM rosters ORDER BY key DESC LIMIT 1") != [(content,)]:
        record.insert("rosters", at=now(), name=name, layout=layout, header=to_json(header), content=content)


def newest(record: Record, layout: str) -> tuple[str, bytes] | None:
    """The name and content of the last file in this layout."""
    sql = "SELECT name, content FROM rosters WHERE layout = ? ORDER BY key DESC LIMIT 1"
    return next(iter(record.rows(sql, layout)), None)


def class_has_work(record: Record) -> bool:
    """Whether any assessment has answers, or decisions such as marks by hand."""
    return bool(record.rows("SELECT 1 FROM submissions UNION ALL SELECT 1 FROM decisions LIMIT 1"))


def count(record: Record) -> int:
    return record.value("SELECT count(*) FROM rosters", default=0)
