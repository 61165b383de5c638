import re
import sqlite3
from contextlib import closing

import pytest
from pypdf import PdfReader

TWO = 'title = "Quiz"\n{}\n[[problem]]\nid = "confusion-rates"\n[[problem]]\nid = "logistic-predict"\n'
POOL = """
title = "Quiz"
shuffle = true
[[problem]]
pick = 2
points = 5
pool = ["knn", "confusion-rates", "logistic-predict", { id = "knn", name = "again" }, "dag-factorization"]
"""


def key(course, text=None, exam="quiz"):
    if text:
        course.write(f"{exam}.toml", text)
    course.run("solutions", f"{exam}.toml", "--format", "html")
    return {(row["student"], row["item"]): row["answer"] for row in course.rows(f"private/{exam}/key.csv")}


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_adding_a_student_or_a_problem_or_reordering_changes_no_numbers_or_labels(course):
    before = key(course, TWO.format(""))
    course.run(
        "roster", course.write("more.csv", "id,name\n001,Al Fa\n007,Ann Lee\n102,José\n103,A\n104,B\n")
    )
    order = "knn", "logistic-predict", "confusion-rates"
    after = key(course, 'title = "Quiz"\n' + "".join(f'[[problem]]\nid = "{id}"\n' for id in order))
    assert before.items() < after.items()
    course.run("grade", "quiz.toml", course.write("a.csv", "student,1a\n007,1\n001,1\n"))
    labels = {(student, row["label"]): item for (student, item), row in course.marks().items()}
    assert (labels["007", "1a"], labels["007", "3a"]) == ("confusion-rates.error_rate", "knn.nearest")
    assert labels["001", "1a"] == "knn.nearest"


def test_issued_numbers_are_read_back_not_drawn_again(course, monkeypatch):
    before = key(course, TWO.format(""))
    monkeypatch.setattr("autograder.drawing.variants._generator", lambda seed: pytest.fail("drawn again"))
    assert key(course) == before


def test_students_and_courses_get_different_numbers(course, tmp_path_factory):
    other = type(course)(tmp_path_factory.mktemp("other"))
    other.run("init")
    other.run("roster", course / "roster.csv")
    ours, theirs = key(course, TWO.format("")), key(other, TWO.format(""))
    assert ours != theirs
    assert len({answer for (_, item), answer in ours.items() if item.endswith("log_odds")}) > 2


def test_running_again_gives_the_same_bytes(course):
    course.write("quiz.toml", TWO.format(""))

    def produce():
        for command in "generate", "solutions":
            course.run(command, "quiz.toml", "--format", "pdf", "--format", "html")
        return {path: path.read_bytes() for path in course.path.rglob("*.*") if path.is_file()}

    first = produce()
    assert [path.name for path, content in produce().items() if content != first[path]] == []


def test_each_page_names_the_student(course):
    course.write(
        "quiz.toml",
        'title = "Quiz"\npaper = "A4"\nproblem = [{ id = "lda-crabs" }, { id = "knn" }, { id = "ols-simple" }]',
    )
    course.run("generate", "quiz.toml")
    own = pages(course / "handouts/quiz/102.pdf")
    assert len(own) > 1
    for number, text in enumerate(own, 1):
        assert all(part in text for part in ("José Núñez", "102", f"Page {number} of {len(own)}"))
    reader = PdfReader(course / "handouts/quiz/102.pdf")
    assert round(reader.pages[0].mediabox.width) == 595
    assert "/StructTreeRoot" in reader.trailer["/Root"]


def test_handouts_hold_no_key_and_no_secret(course):
    course.write(
        "quiz.toml",
        'title = "Quiz"\n[[problem]]\nid = "confusion-rates"\ngiven = { tn = 277, fp = 25, fn = 116, tp = 44 }',
    )
    course.run("generate", "quiz.toml", "--format", "pdf", "--format", "html")
    with closing(sqlite3.connect(course / "course.db")) as database:
        [[secret]] = database.execute("SELECT secret FROM course")
    html = re.sub(r"base64,[^)]*", "", (course / "handouts/quiz/007.html").read_text(encoding="utf-8"))
    for text in html, "".join(pages(course / "handouts/quiz/007.pdf")):
        assert "277" in text
        assert not [
            word for word in ("0.305", "0.275", "0.917", "0.637", "0.638", secret.hex()) if word in text
        ]
    assert not re.search(r"(src|href)=.(?!data:)", html)


