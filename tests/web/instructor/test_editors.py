import tomllib

import pytest

from autograder.web.instructor.histogram import histogram

QUIZ = "/assessments/quiz"
TEXT = """\
title = 'Quiz'  # Week 3.
instructions = '''
Work alone.
Take $\\alpha = 0.05$.'''
deadline = 2030-03-14
late_penalty = 0.125
tables = ["F", "z"]
paper = "a4"
attempts = 7

# The long one.
[[problem]]
id = "lda-crabs"
omit = ["prior_b", "prior_a"]
steps.variance = { decimals = 2 }

[[problem]]
id = "knn"
"""


@pytest.fixture
def quiz(course):
    return course.write("quiz.toml", TEXT)


def test_saving_an_untouched_form_changes_no_byte(course, quiz, visit):
    before = (course / "course.toml").read_bytes()
    for page in f"{QUIZ}/settings", f"{QUIZ}/problems", "/settings", "/grades/categories":
        assert "Saved." in visit(page).send(page)
    assert (quiz.read_text(), (course / "course.toml").read_bytes()) == (TEXT, before)


def test_settings_are_written_beside_their_comments_and_can_be_undone(quiz, visit):
    saved = visit(f"{QUIZ}/settings").send(
        "/settings", title="Quiz 3", late_penalty="7,5", attempts="unlimited"
    )
    changes = {"'Quiz'": '"Quiz 3"', "0.125": "0.075", "= 7": '= "unlimited"'}
    expected = TEXT
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert quiz.read_text() == expected
    saved.send("/undo")
    assert quiz.read_text() == TEXT


def test_an_opening_time_does_not_put_a_paper_exam_online(course, visit):
    course.crabs()
    visit(f"{QUIZ}/settings").send("/settings", opens="2030-01-01T09:00")
    assert tomllib.loads((course / "quiz.toml").read_text())["online"] is False


def test_a_wrong_value_is_shown_beside_its_box(course, quiz, visit):
    for page, typed, message in [
        ("settings", {"versions": "27"}, "Versions It must be less than or equal to 26"),
        ("settings", {"late_penalty": "150"}, "late, in % Give a percentage"),
        ("settings", {"opens": "2031-01-01T09:00"}, "Due It would be due before it opens"),
        ("settings", {"deadline": "soon"}, "Due Give a day and a time"),
        ("settings", {"title": " "}, "Title It is missing"),
        ("settings", {"instructions": "$\\nonsense$"}, "nonsense"),
        ("settings", {"append": ("a.pdf", "no PDF")}, "Pages at the end"),
        ("settings", {"formula_sheet": ("code.py", "x = 1")}, "wrong kind of file"),
        ("problems", {"points__1": "-2"}, "Points Give a number"),
        ("problems", {"steps__1": []}, "No step is left"),
    ]:
        assert message in visit(f"{QUIZ}/{page}").send(page, 400, **typed)
    assert quiz.read_text() == TEXT
    assert not list(course.path.glob("attachments/*"))


def test_an_edit_made_elsewhere_is_never_overwritten(quiz, visit):
    settings, problems = visit(f"{QUIZ}/settings"), visit(f"{QUIZ}/problems")
    quiz.write_text(theirs := TEXT.replace("0.125", "0.5"))
    refused = settings.send("/settings", 400, title="My new title")
    assert "changed elsewhere" in refused and "You had typed: My new title" in refused
    refused.send("/settings")  # The page now holds their value.
    assert quiz.read_text() == theirs
    saved = problems.send("/problems", do="swap 1")
    assert "changed elsewhere" in problems.send("/problems", 400, do="remove 0")
    assert "late_penalty = 0.5" in quiz.read_text()
    quiz.write_text(quiz.read_text() + "# Later.\n")
    assert "changed elsewhere" in saved.send("/undo", 400)


