"""A course of each format version, as it was stored, must give the same grades in every later release."""

import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("version", [1])
def test_a_stored_course_gives_its_grades_as_recorded_and_when_marked_again(folder, version):
    shutil.copytree(DATA / f"format-{version}", folder.path, dirs_exist_ok=True)

    def columns(name, *wanted):
        return [[row[column] for column in wanted] for row in folder.rows(name)]

    # A graph that is partly right now earns a share, but only once the instructor accepts that.
    for command, status in ("results", 0), ("grade", 1), ("results", 0):
        folder.run(command, "quiz.toml", status=status)
        for name, wanted in [
            ("grades.csv", ["student", "points", "max_points", "status"]),
            ("marks.csv", ["student", "item", "answer", "verdict", "points"]),
        ]:
            assert columns(f"private/quiz/{name}", *wanted) == columns(f"expected-{name}", *wanted)
    assert "moves 1 recorded mark" in folder.run("grade", "quiz.toml", status=1).output
    folder.run("grade", "quiz.toml", "--accept-changes")
    assert "Shown in the working" in folder.run("history", "quiz.toml", "102").stdout
    folder.run("feedback", "quiz.toml", "--format", "html")