def test_the_sheets_examples_are_not_the_five_crabs_key(course):
    course.crabs()
    page = (course / "handouts/quiz/007.html").read_text(encoding="utf-8")
    assert not re.search(r"0\.833|5/6|2\.16|3\.3[12]", page[page.index("<body") :])


def test_pools_and_shuffling_are_drawn_for_each_student_and_frozen(course):
    course.run("roster", course.write("r.csv", "id,name\n" + "".join(f"{n},S {n}\n" for n in range(1, 13))))
    before = key(course, POOL)
    picks = {s: tuple(dict.fromkeys(i.split(".")[0] for t, i in before if t == s)) for s, _ in before}
    assert {len(own) for own in picks.values()} == {2}
    assert len(set(picks.values())) > 3
    assert key(course, POOL.replace('["knn"', '["lda-crabs", "knn"')) == before
    course.run("grade", "quiz.toml", "private/quiz/key.csv", "--dry-run")
    assert {(row["points"], row["max_points"]) for row in course.rows("private/quiz/dry-run/grades.csv")} == {
        ("10", "10")
    }


def test_versions_have_one_sheet_and_one_solution_each(course):
    answers = key(course, TWO.format("versions = 3"))
    course.run("generate", "quiz.toml")
    assert {path.name for path in (course / "handouts/quiz").iterdir()} == {
        "A.pdf",
        "B.pdf",
        "C.pdf",
        "print.pdf",
    }
    firsts = [text for text in pages(course / "handouts/quiz/print.pdf") if "Page 1 of" in text]
    assert [re.search(r"Version (.)", text)[1] for text in firsts] == list("ABCA")
    odds = answers["B", "logistic-predict.log_odds"]
    course.run(
        "grade", "quiz.toml", course.write("a.csv", f"student,version,2a\n007,b,{odds}\n102,,{odds}\n")
    )
    assert (course.grades()["007"]["points"], course.grades()["007"]["version"]) == ("1", "B")
    [case] = [case for case in course.rows("private/quiz/review.csv") if case["kind"] == "unmatched"]
    assert "which version" in case["reason"]
    course.run("assign", "quiz.toml", case["case"], "--version", "B")
    assert course.grades()["102"]["points"] == "1"
    course.run("grade", "quiz.toml", "private/quiz/key.csv", "--dry-run")
    assert [row["points"] for row in course.rows("private/quiz/dry-run/grades.csv")][-3:] == ["10"] * 3


def test_switching_to_versions_needs_a_reissue(course):
    key(course, TWO.format(""))
    course.write("quiz.toml", TWO.format("versions = 2"))
    assert "reissue" in course.run("generate", "quiz.toml", status=1).stderr
    course.run("reissue", "quiz.toml", "--all")
    assert {student for student, _ in key(course)} == {"A", "B"}


def test_a_draft_issues_nothing_and_shows_the_numbers_to_come(course):
    course.write("quiz.toml", TWO.format(""))
    record = (course / "course.db").read_bytes()
    course.run("generate", "quiz.toml", "--draft")
    course.run("solutions", "quiz.toml", "--draft", "--format", "html")
    assert (course / "course.db").read_bytes() == record
    assert not (course / "handouts").exists()
    assert "Draft" in pages(course / "private/quiz/draft/007.pdf")[0]
    assert list(key(course).values()) == [row["answer"] for row in course.rows("private/quiz/draft/key.csv")]


def test_reissue_replaces_only_what_was_chosen_and_asks_if_answers_exist(course):
    before = key(course, TWO.format(""))
    table = "student,item,answer\n" + "".join(f"{s},{item},{text}\n" for (s, item), text in before.items())
    course.run("grade", "quiz.toml", course.write("a.csv", table))
    arguments = "reissue", "quiz.toml", "--student", "007", "--problem", "logistic-predict"
    assert "--force" in course.run(*arguments, status=1).stderr
    assert key(course) == before
    course.run(*arguments, "--force")
    assert not (course / "private/quiz/solutions/007.html").exists()
    changed = {(student, item.split(".")[0]) for (student, item), _ in key(course).items() - before.items()}
    assert changed == {("007", "logistic-predict")}
    course.run("grade", "quiz.toml")
    assert [row["points"] for row in course.grades().values()] == ["5", "10", "10", "10"]


