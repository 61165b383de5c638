"""The SQLite file that holds a course's record."""

import hmac
import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from autograder import files
from autograder.errors import AutograderError
from autograder.record.schema import APPLICATION_ID, FORMAT, SCHEMA

Value = TypeVar("Value")

_WAIT_SECONDS = 60
_COMPACT = json.JSONEncoder(separators=(",", ":"))
_FIXES = {
    "SQLITE_FULL": "The disk is full. Free some space and run the command again; nothing on record is lost.",
    "SQLITE_IOERR": "The disk may be full. Free some space and run the command again.",
    "SQLITE_BUSY": "Another program has held it for a minute. Close that and run the command again.",
    "SQLITE_READONLY": "Make the file and its folder writable.",
    "SQLITE_CANTOPEN": "Check that the file and its folder can be read and written.",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def to_json(data: object) -> str:
    return _COMPACT.encode(data)


def slots(values: Sequence[object]) -> str:
    """A placeholder for each value."""
    return ", ".join("?" * len(values))


class Record:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise AutograderError(
                f"{path} is missing. It holds the class and all that was issued, so restore it from a backup. "
                "To start again with an empty class, run `autograder init`."
            )
        self.path = path
        with self._faults():
            self.connection = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path) -> None:
        with files.replacing(path) as scratch, closing(sqlite3.connect(scratch)) as connection:
            scratch.chmod(0o600)
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            connection.executescript(f"BEGIN; {marks} {SCHEMA}")
            connection.execute("INSERT INTO course VALUES (?)", [secrets.token_bytes(32)])
            connection.commit()

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._faults():
            return self.connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object, default: Value) -> Value:
        """The first row's first column, or the default where there is no row or it is NULL."""
        rows = self.rows(sql, *values)
        found: Value = rows[0][0] if rows and rows[0][0] is not None else default
        return found

    def insert(self, table: str, **columns: object) -> int:
        """The new row's key. Table and column names are the code's own, never a user's."""
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({slots(list(columns))})"
        with self._faults():
            return self.connection.execute(sql, list(columns.values())).lastrowid or 0

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._faults():
            self.connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes are stored, or none. An inner block joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            self.rows("COMMIT")
        finally:
            self.connection.rollback()

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """The block sees its own changes, and none of them is stored."""
        with self.transaction():
            self.rows("SAVEPOINT rehearsal")
            try:
                yield
            finally:
                self.rows("ROLLBACK TO rehearsal")

    def scratch_copy(self) -> "Record":
        """A record with the same contents that nobody else sees, and that is gone once it is closed."""
        scratch = copy(self)
        scratch.connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        with self._faults():
            self.connection.backup(scratch.connection)
        return scratch

    def back_up(self, path: Path) -> None:
        """Write a consistent copy, even while others write."""
        with files.replacing(path) as scratch, closing(sqlite3.connect(scratch)) as target, self._faults():
            scratch.chmod(0o600)
            self.connection.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")

    def begin_log(self) -> None:
        """Keep a write-ahead log, so that no reader blocks a save. Call `fold_log` now and then."""
        self.rows("PRAGMA journal_mode = WAL")

    def fold_log(self) -> None:
        """Move the log into the file, while nobody can write.

        Up to SQLite 3.51.2, a write at the instant of a checkpoint can corrupt the file (the WAL-reset bug).
        """
        with closing(Record(self.path)) as other, self.transaction():
            other.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def end_log(self) -> None:
        """If a command still has the record open, it folds the log into the file as it ends."""
        with suppress(AutograderError):
            self.rows("PRAGMA busy_timeout = 500")
            self.rows("PRAGMA journal_mode = DELETE")

    def keyed_hash(self, *parts: object) -> bytes:
        """Repeatable within this course, and unguessable without its secret."""
        return hmac.digest(self._secret, to_json(parts).encode(), "sha256")

    @cached_property
    def _secret(self) -> bytes:
        return bytes(self.rows("SELECT secret FROM course")[0][0])

    def _open(self) -> None:
        [[application]], [[version]] = self.rows("PRAGMA application_id"), self.rows("PRAGMA user_version")
        if application != APPLICATION_ID:
            raise AutograderError(f"{self.path} is not a course record. Restore it from a backup.")
        if version > FORMAT:
            raise AutograderError(
                f"{self.path} has format version {version}, from a newer autograder. This one reads versions "
                f"up to {FORMAT}, and has left it as it is. Upgrade autograder."
            )
        # On macOS, only fullfsync puts a save on the disk. Checkpoints are left to `fold_log`.
        for setting in "synchronous = FULL", "fullfsync = ON", "wal_autocheckpoint = 0":
            self.rows(f"PRAGMA {setting}")
        if version < FORMAT:
            self._migrate(version)
        self.rows("PRAGMA foreign_keys = ON")

    def _migrate(self, version: int) -> None:
        from autograder.record.migration import migrate

        with self.transaction():
            if self.rows("PRAGMA user_version") == [(version,)]:  # Unless another command came first.
                reader = copy(self)
                with closing(sqlite3.connect(self.path)) as reader.connection:
                    reader.back_up(self.path.with_name(f"{self.path.name}.format-{version}"))
                migrate(self)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            sort = "_".join(error.sqlite_errorname.split("_")[:2])
            fix = _FIXES.get(sort, "It seems to be damaged. Restore it from a backup.")
            raise AutograderError(f"{self.path}: {error}. {fix}") from error
        except UnicodeEncodeError as error:
            raise AutograderError(f"{error.object[:80]!a} is not valid text. Retype or rename it.") from error
