import re
import sys
from io import BytesIO
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
import typst
from PIL import Image
from pypdf import PdfReader

from autograder import Course
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.paper.handwriting.simulation import Writer
from autograder.paper.simulation import Capture
from autograder.record import issued
from autograder.rendering.page_codes import Rect

RIGHT = {"crabs.prior_a": "0.4", "crabs.mean_a": "2", "crabs.mean_b": "3", "crabs.variance": "0.833"}


@pytest.fixture(autouse=True)
def same_sheets_each_time():
    with patch("secrets.token_bytes", bytes):
        yield


def script(course, handout, answers=RIGHT, name="", id=""):
    """A writer for each page, with these answers written."""
    sheet = PrintedSheet.from_pdf((course / f"handouts/quiz/{handout}.pdf").read_bytes())
    writers = [Writer(sheet, n + 1, np.random.default_rng(n), dpi=150) for n in range(len(sheet.pages))]
    for writer in writers:
        writer.sign(name, id)
        writer.answer(answers)
    return writers


def scanned(course, name, *writers):
    first, *others = (Image.fromarray(Capture(150, 1).take(each, each.rng)) for each in writers)
    first.save(course / name, save_all=True, append_images=others, quality=90)
    return name


def issue(course, settings=""):
    course.crabs(settings)
    course.run("generate", "quiz.toml")


def verdicts(course, student, *steps):
    return [course.marks()[student, f"crabs.{step}"]["verdict"] for step in steps]


def test_only_full_credit_is_settled_without_a_person(course):
    issue(course)
    pages = script(course, "102", RIGHT | {"crabs.mean_a": "2.5", "crabs.variance": "1"})
    boxes = {box.item: box for box in pages[0].places.boxes}
    pages[0].write("3 / 5", Rect(40, boxes["crabs.prior_b"].rect.y + 5, 40, 6))
    course.run("grade", "quiz.toml", scanned(course, "pile.pdf", *pages[::-1], *script(course, "007")))
    (course / "pile.pdf").unlink()
    assert [course.grades()[id]["status"] for id in ("007", "102", "103")] == ["graded", "review", "missing"]
    assert verdicts(course, "007", "prior_a", "prior_b", "variance") == ["correct", "blank", "correct"]
    slip, working = course.cases()
    assert [(case["kind"], case["item"], case["text"]) for case in (slip, working)] == [
        ("doubtful", "crabs.mean_a", "2.5"),
        ("doubtful", "crabs.prior_b", "?"),
    ]
    with Image.open(slip["picture"]) as box, Image.open(working["picture"]) as band:
        assert band.width > 3 * box.width
    course.run("read-as", "quiz.toml", "2.5", "--case", slip["id"])
    course.run("mark", "quiz.toml", "0.25", "--case", working["id"], "--reason", "Method")
    assert verdicts(course, "102", "mean_a", "variance") == ["incorrect", "follow-through"]
    assert course.grades()["102"]["status"] == "graded"
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    page = (course / "private/quiz/feedback/102.html").read_text(encoding="utf-8")
    assert page.count("data:image/jpeg") == len(pages)
    assert page.index("data:image/jpeg") < page.index("Method") < page.index("Problem 1.")
    first = PdfReader(course / "private/quiz/feedback/102.pdf").pages[0]
    assert all(words in first.extract_text() for words in ("Your page 1", "Read as 2.5", "Method"))


def test_follow_through_is_not_settled_on_a_misreading(course):
    issue(course)
    pages = script(course, "102", RIGHT | {"crabs.mean_a": "2.5", "crabs.variance": "1"})
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", *pages))
    [slip] = course.cases()
    course.run("read-as", "quiz.toml", "2", "--case", slip["id"])
    assert [case["item"] for case in course.cases()] == ["crabs.variance"]


def test_follow_through_waits_for_a_person_if_the_slip_was_given_points_unread(course):
    issue(course)
    pages = script(course, "102", RIGHT | {"crabs.mean_a": "2.5", "crabs.variance": "1"})
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", *pages))
    course.run("mark", "quiz.toml", "100%", "--case", course.cases()[0]["id"], "--reason", "Fine")
    [later] = course.cases()
    course.run("read-as", "quiz.toml", "1", "--case", later["id"])
    assert verdicts(course, "102", "variance") == ["follow-through"]
    assert course.cases() == []


@pytest.mark.parametrize("points", ["0", "100%"])
def test_a_wrong_formula_that_nobody_typed_costs_no_later_step_unseen(course, points):
    issue(course)
    pages = script(course, "102", {"crabs.delta_a": "2x - 9", "crabs.boundary": "7"})
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", *pages))
    course.run("read-as", "quiz.toml", "7", "--student", "102", "--item", "crabs.boundary")
    course.run("mark", "quiz.toml", points, "--case", course.cases()[0]["id"], "--reason", "Seen")
    assert [case["item"] for case in course.cases()] == ["crabs.boundary"] * (points == "0")
    course.run("read-as", "quiz.toml", "2x - 9", "--student", "102", "--item", "crabs.delta_a")
    assert course.cases() == []


