import json
from typing import NamedTuple

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from autograder import Course, Exam
from autograder.paper.bubbles.fields import Asked
from autograder.paper.bubbles.page import Form, Page
from autograder.paper.bubbles.printing import filled, lay_out, spelled
from autograder.paper.bubbles.simulation import Hand
from autograder.paper.simulation import Capture
from autograder.rendering import Mode

# The lecture's five crabs take one page. Asked twice, they take two.
PROBLEM = """
[[problem]]
id = "lda-crabs"
name = "{name}"
given = {{ a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }}
"""


class Paper(NamedTuple):
    """One printed page, in a student's hands."""

    page: Page
    asked: dict[str, Asked]
    hand: Hand

    def panel(self, item):
        return next(field for field in self.page.fields if field.item == item).panels[0]

    def bubble(self, item, column, symbol):
        return next((x, y) for x, y, own in self.panel(item).columns[column].bubbles if own == symbol)

    def enter(self, item, text):
        """In a number's text, the first character is the sign's column."""
        self.hand.enter(self.panel(item), spelled(self.panel(item), text))
        return self

    def solve(self, but=()):
        for field in self.page.fields:
            if field.item and field.item not in but and field.form is not Form.BOX:
                for panel, bubbles in zip(field.panels, filled(field, self.asked[field.item]), strict=True):
                    self.hand.enter(panel, bubbles)
        return self

    def scan(self, **conditions):
        capture = Capture(**{"dpi": 120, "degrees": 1} | conditions)
        return Image.fromarray(capture.take(self.hand, self.hand.rng))


class Printed:
    """quiz.toml, with its bubble sheets written."""

    def __init__(self, course, settings, names):
        problems = "".join(PROBLEM.format(name=name) for name in names)
        course.write("quiz.toml", f'title = "Quiz"\n{settings}\n{problems}')
        self.course, self.rng = course, np.random.default_rng(0)
        self.messages = course.run("generate", "quiz.toml", "--format", "bubbles").stderr
        with Course(course.path) as opened:
            booklets = lay_out(Exam(opened, "quiz"), Mode.SHEET)
        self.pages = [(page, booklet.asked) for booklet in booklets for page in booklet.pages.values()]

    def paper(self, index, ink="pen"):
        with pypdfium2.PdfDocument(self.course / "handouts/quiz/bubbles.pdf") as pdf:
            return Paper(*self.pages[index], Hand(pdf[index], self.rng, ink, dpi=150))

    def save(self, name, *pictures):
        path = self.course.write(name, b"")
        pictures[0].save(path, **({"save_all": True, "append_images": pictures[1:]} if pictures[1:] else {}))
        return path

    def grade(self, name, *pictures, status=0):
        """What `grade` says of a new file with these pages."""
        return self.course.run("grade", "quiz.toml", self.save(name, *pictures), status=status).stderr

    def cases(self):
        return json.loads(self.course.run("review", "quiz.toml", "--json").stdout)


@pytest.fixture
def printed(request):
    def write(settings="", names=("crabs",), course=None):
        return Printed(course or request.getfixturevalue("course"), settings, names)

    return write
