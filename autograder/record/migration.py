"""Brings a record of format 1 up to today's format."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from typing import Any

from autograder.record import cases, changes, current, received, results
from autograder.record.cases import CaseKind, Finding
from autograder.record.changes import Basis
from autograder.record.database import Record, to_json
from autograder.record.items import Item
from autograder.record.schema import FORMAT, SCHEMA

# The others are copied as they are, as far as their columns still exist.
_CONVERTED = "imports", "decisions", "grades", "revocations"


def migrate(record: Record) -> None:
    """Build today's tables beside the old ones, and move everything across. The caller holds a transaction."""
    tables = _set_aside(record)
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(SCHEMA)
        for (statement,) in model.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL"):
            record.rows(statement)
    for table in tables:
        if table not in _CONVERTED:
            shared = ", ".join(_columns(record, table) & _columns(record, f"old_{table}"))
            record.rows(f"INSERT INTO {table} ({shared}) SELECT {shared} FROM old_{table}")
    for convert in _links, _imports, _decisions, _grades, _current, _last_runs:
        convert(record)
    for table in tables:
        record.rows(f"DROP TABLE old_{table}")
    record.rows(f"PRAGMA user_version = {FORMAT}")


def _set_aside(record: Record) -> list[str]:
    found = record.rows(
        "SELECT type, name FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%'"
    )
    for sort, name in found:
        if sort != "table":
            record.rows(f"DROP {sort} {name}")
    tables = [name for sort, name in found if sort == "table"]
    for table in tables:
        record.rows(f"ALTER TABLE {table} RENAME TO old_{table}")
    return tables


def _columns(record: Record, table: str) -> set[str]:
    return {name for (name,) in record.rows("SELECT name FROM pragma_table_info(?)", table)}


def _links(record: Record) -> None:
    """The instructor's link was derived like that of a student with the key 0."""
    record.rows("INSERT INTO revocations SELECT * FROM old_revocations WHERE student IS NOT NULL")
    [[revoked]] = record.rows("SELECT count(*) FROM old_revocations WHERE student IS NULL")
    token = f"0-{record.keyed_hash('link', 0, revoked)[:20].hex()}"
    record.insert("staff", name="Instructor", role="instructor", token=token)


def _imports(record: Record) -> None:
    for (key,) in record.rows("SELECT key FROM old_imports"):
        record.rows(
            "INSERT INTO imports (key, assessment, at, name, digest, content, origin, headings, revises) "
            "SELECT key, assessment, at, name, digest, content, name, ?, '[]' FROM old_imports WHERE key = ?",
            to_json(received.headings_of(received.of_import(record, key))),
            key,
        )


def _decisions(record: Record) -> None:
    sql = "SELECT key, assessment, at, kind, student, item, data, reason, author FROM old_decisions"
    for key, assessment, at, kind, student, item, text, reason, author in record.rows(sql):
        data = json.loads(text)
        if kind in ("mark", "read"):
            holder, generation = data.pop("variant")
            data |= {
                "variant": [holder, Item(item).problem, generation],
                "answers": {item: data.pop("answer")},
            }
            data |= {"text": data.pop("reading")} if kind == "read" else {}
        elif kind in ("extend", "dispute"):
            data = {name: value for name, value in data.items() if value != ""}
        elif kind == "ignore" and data["submissions"]:
            kind, data = "discard", {"submissions": data["submissions"]}
        elif kind == "ignore":
            _, case, item, about, _, [student], submissions = _old_case(record, assessment, data["case"])
            kind, data = "dismiss", {"case": case, "text": about, "submissions": submissions}
        columns = {"kind": kind, "student": student, "item": item, "reason": reason, "author": author}
        undoes = data["decision"] if kind == "undo" else None
        record.insert(
            "decisions", key=key, assessment=assessment, at=at, data=to_json(data), undoes=undoes, **columns
        )


def _old_case(record: Record, assessment: int, id: str) -> list[Any]:
    """Only a case in some run's queue could be dismissed."""
    sql = "SELECT queue FROM old_runs WHERE assessment = ? AND instr(queue, ?)"
    found: list[Any] = next(
        case for (queue,) in record.rows(sql, assessment, id) for case in json.loads(queue) if case[0] == id
    )
    return found


def _grades(record: Record) -> None:
    def converted(data: str) -> bytes:
        *head, bases, moves = json.loads(data)
        return results.packed([*head, {problem: both.split() for problem, both in bases.items()}, moves])

    for (run,) in record.rows("SELECT key FROM runs"):
        rows = record.rows("SELECT student, data FROM old_grades WHERE run = ?", run)
        record.many(
            "INSERT INTO grades VALUES (?, ?, ?)", [(run, student, converted(data)) for student, data in rows]
        )


def _current(record: Record) -> None:
    for assessment, run in record.rows("SELECT assessment, max(key) FROM runs GROUP BY 1"):
        current.replace(record, assessment, run, results.latest(record, assessment).values())


def _last_runs(record: Record) -> None:
    """A run held the whole queue, and counted what it rested on."""
    for assessment, _, queue, text in record.rows(
        "SELECT assessment, max(key), queue, basis FROM old_runs GROUP BY 1"
    ):
        cases.add(record, assessment, _findings(json.loads(queue)))
        then = json.loads(text)
        changes.set_basis(record, assessment, Basis(0, then["merged students"], then.get("settings", "")))
        figures = record.rows(
            "SELECT (SELECT count(*) FROM submissions WHERE assessment = ?1), "
            "(SELECT count(*) FROM decisions WHERE assessment = ?1 AND kind NOT IN ('accept', 'release')), "
            "(SELECT count(*) - count(DISTINCT holder) FROM sheets WHERE assessment = ?1)",
            assessment,
        )
        if figures != [(then["submissions"], then["decisions"], then["sheets"])]:
            changes.touch_everyone(record, assessment)


def _findings(queue: list[Any]) -> Iterator[Finding]:
    for _, kind, item, text, reason, students, submissions in queue:
        # A dispute's number stood only in its reason: "Dispute 12, recorded after its deadline."
        dispute = int(reason.split()[1].rstrip(".,")) if kind == "dispute" else None
        for student, submission in zip_longest(students, submissions):
            owner = student or next(iter(students), None)
            yield Finding(CaseKind(kind), reason, Item(item), text, owner, submission, dispute)
