"""Each change must rewrite what it touches and no more, and leave the files that a full rebuild would."""

import io
import math
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from autograder.issuing import inputs, writing
from autograder.rendering.renderer import TEMPLATES

PROBLEM = """\
# Doubling

```{python}
x = int(rng.integers(1, 1000))
dataset({"x": [x, x]})
```

![A square](square.png) Take << x >>.

## Double it.

```{python}
twice = step(2 * x, Number(decimals=0))
```
"""
QUIZ = 'title = "Quiz"\nformula_sheet = "formulas.md"\n[[problem]]\nid = "doubling"\n'
STUDENTS = "id,name\n1,Ann\n2,Ben\n"
OUTPUTS = "handouts/quiz", "private/quiz/solutions", "private/quiz/feedback", "private/quiz/key.csv"


def picture(colour, side=8):
    with io.BytesIO() as file:
        Image.new("RGB", (side, side), colour).save(file, "PNG")
        return file.getvalue()


def paths(course):
    found = (path for name in OUTPUTS for path in [course / name, *(course / name).glob("*")])
    return {path.relative_to(course.path).as_posix(): path for path in found if path.is_file()}


def contents(course):
    return {name: path.read_bytes() for name, path in paths(course).items()}


def write(course, *formats):
    """The names of the files that the three commands wrote."""
    before = {name: (path.stat().st_ino, path.stat().st_mtime_ns) for name, path in paths(course).items()}
    options = [word for format in formats or ["html"] for word in ("--format", format)]
    course.run("generate", "quiz.toml", *options)
    course.run("solutions", "quiz.toml", *options)
    course.run("grade", "quiz.toml", course.write("answers.csv", "student,item,answer\n1,1a,0\n2,1a,1\n"))
    course.run("feedback", "quiz.toml", *options)
    after = {name: (path.stat().st_ino, path.stat().st_mtime_ns) for name, path in paths(course).items()}
    return {name for name in after if after[name] != before.get(name)}


def assert_as_if_rebuilt(course, *formats):
    left = contents(course)
    for path in paths(course).values():
        path.unlink()
    for name in "handouts", "solutions", "feedback":
        (course / f"private/quiz/.{name}").unlink()
    write(course, *formats)
    assert left == contents(course)


def edit(course, name, old, new):
    text = (course / name).read_text(encoding="utf-8")
    assert old in text
    course.write(name, text.replace(old, new))


@pytest.fixture
def quiz(folder, monkeypatch, tmp_path_factory):
    monkeypatch.setattr(inputs, "STARTED", math.inf)  # As if each command were a program of its own.
    folder.libraries = tmp_path_factory.mktemp("libraries")
    monkeypatch.syspath_prepend(folder.libraries)
    folder.run("init")
    folder.write("course.toml", 'title = "Statistics"\ntimezone = "UTC"\n')
    folder.run("roster", folder.write("roster.csv", STUDENTS))
    folder.write("problems/doubling.md", PROBLEM)
    folder.write("problems/square.png", picture("red"))
    folder.write("formulas.md", "# Formulas\n\n![A curve](curve.png)\n")
    folder.write("curve.png", picture("red"))
    folder.write("quiz.toml", QUIZ)
    return folder


def test_a_second_run_writes_nothing_and_says_so(quiz):
    assert write(quiz, "pdf", "html") == paths(quiz).keys()
    assert not write(quiz, "pdf", "html")
    assert quiz.run("generate", "quiz.toml").stderr == "5 files were up to date already.\n"


def test_a_late_enrolment_writes_one_students_files_and_the_shared_ones(quiz):
    write(quiz, "pdf")
    quiz.run("roster", quiz.write("roster.csv", STUDENTS + "3,Amy\n"))
    handouts = {f"handouts/quiz/{name}" for name in ("3.pdf", "3-doubling.csv", "print.pdf")}
    assert write(quiz, "pdf") == {*handouts, "private/quiz/solutions/3.pdf", "private/quiz/key.csv"}
    assert_as_if_rebuilt(quiz, "pdf")


def test_a_new_mark_writes_one_students_feedback(quiz):
    write(quiz)
    quiz.run("mark", "quiz.toml", "1", "--student", "2", "--item", "1a", "--reason", "Fine.")
    assert write(quiz) == {"private/quiz/feedback/2.html"}
    assert_as_if_rebuilt(quiz)


