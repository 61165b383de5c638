"""A record that release 0.2.0 stored, with every sort of decision and case, opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder import Course
from autograder.record import migration

STORED = Path(__file__).parent / "data/format-1-cases"


@pytest.fixture
def old(folder):
    shutil.copytree(STORED, folder.path, dirs_exist_ok=True)
    return folder


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_marks_and_cases_are_as_recorded_and_stay_so_when_marked_again(old):
    def summary(cases):
        return sorted(
            [case[name] for name in ("kind", "item", "text", "students", "submissions")] for case in cases
        )

    def columns(name):
        return [
            [row[c] for c in ("student", "item", "verdict", "points", "marked_by")] for row in old.rows(name)
        ]

    for command in "results", "grade":
        old.run(command, "quiz.toml")
        assert old.rows("private/quiz/grades.csv") == old.rows("expected-grades.csv")
        assert columns("private/quiz/marks.csv") == columns("expected-marks.csv")
        assert summary(old.cases()) == summary(json.loads((old / "expected-cases.json").read_text()))


def test_an_open_case_can_be_settled_and_a_dismissal_undone_at_once(old):
    [dispute] = (case for case in old.cases() if case["kind"] == "dispute")
    old.run("settle", "quiz.toml", dispute["id"], "--reject", "--reason", "No")
    before = [case["kind"] for case in old.cases()]
    old.run("undo", "quiz.toml", 1, 3)
    assert "dispute" not in before
    assert sorted(case["kind"] for case in old.cases()) == sorted([*before, "points", "unmatched"])


def test_marks_that_were_up_to_date_still_are(old):
    assert "older than" not in old.run("gradebook", "quiz.toml", "--to", "xlsx", "--force").stderr


def test_links_and_printed_pages_stay(old):
    old.run("links")
    assert old.rows("private/links.csv") == old.rows("expected-links.csv")
    assert (old / "private/instructor-link.txt").read_text() == (
        old / "expected-instructor-link.txt"
    ).read_text()
    printed = query(STORED / "course.db", "SELECT code, assessment, layout FROM pages ORDER BY code")
    assert printed
    assert query(old / "course.db", "SELECT code, assessment, layout FROM pages ORDER BY code") == printed


def test_it_keeps_a_private_copy_and_ends_with_the_tables_of_a_new_record(old):
    Course(old.path).close()
    old.run("init", "new")
    backup, tables = (
        old / "course.db.format-1",
        "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name",
    )
    assert (dump(backup), backup.stat().st_mode & 0o077) == (dump(STORED / "course.db"), 0)
    assert query(old / "course.db", tables) == query(old / "new/course.db", tables)
    assert query(old / "course.db", "PRAGMA foreign_key_check") == []


def test_an_interrupted_migration_changes_nothing(old, monkeypatch):
    def interrupt(record):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(migration, "_last_runs", interrupt)
        Course(old.path)
    assert dump(old / "course.db") == dump(STORED / "course.db")
    old.run("results", "quiz.toml")