def test_a_zip_may_mix_scans_with_typed_answers(course):
    issue(course)
    with ZipFile(course / "all.zip", "w") as archive:
        archive.write(course / scanned(course, "a.pdf", *script(course, "007")), "a.pdf")
        archive.writestr("typed.csv", "student,item,answer\n102,crabs.mean_a,2\n")
    for recorded in r"1 submission and \d scanned pages? from 1 file", "0 submissions":
        assert re.search(f"Recorded {recorded}", course.run("grade", "quiz.toml", "all.zip").stderr)
        assert verdicts(course, "007", "mean_a") == verdicts(course, "102", "mean_a") == ["correct"]
        assert course.cases() == []


def zipped(files):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_scans_in_zips_inside_a_zip_are_read_and_one_bad_zip_stops_no_other(course):
    issue(course, "deadline = 2020-01-01T10:00:00\nlate_penalty = 0.5")
    ann, bo = ((course / scanned(course, "a.pdf", *script(course, id))).read_bytes() for id in ("007", "102"))
    typed = "student,item,answer\n103,crabs.mean_a,2\n"
    files = {
        "lms.zip": zipped({"leeann_LATE_41059_880111_photos.zip": zipped({"a.pdf": ann})}),
        "room.zip": zipped({"b.pdf": bo, "typed.csv": typed}),
        "cut.zip": zipped({"b.pdf": bo})[:-30],
        "deep.zip": zipped({"deeper.zip": zipped({"deepest.zip": zipped({"b.pdf": bo})})}),
        "vast.zip": zipped({"a.png": bytes(10**7)}),
    }
    course.run("grade", "quiz.toml", course.write("all.zip", zipped(files)))
    assert [verdicts(course, id, "mean_a") for id in ("007", "102", "103")] == [["correct"]] * 3
    late, *faults = course.cases()
    assert (late["kind"], late["students"]) == ("late", ["007"])
    assert [case["text"].split(", ")[1] for case in faults] == ["cut.zip", "deep.zip", "vast.zip"]


def test_pencil_that_black_and_white_loses_among_pen_makes_one_case_which_a_grey_scan_closes(course):
    issue(course)
    first, *others = script(course, "007", {"crabs.prior_a": "0.4"})
    first.darkness = 0.3
    first.answer({"crabs.mean_a": "2"})
    pictures = [Image.fromarray(each.picture > 130) for each in (first, *others)]
    pictures[0].save(course / "a.tiff", save_all=True, append_images=pictures[1:])
    course.run("grade", "quiz.toml", "a.tiff")
    assert verdicts(course, "007", "prior_a", "mean_a") == ["correct", "blank"]
    [case] = course.cases()
    doubted = case["text"].removeprefix("any light writing in ").split(", ")
    assert doubted == [mark["label"] for mark in course.marks().values() if mark["verdict"] == "blank"]
    course.run("grade", "quiz.toml", scanned(course, "grey.pdf", first, *others))
    assert (verdicts(course, "007", "mean_a"), course.cases()) == (["correct"], [])


def test_missing_pages_backs_and_extra_pages_are_cases(course):
    issue(course)
    course.run("spares", "quiz.toml", "--sheets", "0")
    front, *_ = script(course, "007")
    back, *_ = script(course, "007")
    back.picture[:] = 255
    back.write("2 + 2 = 4", Rect(50, 90, 70, 10))
    signed, unsigned, unused = (script(course, "spare/extra-page")[0] for _ in range(3))
    signed.sign("ANN LEE", "007")
    for extra in signed, unsigned:
        extra.write("1 + 3 = 4", Rect(50, 120, 70, 10))
    said = course.run(
        "grade", "quiz.toml", scanned(course, "a.pdf", front, back, signed, unsigned, unused)
    ).stderr
    assert "Skipped 1 empty" in said
    cases = course.cases()
    assert [(case["kind"], case["students"]) for case in cases] == [
        ("extra", ["007"]), ("extra", ["007"]), ("missing", ["007"]), ("unmatched", []),
    ]  # fmt: skip
    assert "back of a.pdf, page 1" in cases[0]["reason"]
    assert all(case["picture"] for case in cases if case["kind"] != "missing")
    course.run("assign", "quiz.toml", cases[3]["id"], "--student", "102")
    assert {case["kind"] for case in course.cases() if case["students"] == ["102"]} == {"extra", "missing"}
    course.run("dismiss", "quiz.toml", *(case["id"] for case in cases[:3]))
    assert course.grades()["007"]["status"] == "graded"


def test_with_versions_a_doubtful_name_is_confirmed(course):
    issue(course, "versions = 2")
    pile = [*script(course, "B", name="ALEX KIM", id="104"), *script(course, "A", name="ANN LEE", id="102")]
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", *pile, *script(course, "A", {})))
    assert [course.grades()["104"][column] for column in ("version", "status")] == ["B", "graded"]
    assert course.grades()["102"]["status"] == "missing"
    for case in course.cases():
        assert "Ann Lee" in case["reason"]
        course.run("assign", "quiz.toml", case["id"], "--student", "007")
    assert course.grades()["007"]["points"] == course.grades()["104"]["points"] != "0"


