"""Where pages and lines break, and how large the boxes are."""

import io
import re

import pytest
from pypdf import PdfReader

from autograder import Bank, Number, Problem, draw
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.rendering import Cover, Document, Mode, Question, Renderer

RENDERER = Renderer()


def problem_of(name, count, text="Data."):
    problem = Problem(name, title=name, text=text)
    problem.draw(lambda rng: {})
    for number in range(count):

        def value():
            return 1

        value.__name__ = f"s{number}"
        problem.step(Number(decimals=2), ask="Find it.")(value)
    return problem


def sheet_of(*problems):
    questions = [Question.alone(draw(each, 0), number) for number, each in enumerate(problems, 1)]
    return RENDERER.render(Document(Mode.SHEET, Cover("Quiz"), questions), "pdf")


def texts(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def pages_of_parts(pdf, name):
    pages = enumerate(PrintedSheet.from_pdf(pdf).pages)
    return [number for number, page in pages for box in page.boxes if box.item.startswith(f"{name}.")]


@pytest.mark.parametrize("before", range(1, 14))
def test_a_problem_that_fits_a_page_stays_on_one_and_no_last_part_stands_alone(before):
    pdf = sheet_of(problem_of("first", before), problem_of("second", 5, "The second data."))
    [with_data] = [number for number, text in enumerate(texts(pdf)) if "The second data." in text]
    assert pages_of_parts(pdf, "second") == [with_data] * 5
    first = pages_of_parts(pdf, "first")
    assert first[0] == 0 and len(set(first[-2:])) == 1


@pytest.mark.parametrize("count", range(9, 14))
def test_a_longer_problem_starts_a_page_and_ends_with_two_parts_together(count):
    pages = pages_of_parts(sheet_of(problem_of("first", 1), problem_of("second", count)), "second")
    assert pages[:7] == [1] * 7 and pages[-2] == pages[-1]


def test_a_short_formula_stays_on_its_line_and_a_long_one_may_break():
    text = "\n\n".join(f"{'m ' * count}$a + b = c + d$ end" for count in range(30, 42))
    lines = texts(sheet_of(problem_of("short", 1, text)))[0].splitlines()
    assert [line.count("+") for line in lines if "+" in line] == [2] * 12
    long = texts(sheet_of(problem_of("long", 1, f"${' + '.join('x' * 60)}$")))[0]
    assert sum("+" in line for line in long.splitlines()) > 1


def test_boxes_follow_the_kind_of_answer():
    pdf = sheet_of(*(Bank()[id] for id in ("slope-test", "ols-matrix", "lda-crabs")))
    boxes = [box for page in PrintedSheet.from_pdf(pdf).pages for box in page.boxes]
    size = {box.kind: box.rect for box in boxes}
    assert size["number"].width < size["interval"].width < size["vector"].width
    assert size["number"].height < size["formula"].height < size["matrix"].height


def test_the_catalogue_lists_its_problems_by_topic_with_their_pages(folder):
    folder.run("catalogue", "slope")
    contents, *pages = texts((folder / "catalogue.pdf").read_bytes())
    listed = re.findall(r"(?m)^(\d+)\..* (\d+)$", contents)
    assert len(listed) > 3 and all(f"Problem {number}." in pages[int(page) - 2] for number, page in listed)
    assert contents.index("Logistic") < contents.index("Regression\n") < contents.index("slope-test")
    folder.run("catalogue", "slope", "--format", "html")
    page = (folder / "catalogue.html").read_text(encoding="utf-8")
    assert (
        page.index("<h2>Regression</h2>") < page.index('href="#slope-test"') < page.index('id="slope-test"')
    )
