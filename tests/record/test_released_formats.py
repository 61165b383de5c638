"""A course of each format version, as it was stored, must give the same grades in every later release."""

import shutil
from pathlib import Path

import pytest

from autograder.record.schema import FORMAT

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_course_gives_its_grades_as_recorded_and_when_marked_again(folder, version):
    shutil.copytree(DATA / f"format-{version}", folder.path, dirs_exist_ok=True)

    def columns(name, *wanted):
        return [[row[column] for column in wanted] for row in folder.rows(name)]

    for command in "results", "grade":
        folder.run(command, "quiz.toml")
        for name, wanted in [
            ("grades.csv", ["student", "points", "max_points", "status"]),
            ("marks.csv", ["student", "item", "answer", "verdict", "points"]),
        ]:
            assert columns(f"private/quiz/{name}", *wanted) == columns(f"expected-{name}", *wanted)
    assert "Shown in the working" in folder.run("history", "quiz.toml", "102").stdout
    folder.run("feedback", "quiz.toml", "--format", "html")