def test_a_spare_sheet_counts_for_whoever_signs_it(course):
    issue(course)
    course.run("spares", "quiz.toml", "--sheets", "1")
    course.run(
        "grade",
        "quiz.toml",
        scanned(course, "a.pdf", *script(course, "spare/spare-1", name="BO CHAN", id="555")),
    )
    assert {row["status"] for row in course.grades().values()} == {"missing"}
    roster = (course / "roster.csv").read_text(encoding="utf-8") + "555,Bo Chan,bo@example.edu\n"
    course.run("roster", course.write("roster.csv", roster))
    for case in course.cases():
        course.run("assign", "quiz.toml", case["id"], "--student", "555")
    assert [row["status"] for row in course.grades().values()] == ["missing"] * 4 + ["graded"]
    assert verdicts(course, "555", "variance") == ["correct"]


def test_a_spare_sheet_has_numbers_of_its_own_and_takes_the_place_of_an_unused_sheet(course):
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "ols-simple"\n')
    course.run("generate", "quiz.toml")
    course.run("spares", "quiz.toml", "--sheets", "2")
    with Course(course / "") as opened:
        given = [str(each.frozen["given"]) for each in issued.variants(opened.record, 1).values()]
    assert len(set(given)) == len(given) == 4 + 2
    [extra] = script(course, "spare/extra-page", name="ANN LEE", id="007")
    extra.write("1 + 3 = 4", Rect(50, 120, 70, 10))
    spare = script(course, "spare/spare-2", {}, "ANN LEE", "007")
    spare[0].write("99", spare[0].places.boxes[0].rect)
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", *spare, *script(course, "007", {}), extra))
    assert [(case["kind"], case["students"]) for case in course.cases()] == [
        ("doubtful", ["007"]),
        ("extra", ["007"]),
    ]
    course.run("reissue", "quiz.toml", "--all", "--force")


def test_an_earlier_print_still_reads_and_a_late_upload_is_late(course):
    issue(course, "deadline = 2020-01-01T10:00:00\nlate_penalty = 0.5")
    with ZipFile(course / "submissions.zip", "w") as archive:
        archive.write(
            course / scanned(course, "a.pdf", *script(course, "007")), "leeann_LATE_41059_880111_a.pdf"
        )
    course.write("quiz.toml", 'instructions = "One.\\n\\nTwo."\n' + (course / "quiz.toml").read_text())
    course.run("generate", "quiz.toml")
    course.run("grade", "quiz.toml", "submissions.zip")
    assert verdicts(course, "007", "variance") == ["correct"]
    assert [case["kind"] for case in course.cases()] == ["late"]


def test_without_the_extra_other_files_are_still_graded(course, monkeypatch):
    issue(course)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    typed = course.write("typed.csv", "student,item,answer\n007,crabs.mean_a,2\n")
    said = course.run("grade", "quiz.toml", typed, "handouts/quiz/102.pdf", status=1).stderr
    assert "pip install onnxruntime" in said
    assert course.grades()["007"]["status"] == "graded"


TABLE_AND_SKETCH = """\
# Cells

## Complete the table.

| Source  | df       | MS       |
|---------|---------:|---------:|
| Between | [[df]]   | [[ms]]   |

```{python}
df = step(12, Number(decimals=0))
ms = step(37.5, Number(decimals=1))
```

Divide.

## Sketch the test error.

```{python}
sketch(Plot("Empty axes", "flexibility", "error", size=(260, 150), x_range=(0, 1), y_range=(0, 1)))
```

- [1] It falls and rises.

It is U-shaped.
"""


def test_boxes_in_a_table_are_read_and_a_sketch_reaches_a_person(course):
    course.write("problems/cells.md", TABLE_AND_SKETCH)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "cells"\n')
    course.run("generate", "quiz.toml")
    [drawn], [empty] = (script(course, id, {"cells.df": "12", "cells.ms": "37.5"}) for id in ("007", "102"))
    drawn.write("U", drawn.places.boxes[-1].rect.grown(-12), 25)
    course.run("grade", "quiz.toml", scanned(course, "a.pdf", drawn, empty))
    assert [course.marks()["007", item]["verdict"] for item in ("cells.df", "cells.ms")] == ["correct"] * 2
    assert [(case["kind"], case["students"]) for case in course.cases()] == [("doubtful", ["007"])]


def test_a_cover_page_tables_and_appended_pages_raise_no_case_whether_scanned_or_torn_off(course):
    course.write("output.pdf", typst.compile(b"= Software output\n#lorem(300)"))
    issue(course, 'cover_page = true\ntables = ["F"]\nappend = ["output.pdf"]')
    whole, torn = script(course, "007"), script(course, "102")[1:-4]
    course.run("grade", "quiz.toml", scanned(course, "pile.pdf", *whole, *torn))
    assert course.cases() == []
    assert course.points()["007"] == course.points()["102"] != "0"
