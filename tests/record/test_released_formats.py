"""A course of each format version, as it was stored, must give the same grades in every later release."""

import shutil
from pathlib import Path

import pytest

from autograder.record.schema import FORMAT

DATA = Path(__file__).parent / "data"
# In format 1, a graph that is partly right now earns a share, but only once the instructor accepts that.
MOVED = {1: "moves 1 recorded mark"}


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_course_gives_its_grades_as_recorded_and_when_marked_again(folder, version):
    shutil.copytree(DATA / f"format-{version}", folder.path, dirs_exist_ok=True)

    def columns(name, *wanted):
        return [[row[column] for column in wanted] for row in folder.rows(name)]

    for command, status in ("results", 0), ("grade", int(version in MOVED)), ("results", 0):
        folder.run(command, "quiz.toml", status=status)
        for name, wanted in [
            ("grades.csv", ["student", "points", "max_points", "status"]),
            ("marks.csv", ["student", "item", "answer", "verdict", "points"]),
        ]:
            assert columns(f"private/quiz/{name}", *wanted) == columns(f"expected-{name}", *wanted)
    if version in MOVED:
        assert MOVED[version] in folder.run("grade", "quiz.toml", status=1).output
        folder.run("grade", "quiz.toml", "--accept-changes")
    assert "Shown in the working" in folder.run("history", "quiz.toml", "102").stdout
    folder.run("feedback", "quiz.toml", "--format", "html")
