"""A course goes on with its copies of release 0.2.0's templates: each one that has changed since, but the server's."""

import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

DATA = Path(__file__).parent / "data"


@pytest.fixture
def old(folder):
    shutil.copytree(DATA / "format-1-served", folder.path, dirs_exist_ok=True)
    shutil.copytree(DATA / "format-1-templates", folder / "templates")
    return folder


@pytest.mark.parametrize(
    ("command", "stem", "words"),
    [
        ("generate", "handouts/paper/103", "keep six"),
        ("solutions", "private/paper/solutions/103", "0.833"),
        ("feedback", "private/paper/feedback/103", "Marked by hand"),
    ],
)
def test_its_documents_are_written_with_a_note(old, command, stem, words):
    said = old.run(command, "paper", "--format", "pdf", "--format", "html").stderr
    assert "templates/sheet.typ lacks the code" in said
    printed = " ".join(page.extract_text() for page in PdfReader(old / f"{stem}.pdf").pages)
    for text in printed, (old / f"{stem}.html").read_text(encoding="utf-8"):
        assert words in " ".join(text.split()) and "plausible as the mean" in " ".join(text.split())


def test_a_problem_that_is_marked_as_a_whole_and_the_report_are_shown(old):
    old.run("mark", "quiz", 3, "--student", "103", "--item", "1", "--reason", "For the method")
    old.run("feedback", "quiz", "--format", "html")
    assert "Marked by hand" in (old / "private/quiz/feedback/103.html").read_text(encoding="utf-8")
    old.run("report", "quiz")
    assert "await review" in (old / "private/quiz/report.html").read_text(encoding="utf-8")
    shutil.rmtree(old / "templates")
    old.run("feedback", "quiz", "--format", "html", "--format", "pdf")
    assert "with the whole problem" in (old / "private/quiz/feedback/103.html").read_text(encoding="utf-8")
    assert "whole problem" in PdfReader(old / "private/quiz/feedback/103.pdf").pages[0].extract_text()


def test_its_exports_have_the_fields_that_ours_have(old):
    def gaps():
        old.run("export", "quiz", "--to", "moodle", "-n", 2)
        return re.findall(r"\{\d+:[^}]*\}", (old / "private/quiz/moodle.xml").read_text(encoding="utf-8"))

    assert "lacks the settings" in old.run("export", "quiz", "--to", "canvas", "-n", 2).stderr
    with_copies = gaps()
    shutil.rmtree(old / "templates")
    assert with_copies == gaps() != []
