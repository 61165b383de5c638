import re
from html import unescape

import pytest

from autograder import Course, Exam
from autograder.issuing.simulation import simulate_class
from autograder.record import issued
from autograder.tables import write_csv


class Class:
    """A course of simulated students, with one assessment, quiz.toml."""

    def __init__(self, folder):
        self.folder = folder

    def issue(self, students, problems, settings=""):
        self.folder.run("init")
        roster = write_csv(["id", "name"], [[f"S{n}", f"Student <b>{n}</b>"] for n in range(students)])
        self.folder.run("roster", self.folder.write("roster.csv", roster))
        self.folder.write(
            "quiz.toml", f'title = "Quiz"\n{settings}\n' + "".join(f"[[problem]]\n{p}\n" for p in problems)
        )
        with Course(self.folder.path) as course:
            return list(simulate_class(Exam(course, "quiz")))

    def given(self, problem, name):
        """One of the given data on each student's sheet."""
        with Course(self.folder.path) as course:
            ids = {f"student:{student.key}": student.id for student in course.students()}
            variants = issued.variants(course.record, Exam(course, "quiz").key)
        return {ids[id.holder]: v.frozen["given"][name] for id, v in variants.items() if id.name == problem}

    def grade(self, rows, header=("student", "item", "answer")):
        self.folder.run("grade", "quiz.toml", self.folder.write("answers.csv", write_csv(header, rows)))

    def report(self):
        """The text of each section of the report."""
        self.said = self.folder.run("report", "quiz.toml").stderr
        self.html = (self.folder / "private/quiz/report.html").read_text(encoding="utf-8")
        sections = re.findall(r'<section id="(\w+)".*?>(.*?)</section>', self.html, re.DOTALL)
        return {
            name: " ".join(unescape(re.sub("<.*?>", " ", body, flags=re.DOTALL)).split())
            for name, body in sections
        }


@pytest.fixture
def group(folder, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", lambda size: bytes(size))  # The same sheets in every run.
    return Class(folder)