def test_labels_in_old_tables_keep_their_meaning_after_renumbering(course):
    before = key(course, TWO.format(""))
    course.run(
        "grade",
        "quiz.toml",
        course.write("a.csv", f"student,1a\n007,{before['007', 'confusion-rates.error_rate']}\n"),
    )
    course.write(
        "quiz.toml",
        'title = "Quiz"\n[[problem]]\nid = "logistic-predict"\n[[problem]]\nid = "confusion-rates"',
    )
    course.run("reissue", "quiz.toml", "--layout", "--force")
    course.run("grade", "quiz.toml")
    row = course.marks()["007", "confusion-rates.error_rate"]
    assert (row["label"], row["verdict"]) == ("2a", "correct")
    assert key(course) == before


def test_pinning_after_issue_is_reported_not_ignored(course):
    key(course, TWO.format(""))
    course.write(
        "quiz.toml", TWO.format("") + "given = { intercept = 1, slope = 2, x_new = 3, threshold = 0.5 }"
    )
    assert "--problem logistic-predict" in course.run("generate", "quiz.toml", "--format", "html").stderr


def test_steps_become_multiple_choice_on_the_sheet(course):
    answers = key(course, TWO.format("") + "choices = 4\nsteps.boundary.choices = 5")
    assert answers["007", "logistic-predict.probability"] in "ABCD"
    course.run("generate", "quiz.toml", "--format", "html")
    assert (course / "handouts/quiz/007.html").read_text(encoding="utf-8").count(
        'name="logistic-predict.boundary"'
    ) == 5
    course.run("grade", "quiz.toml", "private/quiz/key.csv", "--dry-run")
    assert {row["points"] for row in course.rows("private/quiz/dry-run/grades.csv")} == {"10"}


def test_renaming_keeps_numbers_and_a_namesake_gets_new_ones(course):
    before = key(course, TWO.format(""))
    course.run("rename", "quiz.toml", "first")
    assert key(course, exam="first") == before
    assert key(course, TWO.format("")) != before


def test_a_course_overrides_a_template_by_its_name(course):
    course.write("templates/rules.txt", "No phones.")
    course.crabs()
    assert "No phones." in (course / "handouts/quiz/007.html").read_text(encoding="utf-8")
    course.write("templates/rules.txt", "\n{% if %}")
    assert "rules.txt, line 2" in course.run("generate", "quiz.toml", status=1).stderr


THIRD = r"""
from autograder import Number, Problem
problem = Problem("own", title="Own", text="Take << x >>.")
problem.draw(lambda rng: {"x": 10})

@problem.step(Number(decimals=2), ask="Divide it by 3.")
def third(x):
    return x / 3
"""
CHOICES = 'title = "Quiz"\n[[problem]]\nid = "own"\nchoices = 4\n'


def test_issued_options_keep_their_tolerance_and_a_moved_key_may_leave_none_right(course):
    course.write("problems/own.py", THIRD)
    assert key(course, CHOICES) == key(course, CHOICES + "steps.third.decimals = 4")
    course.write("problems/own.py", THIRD.replace("x / 3", "x * 1000"))
    assert "which no option offers" in course.run("grade", "quiz.toml", status=1).stderr
    course.run("grade", "quiz.toml", "--accept-changes")
    assert set(key(course).values()) == {"10000.00"}


def test_each_sheet_starts_on_fresh_paper(course):
    course.write("problems/own.py", THIRD)
    course.run("generate", course.write("quiz.toml", CHOICES))
    assert ["Page 1 of 1" in text for text in pages(course / "handouts/quiz/print.pdf")][:7] == [
        1,
        0,
        1,
        0,
        1,
        0,
        1,
    ]


def test_what_cannot_be_rendered_names_the_sheet(course):
    course.write("problems/own.py", THIRD.replace("Take", r"$\\nope$"))
    course.write("quiz.toml", CHOICES)
    assert "the sheet of 007" in course.run("generate", "quiz.toml", "--format", "html", status=1).stderr
