"""What was handed in: each file as it came, the submissions read from it, and whose they are."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from autograder.record import changes
from autograder.record.database import Record, now, slots, to_json
from autograder.submissions import Submission


class Import(NamedTuple):
    key: int
    at: str
    name: str
    digest: str
    origin: str
    """The file's path. A later import from there is the same file, edited."""
    headings: list[str]
    """Those under which anyone in it has an answer."""
    revises: list[int]
    """The earlier score sheets of which it seems to be a later copy."""


class Received(NamedTuple):
    """`source` is the import's key, or None for the server."""

    key: int
    source: int | None
    newest_sheet: int
    submission: Submission


class Sender(NamedTuple):
    """Whose a submission is by its own account, and what other imports say of it. No decision changes that."""

    student: int | None
    fault: str = ""
    """Why it is nobody's."""
    counts: bool = True
    """False if its import was voided, or if it repeats a row of an earlier download."""
    first_sheet: int | None = None
    """If an earlier import held it too, the newest sheet at that time."""
    worksheet: int | None = None
    """The row of Moodle's worksheet that says when it was handed in."""


_IMPORTS = f"SELECT {', '.join(Import._fields)} FROM imports"
_SUBMISSIONS = "SELECT key, import, newest_sheet, data FROM submissions"
_SENT = (
    f"SELECT key, import, newest_sheet, data, {', '.join(Sender._fields)} "
    "FROM senders JOIN submissions ON key = submission"
)


def imports(record: Record, assessment: int | None) -> list[Import]:
    return [_import(*row) for row in record.rows(f"{_IMPORTS} WHERE assessment = ? ORDER BY key", assessment)]


def find_import(record: Record, key: int) -> Import:
    return _import(*record.rows(f"{_IMPORTS} WHERE key = ?", key)[0])


def submissions(record: Record, assessment: int | None) -> list[Received]:
    return [
        _received(*row)
        for row in record.rows(f"{_SUBMISSIONS} WHERE assessment = ? ORDER BY key", assessment)
    ]


def to_identify(record: Record, assessment: int | None) -> list[Received]:
    """All but those of which the server noted the sender as it took them."""
    known = "import IS NULL AND key IN (SELECT submission FROM senders)"
    rows = record.rows(f"{_SUBMISSIONS} WHERE assessment = ? AND NOT ({known}) ORDER BY key", assessment)
    return [_received(*row) for row in rows]


def of_import(record: Record, source: int) -> list[Submission]:
    rows = record.rows("SELECT data FROM submissions WHERE import = ? ORDER BY key", source)
    return [Submission(**json.loads(data)) for (data,) in rows]


def count_in(record: Record, source: int) -> int:
    return record.value("SELECT count(*) FROM submissions WHERE import = ?", source, default=0)


def submission(record: Record, key: int) -> Submission:
    return Submission(**json.loads(record.rows("SELECT data FROM submissions WHERE key = ?", key)[0][0]))


def find_submission(record: Record, assessment: int | None, key: int) -> Submission | None:
    rows = record.rows(f"{_SUBMISSIONS} WHERE assessment = ? AND key = ?", assessment, min(key, 2**62))
    return _received(*rows[0]).submission if rows else None


def sent_by(record: Record, assessment: int | None, student: int | None) -> list[tuple[Received, Sender]]:
    """With None, those that are nobody's."""
    return _sent(record, "senders.assessment = ? AND student IS ?", assessment, student)


def with_senders(record: Record, keys: Sequence[int]) -> list[tuple[Received, Sender]]:
    return _sent(record, f"submission IN ({slots(keys)})", *keys) if keys else []


def senders(record: Record, assessment: int | None) -> dict[int, Sender]:
    sql = f"SELECT submission, {', '.join(Sender._fields)} FROM senders WHERE assessment = ?"
    return {key: Sender(*sender) for key, *sender in record.rows(sql, assessment)}


def set_senders(record: Record, assessment: int, new: Mapping[int, Sender]) -> None:
    sql = f"INSERT OR REPLACE INTO senders VALUES (?, ?, {slots(Sender._fields)})"
    record.many(sql, [(key, assessment, *sender) for key, sender in new.items()])
    changes.touch(record, assessment, {each.student for each in new.values() if each.student is not None})


def any_submissions(record: Record, assessment: int | None) -> bool:
    return bool(record.rows("SELECT 1 FROM submissions WHERE assessment = ? LIMIT 1", assessment))


def newest_submission(record: Record) -> int:
    return record.value("SELECT max(key) FROM submissions", default=0)


def newest_sheet(record: Record) -> int:
    return record.value("SELECT max(key) FROM sheets", default=0)


def add_import(
    record: Record,
    assessment: int,
    found: Sequence[Submission],
    *,
    name: str,
    origin: str,
    digest: str,
    content: bytes,
    revises: Sequence[int] = (),
) -> int:
    headings = to_json(headings_of(found))
    columns = {"name": name, "origin": origin, "digest": digest, "content": content, "headings": headings}
    key = record.insert("imports", assessment=assessment, at=now(), revises=to_json(revises), **columns)
    newest = newest_sheet(record)
    sql = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?)"
    record.many(sql, [(assessment, key, newest, _as_json(each)) for each in found])
    changes.touch_everyone(record, assessment)
    return key


def add_online(record: Record, assessment: int, student: int, new: Submission) -> int:
    """What a student who is signed in has sent to the server."""
    columns = {"assessment": assessment, "newest_sheet": newest_sheet(record), "data": _as_json(new)}
    set_senders(record, assessment, {(key := record.insert("submissions", **columns)): Sender(student)})
    return key


def headings_of(found: Iterable[Submission]) -> list[str]:
    return list(dict.fromkeys(heading for each in found for heading in each.answers))


def _as_json(submission: Submission) -> str:
    return to_json({name: value for name, value in vars(submission).items() if value})


def _import(key: int, at: str, name: str, digest: str, origin: str, headings: str, revises: str) -> Import:
    return Import(key, at, name, digest, origin, json.loads(headings), json.loads(revises))


def _received(key: int, source: int | None, newest_sheet: int, data: str) -> Received:
    return Received(key, source, newest_sheet, Submission(**json.loads(data)))


def _sent(record: Record, condition: str, *values: Any) -> list[tuple[Received, Sender]]:
    return [
        (_received(*row[:4]), Sender(*row[4:])) for row in record.rows(f"{_SENT} WHERE {condition}", *values)
    ]
