from pathlib import Path

import pytest

EXPORTS = Path(__file__).parents[1] / "tables" / "data"
PROBLEM = """
[[problem]]
id = "lda-crabs"
name = "crabs"
points = {points}
given = {{ a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }}
"""


@pytest.fixture
def export():
    """An LMS's export of the class of eight, by its file name."""
    return lambda name: (EXPORTS / name).read_bytes()


@pytest.fixture
def marked(folder):
    """Imports a roster, and records an assessment with the points that a marker entered for each student."""
    folder.run("init")

    def mark(roster, scores, name="hw1", title="HW 1", points=10, settings=""):
        if roster:
            folder.run("roster", folder.write("roster.csv", roster))
        folder.write(f"{name}.toml", f"title = {title!r}\n{settings}\n{PROBLEM.format(points=points)}")
        folder.run("generate", f"{name}.toml", "--format", "html")
        rows = "".join(f"{student},crabs,{score}\n" for student, score in scores.items())
        folder.run("grade", f"{name}.toml", folder.write("scores.csv", f"student,item,points\n{rows}"))
        return folder

    return mark