def test_problems_are_added_once_ordered_and_pooled(quiz, visit):
    bank = visit("/bank?to=quiz&q=knn&problem=knn")
    for _ in range(2):
        assert "3 problems" in bank.send("/add")
    page = visit(f"{QUIZ}/problems").send("/problems", do="pool 2", points__0="10", points__1="4")
    assert "2 problems · 14 points" in page
    assert "only 2 problems" in page.send("/problems", 400, pick__1="3")
    page.send("/problems", do="swap 1")
    pool, crabs = tomllib.loads(quiz.read_text())["problem"]
    assert pool == {"pick": 1, "points": 4, "pool": ["knn", {"id": "knn", "name": "knn-2"}]}
    assert crabs == tomllib.loads(TEXT)["problem"][0] | {"points": 10}


def test_new_assessments_take_no_name_that_is_in_use(course, quiz, visit):
    for title in "Quiz", "course", "../Übung 1!":
        visit(f"/bank?title={title}&problem=knn").send("/add")
    names = {path.stem for path in course.path.glob("*.toml")}
    assert names == {"course", "course-2", "quiz", "quiz-2", "übung-1"}
    visit("/assessments/quiz-2/settings").send("/delete")
    assert quiz.read_text() == TEXT and not (course / "quiz-2.toml").exists()


def test_categories_keep_their_patterns_and_give_the_terms_grade(course, visit):
    course.crabs()
    course.grade("student,item,points\n007,crabs,9\n102,crabs,12\n")
    course.write(
        "course.toml", '[[category]]  # Weekly.\nname = "Quizzes"\nweight = 1\nassessments = ["q*"]\n'
    )
    page = visit("/grades/categories")
    assert "is in Quizzes too" in page.send(
        "/categories", 400, name__1="B", weight__1="1", assessments__1="quiz"
    )
    assert "Give each letter once" in page.send("/categories", 400, letters="A 90, A 80")
    page.send("/categories", weight__0="40", letters="A = 90; B 70%, F: 0")
    assert (
        '# Weekly.\nname = "Quizzes"\nweight = 40\nassessments = ["q*"]'
        in (course / "course.toml").read_text()
    )
    course.run("grade", "quiz.toml")
    grades = visit("/grades?sort=-percent")
    assert "José Núñez 102 100 100 A Ann Lee 007 75 75 B" in grades
    grades.send("/gradebook", to="/instructor/grades/term")
    assert course.rows("private/term.csv")[0]["letter"] == "B"


def test_the_plot_puts_full_marks_in_the_last_tenth_and_a_bonus_beyond():
    bars = histogram([0, 0.7, 0.699, 1, 0.9, 1.05])
    assert {bar.start: bar.students for bar in bars if bar.students} == {0: 1, 60: 1, 70: 1, 90: 2, 100: 1}


def test_a_logo_and_practice_are_set_for_the_course(course, quiz, visit):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'
    assert "Logo" in visit("/settings").send("/settings", 400, logo=("crest.png", "no picture"))
    visit("/settings").send("/settings", logo=("crest.svg", svg), paper="a4")
    visit("/bank?q=knn&problem=knn").send("/practice", offer="on")
    settings = tomllib.loads((course / "course.toml").read_text())
    assert (settings["logo"], settings["paper"], settings["practice"]) == (
        "attachments/crest.svg",
        "a4",
        ["knn"],
    )
    visit("/settings").send("/settings", logo__remove="attachments/crest.svg")
    assert "logo" not in (course / "course.toml").read_text()


def test_a_category_can_be_mended_after_its_assessment_is_deleted(course, quiz, visit):
    course.write("course.toml", 'category = [{ name = "All", weight = 1, assessments = ["gone", "quiz"] }]')
    assert "There is no assessment 'gone'" in visit("/grades")
    visit("/grades/categories").send("/categories")
    assert tomllib.loads((course / "course.toml").read_text())["category"][0]["assessments"] == ["quiz"]
