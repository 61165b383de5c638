import csv
import json
import os
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from autograder.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROSTER = """\
id,name,email
007,Ann Lee,ann@example.edu
102,José Núñez,jose@example.edu
103,Alex Kim,akim1@example.edu
104,Alex Kim,akim2@example.edu
"""

# Everyone gets the lecture's five crabs, so tests can write their answers by hand.
CRABS = """\
title = "Quiz"
{settings}
[[problem]]
id = "lda-crabs"
name = "crabs"
given = {{ a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }}
"""


class Folder:
    """A course's folder, driven through the command line as an instructor would."""

    def __init__(self, path):
        self.path = path

    def __truediv__(self, name):
        return self.path / name

    def run(self, *arguments, status=0, input=None):
        """The command's result. It fails on another exit status, and on any traceback."""
        with chdir(self.path):
            result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def rows(self, name):
        with (self.path / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def crabs(self, settings=""):
        """Write and issue quiz.toml, worth 12 points."""
        self.write("quiz.toml", CRABS.format(settings=settings))
        self.run("generate", "quiz.toml", "--format", "html")

    def grade(self, table, name="answers.csv", status=0):
        return self.run("grade", "quiz.toml", self.write(name, table), status=status)

    def cases(self):
        return json.loads(self.run("review", "quiz.toml", "--json").stdout)

    def points(self):
        return {student: row["points"] for student, row in self.grades().items()}

    def grades(self, exam="quiz"):
        return {row["student"]: row for row in self.rows(f"private/{exam}/grades.csv")}

    def marks(self, exam="quiz"):
        return {(row["student"], row["item"]): row for row in self.rows(f"private/{exam}/marks.csv")}


@pytest.fixture
def folder(tmp_path):
    """An empty folder."""
    return Folder(Path(os.path.realpath(tmp_path)))


@pytest.fixture
def course(folder):
    """A course with four students."""
    folder.run("init")
    folder.write("course.toml", 'title = "Statistics"\ntimezone = "America/New_York"\n')
    folder.run("roster", folder.write("roster.csv", ROSTER))
    return folder


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium. Without one these tests are skipped, except in CI."""
    from shutil import which

    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
