"""Real processes are killed, starved of disk and run side by side."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pypdf import PdfReader

COMMAND = [sys.executable, "-c", "from autograder.cli import main; main()"]
# The process kills itself just before its nth write to the record, or its nth finished file.
KILLED = """
import os, pathlib, sqlite3, sys
left = int(sys.argv.pop(1))
def tick():
    global left
    left -= 1
    if left == 0:
        os._exit(9)
connect, replace = sqlite3.connect, pathlib.Path.replace
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: sql.startswith(("INSERT", "COMMIT")) and tick())
    return connection
sqlite3.connect = traced
pathlib.Path.replace = lambda self, target: tick() or replace(self, target)
from autograder.cli import main
main()
"""
ANSWERS = "student,1a\n007,0.4\n102,0.4\n"


def query(course, sql):
    with closing(sqlite3.connect(course / "course.db")) as database:
        return database.execute(sql).fetchall()


def killed(course, after, *arguments):
    return (
        subprocess.run([sys.executable, "-c", KILLED, str(after), *arguments], cwd=course.path).returncode
        == 9
    )


@pytest.mark.parametrize("after", [2, 4, 7, 10, 11])
def test_a_kill_during_an_import_loses_nothing_and_doubles_nothing(course, after):
    course.crabs()
    course.write("a.csv", ANSWERS)
    assert killed(course, after, "grade", "quiz.toml", "a.csv")
    assert query(course, "PRAGMA integrity_check") == [("ok",)]
    assert query(course, "SELECT count(*) FROM submissions") in ([(0,)], [(2,)])
    course.run("grade", "quiz.toml", "a.csv")
    assert query(course, "SELECT count(*) FROM submissions") == [(2,)]
    assert [row["points"] for row in course.grades().values()] == ["1", "1", "", ""]


@pytest.mark.parametrize("after", [3, 10, 14])
def test_a_kill_during_generate_leaves_only_whole_files_of_recorded_sheets(course, after):
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "knn"')
    assert killed(course, after, "generate", "quiz.toml")
    before = {path: path.read_bytes() for path in (course / "handouts").rglob("*") if path.is_file()}
    assert len(before) == (2 if after == 14 else 0)
    assert all(PdfReader(path).pages for path in before)
    course.run("generate", "quiz.toml")
    assert {path: path.read_bytes() for path in before} == before
    assert not list(course.path.rglob("*.partial/*"))


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="It needs a limit on file size.")
def test_a_full_disk_gets_a_message_and_loses_nothing(course):
    import resource

    course.crabs()
    course.run("grade", "quiz.toml", course.write("a.csv", ANSWERS))
    course.write("b.csv", "student,1a\n" + f"103,{'1' * 200}\n" * 500)
    size = (course / "course.db").stat().st_size
    result = subprocess.run(
        [*COMMAND, "grade", "quiz.toml", "b.csv"],
        cwd=course.path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert (result.returncode, "full" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
    course.run("grade", "quiz.toml")
    assert [row["points"] for row in course.grades().values()] == ["1", "1", "", ""]


def test_commands_at_once_all_count(course):
    course.crabs()
    tables = [
        course.write(f"{student}.csv", f"student,1a\n{student},0.4\n") for student in ("007", "102", "103")
    ]
    running = [subprocess.Popen([*COMMAND, "grade", "quiz.toml", table], cwd=course.path) for table in tables]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert [row["points"] for row in course.grades().values()] == ["1", "1", "1", ""]


def test_a_newer_format_is_refused_and_left_alone(course):
    query(course, "PRAGMA user_version = 99")
    before = (course / "course.db").read_bytes()
    assert "format version 99, from a newer autograder" in course.run("roster", status=1).stderr
    assert (course / "course.db").read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"not a database" * 100, None])
def test_a_damaged_or_missing_record_is_not_replaced_by_an_empty_one(course, content):
    (course / "course.db").unlink()
    if content is not None:
        course.write("course.db", content)
    assert "backup" in course.run("roster", status=1).stderr


def test_what_was_handed_in_cannot_be_changed(course):
    course.crabs()
    course.run("grade", "quiz.toml", course.write("a.csv", ANSWERS))
    assert query(course, "SELECT content FROM imports") == [(ANSWERS.encode(),)]
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        query(course, "DELETE FROM submissions")
