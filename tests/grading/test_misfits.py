"""Answers that belong to another sheet, or to none, never end as a silent grade."""

from contextlib import suppress
from random import Random

import pytest

from autograder import AutograderError, Course, Decide, Exam, grade, recorded
from autograder.grading import mark_students
from autograder.grading.freshness import can_mark_singly
from autograder.grading.holds import Cause, holds
from autograder.tables import write_csv

IDS = "007", "102", "103", "104"
PROBLEMS = "ols-sums", "logistic-predict", "lda-priors"


@pytest.fixture(autouse=True)
def same_numbers_each_time(monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", bytes)


def issue(course, settings="", exam="quiz", problems=PROBLEMS):
    """Each student's or version's right answers, by label."""
    listed = "".join(f'[[problem]]\nid = "{id}"\n' for id in problems)
    course.write(f"{exam}.toml", f'title = "Quiz"\n{settings}\n{listed}')
    course.run("solutions", f"{exam}.toml", "--format", "html")
    keys = {}
    for row in course.rows(f"private/{exam}/key.csv"):
        own, number = keys.setdefault(row["student"], {}), problems.index(row["item"].split(".")[0]) + 1
        part = sum(label.startswith(str(number)) for label in own)
        own[f"{number}{chr(ord('a') + part)}"] = row["answer"]
    return keys


def hand_in(course, rows, *options, status=0, name="answers.csv"):
    labels = list(dict.fromkeys(label for own in rows.values() for label in own))
    cells = [[who, *(own.get(label, "") for label in labels)] for who, own in rows.items()]
    path = course.write(name, write_csv(["student", *labels], cells))
    return course.run("grade", "quiz.toml", path, *options, status=status).stderr


def state(course, who):
    return course.grades()[who]["percent"], course.grades()[who]["status"]


def misfits(course):
    return {case["students"][0]: case for case in course.cases() if case["kind"] == "misfit"}


def followed(course, who):
    return [
        row for (own, _), row in course.marks().items() if (own, row["verdict"]) == (who, "follow-through")
    ]


FULL = "100", "graded"


@pytest.fixture
def keys(course):
    return issue(course)


def test_a_classmates_sheet_is_named_and_one_decision_marks_the_answers_on_it(course, keys):
    hand_in(course, keys | {"007": keys["102"]})
    [case] = course.cases()
    assert (case["students"], "José Núñez (102)" in case["reason"]) == (["007"], True)
    assert state(course, "007")[1] == "review"
    course.run("assign", "quiz.toml", case["id"], "--sheet", "fitting")
    assert ([state(course, who) for who in IDS], course.cases()) == ([FULL] * 4, [])
    course.run("grade", "quiz.toml", course.write("scores.csv", "student,item,points\n007,1a,0\n"))
    assert (course.marks()["007", "logistic-predict.log_odds"]["verdict"], course.cases()) == ("correct", [])
    course.run("undo", "quiz.toml", 1)
    assert "007" in misfits(course)


@pytest.mark.parametrize("order", [("007", "102"), ("102", "007")])
def test_swapped_rows_go_to_their_students_in_either_order(course, keys, order):
    hand_in(course, keys | {"007": keys["102"], "102": keys["007"]})
    cases = misfits(course)
    for here, there in order, reversed(order):
        course.run("assign", "quiz.toml", cases[here]["id"], "--student", there)
    assert ([state(course, who) for who in IDS], course.cases()) == ([FULL] * 4, [])


@pytest.mark.parametrize("decision", [("--version", "B"), ("--sheet", "fitting")])
def test_the_wrong_version(course, decision):
    hand_in(course, {"007": issue(course, "versions = 3")["B"] | {"version": "A"}})
    case = misfits(course)["007"]
    assert "version B, not version A" in case["reason"]
    course.run("assign", "quiz.toml", case["id"], *decision)
    assert (state(course, "007"), course.grades()["007"]["version"], course.cases()) == (FULL, "B", [])


def test_answers_to_numbers_that_were_reissued(course, keys):
    course.run("reissue", "quiz.toml", "--student", "007", "--problem", "ols-sums")
    hand_in(course, keys)
    case = misfits(course)["007"]
    assert "ols-sums fit an earlier sheet" in case["reason"]
    course.run("assign", "quiz.toml", case["id"], "--sheet", "fitting")
    assert state(course, "007") == FULL
    course.run("feedback", "quiz.toml", "--format", "html")
    assert keys["007"]["1a"].lstrip("-") in (course / "private/quiz/feedback/007.html").read_text("utf-8")
    course.run("mark", "quiz.toml", "0", "--student", "007", "--item", "1a", "--reason", "x")
    assert state(course, "007") != FULL


@pytest.mark.parametrize("problems", [PROBLEMS, ("slope-test", "confusion-rates", "odds-ratios")])
def test_a_row_of_another_assessment_is_named_and_can_be_left_out(course, keys, problems):
    other = issue(course, exam="homework", problems=problems)
    hand_in(course, keys)
    hand_in(course, {"007": {label: text for label, text in other["007"].items() if label in keys["007"]}})
    case = misfits(course)["007"]
    assert "sheet of homework" in case["reason"]
    assert (
        "no fitting sheet"
        in course.run("assign", "quiz.toml", case["id"], "--sheet", "fitting", status=1).stderr
    )
    course.run("assign", "quiz.toml", case["id"], "--sheet", "none")
    assert (state(course, "007"), course.cases()) == (FULL, [])


def test_a_table_that_sits_one_row_off_is_refused_before_any_mark_moves(course, keys):
    hand_in(course, keys)
    shifted = dict(zip(IDS, [*list(keys.values())[1:], keys["007"]], strict=True))
    message = hand_in(course, shifted, status=1, name="off.csv")
    assert "off.csv was not recorded: 4 of the 4 rows" in message
    assert ([state(course, who) for who in IDS], course.cases()) == ([FULL] * 4, [])
    hand_in(course, shifted, "--force", name="off.csv")
    assert misfits(course).keys() == set(IDS)
    hand_in(course, shifted | {"999": keys["007"]}, name="again.csv")


def test_answers_to_a_lost_records_numbers_are_refused(course, keys, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", lambda size: b"x" * size)
    (course / "course.db").unlink()
    course.run("init")
    course.run("roster", "roster.csv")
    issue(course)
    assert "this course.db issued" in hand_in(course, keys, status=1)


def test_a_bare_table_of_points_is_not_taken_for_answers(course):
    course.crabs()
    assert '"1a points"' in course.grade("student,1a,1c,1e\n007,1,1,0.5\n102,0,1,2\n", status=1).stderr
    course.grade("student,1a,1c,1d\n007,0.4,2,3\n102,0,1,1\n")


@pytest.fixture
def crib(course, keys):
    """The case of a student who hands in the answers to a sheet that nobody has."""
    hand_in(course, keys)
    course.run("roster", "--add", course.write("late.csv", "id,name\n105,Bo Ek\n"))
    course.run("solutions", "quiz.toml", "--draft", "--format", "html")
    rows = [row for row in course.rows("private/quiz/draft/key.csv") if row["student"] == "105"]
    hand_in(course, {"007": {row["item"]: row["answer"] for row in rows}}, name="crib.csv")
    return misfits(course)["007"]


def test_follow_through_waits_for_a_person_who_may_give_it(course, crib):
    assert "No other sheet" in crib["reason"]
    assert {(row["points"], "waits" in row["feedback"]) for row in followed(course, "007")} == {("0", True)}
    course.run("assign", "quiz.toml", crib["id"], "--sheet", "own")
    assert {row["points"] == row["max_points"] for row in followed(course, "007")} == {True}
    assert (state(course, "007")[1], course.cases()) == ("graded", [])


def test_dismissing_leaves_it_withheld_and_says_so(course, crib):
    course.run("dismiss", "quiz.toml", crib["id"])
    assert {(row["points"], "decided" in row["feedback"]) for row in followed(course, "007")} == {("0", True)}
    assert state(course, "007")[1] == "graded"


def test_a_sheet_issued_later_changes_no_case(course, crib):
    course.run("generate", "quiz.toml", "--format", "html")
    course.run("grade", "quiz.toml")
    assert misfits(course)["007"] == crib


def test_deciding_on_misfits_singly_equals_marking_everything(course, keys):
    random = Random(0)
    hand_in(
        course, dict(zip(IDS, (keys[who] for who in ("102", "007", "103", "103")), strict=True)), "--force"
    )
    with Course(course.path) as opened:
        exam = Exam(opened, "quiz.toml")
        for _ in range(15):
            by, case = Decide(exam), random.choice([case.id for case in recorded(exam)[1]] or ["none"])
            with suppress(AutograderError):
                match random.randrange(4):
                    case 0:
                        by.assign(case, sheet=random.choice(["fitting", "own", "none"]))
                    case 1:
                        by.assign(case, student=random.choice(IDS))
                    case 2:
                        by.dismiss(case)
                    case 3:
                        by.undo(random.randint(1, 4))
            assert can_mark_singly(exam)
            mark_students(exam, by.touched)
            exam.record.rows("DELETE FROM key_indexes")
            (grades, cases), anew = recorded(exam), grade(exam, dry_run=True)
            assert cases == anew.cases
            assert [(g.status, g.marks) for g in grades.values()] == [
                (g.status, g.marks) for g in anew.grades.values()
            ]


def test_feedback_on_a_classmates_sheet_is_held_back_while_the_classmate_can_hand_in(course):
    keys = issue(course, "deadline = 2020-01-01")
    hand_in(course, {"007": keys["102"]})
    course.run("assign", "quiz.toml", misfits(course)["007"]["id"], "--sheet", "fitting")
    course.run("extend", "quiz.toml", "102", "2999-01-01")
    with Course(course.path) as opened:
        assert {key: hold.cause for key, hold in holds(Exam(opened, "quiz.toml")).items()} == {
            1: Cause.SHARED_PROBLEM,
            2: Cause.OWN_DEADLINE,
        }


def test_a_crib_that_fills_in_only_what_pays_gets_no_follow_through(course):
    issue(course, problems=("logistic-predict", "ols-sums", "lda-priors", "slope-test", "ols-simple"))
    hand_in(course, {"007": {"1a": "1.234", "1b": "0.775"}, "102": {"1a": "1.234"}})
    assert misfits(course).keys() == {"007"}
    assert [row["points"] for row in followed(course, "007")] == ["0"]


def test_a_crib_gets_no_follow_through_on_a_sheet_too_short_for_three_misses(course):
    issue(course, problems=["z-p-value"])
    own = next(row for row in course.rows("private/quiz/key.csv") if row["item"] == "z-p-value.p_value")
    tail = next(row for row in course.rows("private/quiz/key.csv") if row["item"] == "z-p-value.tail")
    sides = round(float(own["answer"]) / float(tail["answer"]))
    hand_in(course, {own["student"]: {"1a": "0.2173", "1b": f"{0.2173 * sides:.4f}"}})
    assert state(course, own["student"]) == ("0", "review")
    assert followed(course, own["student"]) and own["student"] in misfits(course)


def test_one_lucky_number_does_not_hide_a_row_of_another_assessment(course):
    problems = "lda-crabs", "z-p-value"
    keys, other = issue(course, problems=problems), issue(course, exam="homework", problems=problems)
    hand_in(course, {"007": other["007"] | {"1e": keys["007"]["1e"]}})
    assert "sheet of homework" in misfits(course)["007"]["reason"]
