"""Steps that an assessment leaves out, adds, or makes a bonus."""

import pytest

CRABS = """\
title = "Quiz"
{settings}
[[problem]]
id = "lda-crabs"
name = "crabs"
given = {{ a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }}
"""
ADDED = """
[problem.steps.why]
ask = 'Why is the rule linear at $x = << x_new >>$?'
answer = "Both species share the variance << variance | fixed(3) >>."
rubric = [{ points = 1, text = "Names the variance." }, { points = 2, text = "Cancels the squares." }]
"""


def issue(course, problem, top=""):
    course.write("quiz.toml", CRABS.format(settings=top) + problem)
    return course.run("generate", "quiz.toml", "--format", "html")


def page(course, path="handouts/quiz/007.html"):
    return (course / path).read_text(encoding="utf-8")


def grade_the_key(course):
    course.run("solutions", "quiz.toml", "--format", "html")
    rows = [row for row in course.rows("private/quiz/key.csv") if row["student"] == "007"]
    course.grade("student,item,answer\n" + "".join(f'007,{row["item"]},"{row["answer"]}"\n' for row in rows))


def test_an_omitted_step_is_not_asked_or_marked_but_is_worked_out_in_the_solution(course):
    issue(course, 'omit = ["prior_a", "variance"]\npoints = 10\n')
    assert "crabs.variance" not in page(course) and "pooled" not in page(course)
    grade_the_key(course)
    marks = {item: row for (_, item), row in course.marks().items()}
    assert len(marks) == 9 and marks["crabs.prior_b"]["label"] == "1a"
    assert course.grades()["007"]["percent"] == "100" and course.points()["007"] == "10"
    assert page(course, "private/quiz/solutions/007.html").count("Find the pooled") == 1
    course.run("export", "quiz.toml", "--to", "moodle", "-n", "1")
    questions, feedback = page(course, "private/quiz/moodle.xml").split("<generalfeedback")
    assert "Find the pooled" not in questions and "Find the pooled" in feedback


def test_issued_sheets_keep_a_step_that_is_omitted_later(course):
    issue(course, "")
    before = page(course)
    assert "with other steps" in issue(course, 'omit = ["variance"]\n').output
    assert page(course) == before


def test_an_added_part_is_asked_solved_and_left_to_a_person(course):
    issue(course, ADDED)
    assert "Why is the rule linear" in page(course) and "15 points" in page(course)
    assert "share the variance" not in page(course) and "Cancels" not in page(course)
    grade_the_key(course)
    solution = page(course, "private/quiz/solutions/007.html")
    assert "share the variance 0.833" in solution and "Cancels the squares" in solution
    assert [(case["kind"], case["item"]) for case in course.cases()] == [("written", "crabs.why")]
    assert course.grades()["007"]["max_points"] == "15"
    course.write("other.toml", CRABS.format(settings=""))
    course.run("generate", "other.toml", "--format", "html")
    assert "Why is the rule" not in page(course, "handouts/other/007.html")


def test_an_added_part_leaves_the_numbers_as_they_would_be(course):
    keys = []
    for added in "", ADDED:
        course.write("quiz.toml", f'title = "Quiz"\n[[problem]]\nid = "lda-crabs"\n{added}')
        course.run("solutions", "quiz.toml", "--draft", "--format", "html")
        keys.append([row for row in course.rows("private/quiz/draft/key.csv") if "why" not in row["item"]])
    assert keys[0] == keys[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('omit = ["varianc"]', "line 7 (problem 1 omit): lda-crabs has no step 'varianc'. Did you mean"),
        ('steps.variance.ask = "Why?"', "already uses the name variance"),
        ('steps.x_new.ask = "Why?"', "already uses the name x_new"),
        ('steps."a b".ask = "Why?"', "letters, digits and underscores"),
        ('steps.variance.answer = "So."', "Give its ask"),
        ('steps.why = { ask = "Why?", choices = 3 }', "no choices"),
        ('steps.why.ask = "Why is it << variance >>?"', "(problem 1 steps why): The question would show"),
        ('steps.why = { ask = "Why?", answer = "<< nothing >>" }', "(problem 1 steps why): 'nothing' is not"),
        ('steps.why = { ask = "Why?", answer = "<< 1 + >>" }', "This text can't be read"),
        (r"steps.why.ask = 'Why $\nosuch$?'", "(problem 1 steps why)"),
        ("bonus = true", "Everything is a bonus"),
    ],
)
def test_a_fault_names_its_setting_and_issues_nothing(course, settings, message):
    course.write("quiz.toml", f"{CRABS.format(settings='')}{settings}\n")
    assert message in course.run("generate", "quiz.toml", status=1).output
    assert "has not been issued" in course.run("score-sheet", "quiz.toml", status=1).output


BONUS = """\
steps.variance.bonus = true

[[problem]]
id = "knn"
points = 3
bonus = true
"""


def test_a_bonus_takes_grades_feedback_the_gradebook_and_the_term_past_100(course):
    category = '[[category]]\nname = "All"\nweight = 1\nassessments = ["quiz"]\n'
    course.write("course.toml", f"letters = {{ A = 90, F = 0 }}\n{category}")
    issue(course, BONUS)
    for text in "10 points in all, and a bonus of 5", "10 + 2 bonus points", ">3 bonus points", "Bonus.":
        assert text in page(course)
    grade_the_key(course)
    grades = course.grades()
    assert [grades["007"][name] for name in ("points", "max_points", "percent")] == ["15", "10", "150"]
    assert grades["102"]["max_points"] == "10"
    assert sum(float(row["max_points"]) for row in course.marks().values() if not row["bonus"]) == 10
    course.run("feedback", "quiz.toml", "--format", "html")
    assert "15 of 10 points" in page(course, "private/quiz/feedback/007.html")
    course.run("report", "quiz.toml")
    assert "150%" in page(course, "private/quiz/report.html")
    course.run("term")
    assert course.rows("private/term.csv")[0] == {
        "student": "007",
        "All": "150",
        "percent": "150",
        "letter": "A",
    }
    assert "past 100%" in course.run("gradebook", "quiz.toml", "--to", "moodle").output


def test_a_wrong_bonus_costs_nothing_under_negative_marks(course):
    issue(course, "steps.species.bonus = true\n", top="negative_marks = 1")
    course.grade("student,item,answer\n007,1a,0.4\n007,1j,A\n102,1a,0.4\n102,1j,B\n")
    assert sorted(course.points()[id] for id in ("007", "102")) == ["1", "1.5"]


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_an_export_leaves_the_bonus_out_and_says_so(course, lms):
    course.write("quiz.toml", CRABS.format(settings="") + BONUS)
    output = course.run("export", "quiz.toml", "--to", lms, "-n", "1").output
    assert "count a bonus in the total: crabs.variance, knn." in " ".join(output.split())
    if lms == "moodle":
        assert "crabs: 10" in output and "Nearest" not in page(course, "private/quiz/moodle.xml")