CHANGES = {
    "problem": lambda quiz: edit(quiz, "problems/doubling.md", "Double it", "Treble it"),
    "data file": lambda quiz: edit(quiz, "problems/doubling.md", 'dataset({"x": [x, x]})', ""),
    "picture": lambda quiz: quiz.write("problems/square.png", picture("blue", 9)),
    "formulas": lambda quiz: edit(quiz, "formulas.md", "Formulas", "Facts"),
    "picture in the formulas": lambda quiz: quiz.write("curve.png", picture("blue", 9)),
    "template": lambda quiz: quiz.write("templates/sheet.css", "body { color: red }"),
    "course's setting": lambda quiz: edit(quiz, "course.toml", "Statistics", "Biometry"),
    "assessment's setting": lambda quiz: edit(quiz, "quiz.toml", '"Quiz"', '"Quiz"\ninstructions = "Go."'),
    "problem's setting": lambda quiz: quiz.write("quiz.toml", QUIZ + "points = 7\n"),
    "name": lambda quiz: quiz.run(
        "roster", quiz.write("roster.csv", STUDENTS.replace("Ann", "Anne")), "--force"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_stale_file_survives_a_change(quiz, change):
    write(quiz)
    before = contents(quiz)
    CHANGES[change](quiz)
    quiz.run("grade", "quiz.toml", "--accept-changes")
    write(quiz)
    assert contents(quiz) != before
    assert_as_if_rebuilt(quiz)


def test_a_picture_that_a_typst_template_reads_is_followed(quiz):
    quiz.write("art/seal.png", picture("red"))
    ours = (TEMPLATES / "solution.typ").read_text("utf-8")
    seal = '{% block head %}\n#image("/art/seal.png", alt: "Seal")'
    quiz.write("templates/solution.typ", ours.replace("{% block head %}", seal))
    write(quiz, "pdf")
    quiz.write("art/seal.png", picture("blue", 9))
    assert "private/quiz/solutions/1.pdf" in write(quiz, "pdf")
    assert_as_if_rebuilt(quiz, "pdf")


def test_a_format_that_is_not_asked_for_does_not_go_stale(quiz):
    write(quiz, "pdf")
    assert not any(name.endswith(".pdf") for name in write(quiz, "html"))
    CHANGES["course's setting"](quiz)
    write(quiz, "html")
    assert_as_if_rebuilt(quiz, "pdf", "html")


def test_a_student_who_left_has_no_files(quiz):
    quiz.run("roster", quiz.write("roster.csv", STUDENTS + "3,Amy\n"))
    write(quiz, "pdf")
    quiz.run("roster", quiz.write("roster.csv", STUDENTS), "--force")
    write(quiz, "pdf")
    assert "handouts/quiz/3.pdf" not in paths(quiz)
    assert_as_if_rebuilt(quiz, "pdf")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_files_that_were_deleted_or_edited_are_written_again(quiz, is_deleted):
    write(quiz, "pdf")
    before = contents(quiz)
    for names in (
        ["handouts/quiz/print.pdf", "private/quiz/key.csv", "private/quiz/feedback/2.pdf"],
        ["handouts/quiz/1-doubling.csv", "handouts/quiz/2.pdf", "private/quiz/solutions/1.pdf"],
    ):
        for name in names:
            (quiz / name).unlink() if is_deleted else quiz.write(name, before[name].upper()[::-1])
        write(quiz, "pdf")
        assert contents(quiz) == before


def test_an_upgrade_writes_every_document_again(quiz, monkeypatch):
    documents = write(quiz) - {"private/quiz/key.csv"}
    (quiz.libraries / "scipy-99.0.dist-info").mkdir()
    assert write(quiz) == documents
    code = quiz.libraries / "code.py"
    code.touch()
    monkeypatch.setattr(inputs, "_PACKAGES", [type("Package", (), {"__path__": [quiz.libraries]})])
    write(quiz)
    os.utime(code, (1, 1))
    assert write(quiz) == documents


def test_a_program_that_may_hold_an_old_template_is_not_relied_on(quiz, monkeypatch):
    quiz.write("templates/sheet.css", "body { color: red }")
    with monkeypatch.context() as running:
        running.setattr(inputs, "STARTED", (quiz / "templates/sheet.css").stat().st_mtime_ns - 1)
        write(quiz)
    assert "handouts/quiz/1.html" in write(quiz)


def test_a_pdf_that_lacked_a_font_is_tried_again(quiz, monkeypatch):
    with monkeypatch.context() as without_font:
        without_font.setattr(writing, "drawable", lambda text: text.replace("Ann", "?"))
        write(quiz, "pdf")
    assert {"handouts/quiz/1.pdf", "handouts/quiz/2.pdf"} & write(quiz, "pdf") == {"handouts/quiz/1.pdf"}


def test_a_restored_record_gets_the_prints_of_unchanged_sheets(quiz):
    write(quiz)
    shutil.copy(quiz / "course.db", quiz / "old.db")
    write(quiz, "pdf")
    shutil.copy(quiz / "old.db", quiz / "course.db")
    assert not write(quiz, "pdf")
    with closing(sqlite3.connect(quiz / "course.db")) as record:
        assert record.execute("SELECT count(*) FROM prints").fetchone() == (2,)


@pytest.mark.parametrize("rest", ["", '{"1": [', '{"1": 3}'])
def test_a_manifest_of_the_last_release_or_a_damaged_one_still_guards_the_handouts(quiz, rest):
    write(quiz)
    sheets = (quiz / "private/quiz/.handouts").read_text().partition("{")[0]
    quiz.write("private/quiz/.handouts", sheets + rest)
    assert "handouts/quiz/1.html" in write(quiz)
    quiz.write("private/quiz/.handouts", "0123-0\n" + rest)
    assert "did not issue" in quiz.run("generate", "quiz.toml", status=1).stderr
