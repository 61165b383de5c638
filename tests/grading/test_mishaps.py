"""Ordinary mishaps end in the right grade, a case or a refusal, and never in a wrong grade without a word."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

SCORES = "student,item,points,comment,marked_by\n"
PROOF = """\
# A proof

## What is two and two?

- [x] Four
- [ ] Five

## Prove it.

- [3] Counts.

Count them.
"""


def kinds(course):
    return [case["kind"] for case in course.cases()]


def state(course, student="007"):
    return course.points()[student], course.grades()[student]["status"]


def test_a_corrected_score_counts_and_going_back_to_an_old_one_is_a_case(course):
    course.crabs()
    for points, status in ("3", "graded"), ("1", "graded"), ("3", "review"):
        course.grade(SCORES + f"007,crabs,{points},,Pat\n", "scores.csv")
        assert state(course) == (points, status)
    course.run("grade", "quiz.toml", "scores.csv")
    [case] = course.cases()
    course.run("dismiss", "quiz.toml", case["id"])
    assert state(course) == ("3", "graded")


@pytest.mark.parametrize(("first", "second"), [("Pat", "Sam"), ("", ""), ("Pat", "Pat")])
def test_two_files_that_disagree_are_a_case_until_a_mark_or_a_correction(course, first, second):
    course.crabs()
    course.grade(SCORES + f"007,crabs,11,,{first}\n102,crabs,11,,{first}\n", "one.csv")
    course.grade(SCORES + f"007,crabs,3,,{second}\n102,crabs,3,,{second}\n", "two.csv")
    ann, jose = course.cases()
    assert (ann["kind"], jose["kind"]) == ("conflict", "conflict")
    assert "11 for crabs in one.csv" in ann["reason"]
    course.run("mark", "quiz.toml", 7, "--case", ann["id"], "--reason", "Between the two")
    course.grade(SCORES + f"007,crabs,3,,{second}\n102,crabs,11,,{second}\n", "two.csv")
    assert (state(course), state(course, "102")) == (("7", "graded"), ("11", "graded"))


def test_two_markers_in_one_file_are_a_case(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,11,,Pat\n007,crabs,3,,Sam\n")
    assert kinds(course) == ["conflict"]


def test_a_cleared_row_takes_its_points_back(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,9,Neat,Pat\n102,crabs,,,\n", "scores.csv")
    course.grade(SCORES + "007,crabs,,,\n102,crabs,9,Neat,Pat\n", "scores.csv")
    assert (state(course), state(course, "102")) == (("", "missing"), ("9", "graded"))
    [case] = course.cases()
    course.run("dismiss", "quiz.toml", case["id"])
    assert (case["kind"], course.cases(), state(course)) == ("cleared", [], ("", "missing"))


def test_a_row_cleared_in_a_copy_under_another_name_is_a_case(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,9,,\n102,crabs,5,,\n", "scores.csv")
    course.grade(SCORES + "007,crabs,,,\n102,crabs,5,,\n", "scores (1).csv")
    assert (state(course), kinds(course)) == (("9", "review"), ["cleared"])
    course.run("void", "quiz.toml", "scores.csv")
    assert (state(course), state(course, "102"), kinds(course)) == (("", "missing"), ("5", "graded"), [])


def test_markers_who_each_fill_half_of_a_copy_need_no_review(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,9,,\n102,crabs,,,\n", "pat/scores.csv")
    course.grade(SCORES + "007,crabs,,,\n102,crabs,5,,\n", "sam/scores.csv")
    assert (course.points(), kinds(course)) == ({"007": "9", "102": "5", "103": "", "104": ""}, [])


def test_a_percentage_in_a_workbook_is_a_share_and_a_hidden_worksheet_is_reported(course):
    course.crabs()
    book = openpyxl.Workbook()
    for sheet, points in (book.active, 0.75), (book.create_sheet("Old"), 0.1):
        sheet.append(["student", "item", "points"])
        sheet.append(["007", "crabs", points])
        sheet["C2"].number_format = "0%"
    book["Old"].sheet_state = "hidden"
    book.save(course / "scores.xlsx")
    assert "Old" in course.run("grade", "quiz.toml", "scores.xlsx").stderr
    assert state(course) == ("9", "graded")


def test_a_later_row_that_costs_points_may_be_a_classmates(course):
    course.crabs()
    rows = ["10:00,102,0.4,2", "11:00,102,0.5,2", "10:00,007,0.1,2", "11:00,007,0.4,2"]
    course.grade("Timestamp,Student ID,1a,1c\n" + "".join(f"2026-09-14 {row}\n" for row in rows))
    [case] = course.cases()
    assert (case["kind"], case["students"], state(course)) == ("replaced", ["102"], ("2", "graded"))
    course.run("assign", "quiz.toml", case["id"], "--student", "103")
    assert (state(course, "102"), state(course, "103")) == (("2", "graded"), ("1", "graded"))


def test_late_answers_stay_late_when_they_come_again_without_times(course):
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.25")
    course.grade("Timestamp,Student ID,1a,1c\n2026-09-15 10:00,007,0.4,2\n", "form.csv")
    course.grade("student,1a,1c\n007,0.4,2\n", "copy.csv")
    assert (state(course), course.grades()["007"]["days_late"]) == (("1.5", "graded"), "1")


def test_an_abbreviated_zone_is_the_courses_own(course):
    course.write("course.toml", 'timezone = "Asia/Shanghai"')
    course.crabs("deadline = 2026-09-14 21:00:00\nlate_penalty = 0.5")
    course.grade("Timestamp,Student ID,1a\n2026-09-14 20:00 CST,007,0.4\n")
    assert state(course) == ("1", "graded")


def moodle(course, status):
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.5")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Ann Lee_7_assignsubmission_file/a.txt", "1a: 0.4")
    course.grade(buffer.getvalue(), "moodle.zip")
    header = "Identifier,Full name,Email address,Status,Grade,Grade can be changed,Last modified (submission)"
    row = f'Participant 7,Ann Lee,ann@example.edu,"{status}",,Yes,"Tuesday, 15 September 2026, 5:11 AM"'
    course.grade(f"{header}\n{row}\n", "worksheet.csv")


def test_moodles_extension_is_honoured_as_long_as_its_worksheet_counts(course):
    moodle(course, "Submitted for grading - Extension granted until: Friday, 18 September 2026, 11:00 PM")
    assert state(course) == ("1", "graded")
    assert "by the LMS: extend" in course.run("history", "quiz.toml", "007").stdout
    course.run("void", "quiz.toml", "worksheet.csv")
    course.grade("Timestamp,Student ID,1c\n2026-09-15 10:00,007,2\n", "form.csv")
    assert course.marks()["007", "crabs.mean_a"]["points"] == "0.5"


def test_a_draft_in_moodle_counts_only_once_assigned(course):
    moodle(course, "Draft (not submitted)")
    [case] = course.cases()
    assert ("draft" in case["reason"], state(course)) == (True, ("", "missing"))
    course.run("assign", "quiz.toml", case["id"], "--student", "007")
    assert state(course) == ("0.5", "graded")


def test_a_mark_by_hand_outlasts_a_merge_a_changed_answer_and_a_dismissal(course):
    course.crabs("versions = 1")
    course.grade("student,1e\n104,9\n")
    course.run("mark", "quiz.toml", 1.5, "--student", "104", "--item", "1e", "--reason", "Good method")
    course.run("merge", "103", "104")
    course.grade("student,1e\n103,8\n", "again.csv")
    course.run("dismiss", "quiz.toml", course.cases()[0]["id"])
    assert state(course, "103") == ("1.5", "graded")
    assert course.marks()["103", "crabs.variance"]["feedback"] == "Good method"


@pytest.mark.parametrize("by_command", [False, True])
def test_a_problem_scored_as_a_whole_shows_one_score_and_one_comment(course, by_command):
    course.crabs()
    course.grade("student,1a\n007,0.4\n" if by_command else SCORES + "007,crabs,7,Sound work,Pat\n")
    if by_command:
        course.run("mark", "quiz.toml", 7, "--student", "007", "--item", "1", "--reason", "Sound work")
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    page = (course / "private/quiz/feedback/007.html").read_text(encoding="utf-8")
    assert (page.count("Sound work"), "7 of 12" in page, "0.58 of" in page) == (1, True, False)


@pytest.fixture
def proof(course):
    course.write("problems/proof.md", PROOF)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "proof"')
    course.run("generate", "quiz.toml", "--format", "html")
    return course


def test_a_written_step_that_is_in_nobodys_rows_awaits_points(proof):
    proof.grade("student,1a\n007,Four\n102,Four\n")
    assert [(case["kind"], case["students"]) for case in proof.cases()] == [("unscored", ["007", "102"])]
    proof.grade(SCORES + "007,1b,2,,Pat\n", "scores.csv")
    assert (state(proof), state(proof, "102")) == (("3", "graded"), ("1", "review"))


def test_a_written_step_that_a_classmate_answered_is_blank_and_an_answer_is_never_closed_unmarked(proof):
    proof.grade("student,1a,1b\n007,Four,\n102,Four,By counting\n")
    [case] = proof.cases()
    assert (state(proof), case["students"]) == (("1", "graded"), ["102"])
    assert "can't be closed unmarked" in proof.run("dismiss", "quiz.toml", case["id"], status=1).stderr


def test_negative_marks_take_no_problem_below_zero(proof):
    proof.write("quiz.toml", "negative_marks = 0.5\n" + (proof / "quiz.toml").read_text())
    proof.grade("student,1a,1b\n007,Five,\n102,Five,By counting\n")
    proof.run("mark", "quiz.toml", 3, "--student", "102", "--item", "1b", "--reason", "Right")
    assert (state(proof), state(proof, "102")) == (("0", "graded"), ("2.5", "graded"))


def test_a_release_stops_for_students_at_work_and_for_open_cases(course):
    course.crabs("online = true\ntime_limit = 60")
    course.grade("student,1a\n007,5-Jun\n")
    message = course.run("release", "quiz.toml", status=1).stderr
    assert "4 students have not handed in" in message
    assert "1 case awaits review" in message
    assert "release" not in course.run("history", "quiz.toml").stdout
    assert "Released" in course.run("release", "quiz.toml", "--force").stderr


@pytest.mark.parametrize(
    ("item", "typed", "points"),
    [
        ("crabs", "9/12", "9"),
        ("crabs", "10,5 / 12", "10.5"),
        ("crabs", "12/12", "12"),
        ("crabs", "9 of 12", "9"),
        ("crabs", "1/2", "0.5"),
        ("crabs", "7 1/2", "7.5"),
        ("crabs", "3/4", "0.75"),
        ("crabs", "3/5", None),
        ("crabs", "8/10", None),
        ("crabs", "4/4", None),
        ("crabs.variance", "2/2", "2"),
        ("crabs.variance", "1/2", None),
    ],
)
def test_points_written_with_their_maximum_are_no_fraction_of_a_point(course, item, typed, points):
    course.crabs()
    course.grade(SCORES + f'007,{item},"{typed}",,\n')
    assert ("points" in kinds(course), course.points()["007"]) == (points is None, points or "0")


def test_a_score_sheet_of_shares_is_refused(course):
    course.crabs()
    shares = SCORES + "007,crabs,0.75,,\n102,crabs,0.5,,\n103,crabs,0.9,,\n104,crabs,0.85,,\n"
    assert "could be shares" in course.grade(shares, status=1).stderr
    course.grade(shares.replace("0.9", "9"))
    assert state(course) == ("0.75", "graded")


def test_a_percentage_in_an_xls_file_is_told_from_points(course):
    """Both cells hold 0.75, and the first shows it as 75%."""
    course.crabs()
    course.grade((Path(__file__).parent / "data/scores.xls").read_bytes(), "scores.xls")
    assert [course.points()[student] for student in ("007", "102")] == ["9", "0.75"]


def test_points_leave_a_student_whose_id_is_corrected_in_the_score_sheet(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,9,,\n103,crabs,5,,\n104,crabs,2,,\n", "scores.csv")
    course.grade(SCORES + "102,crabs,9,,\n103,crabs,5,,\nakim2@example.edu,crabs,2,,\n", "scores.csv")
    assert course.points() == {"007": "", "102": "9", "103": "5", "104": "2"}
    assert [(case["kind"], case["students"]) for case in course.cases()] == [("cleared", ["007"])]
    course.run("void", "quiz.toml", 2)
    assert "voided" in course.run("grade", "quiz.toml", "scores.csv").stderr
    assert state(course) == ("9", "graded")


def test_another_markers_file_under_the_same_name_takes_no_points_away(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,9,,\n", "scores.csv")
    course.grade(SCORES + "102,crabs,5,,\n", "scores.csv")
    assert (state(course), kinds(course)) == (("9", "graded"), [])


def test_a_problem_that_was_added_before_the_answers_came_in_is_no_silent_zero(course):
    course.crabs()
    course.write("quiz.toml", (course / "quiz.toml").read_text() + '[[problem]]\nid = "z-p-value"\n')
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade("student,1a\n007,0.4\n102,0.4\n", "first.csv")
    course.grade("student,1a,2c\n103,0.4,reject\n104,0.4,\n", "second.csv")
    [case] = course.cases()
    assert (case["item"], case["students"]) == ("z-p-value", ["007", "102"])
    course.run("mark", "quiz.toml", "100%", "--case", case["id"], "--reason", "Never handed out")
    assert (kinds(course), state(course)[1]) == ([], "graded")


def test_late_answers_stay_late_when_a_spreadsheet_respells_them_and_a_change_is_a_case(course):
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.25")
    course.grade("Timestamp,Student ID,1a,1c\n2026-09-15 10:00,007,0.400,2.000\n", "form.csv")
    course.grade("student;1a;1c\n007;0,4;2\n", "copy.csv")
    assert state(course) == ("1.5", "graded")
    course.grade("student,1a,1c\n007,2/5,2\n", "edited.csv")
    [case] = course.cases()
    course.run("dismiss", "quiz.toml", case["id"])
    assert (case["kind"], state(course)) == ("replaced", ("1.75", "graded"))


def test_clearing_a_cell_that_was_no_points_closes_its_case(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,99,,\n102,crabs,5,,\n", "scores.csv")
    assert kinds(course) == ["points"]
    course.grade(SCORES + "007,crabs,,,\n102,crabs,5,,\n", "scores.csv")
    assert (state(course), kinds(course)) == (("", "missing"), [])


def test_another_files_empty_cell_does_not_close_the_case_of_unusable_points(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,99,,Pat\n", "pat.csv")
    course.grade(SCORES + "007,crabs,,,Sam\n102,crabs,5,,Sam\n", "sam.csv")
    assert kinds(course) == ["points"]


@pytest.mark.parametrize(("first", "expected"), [("pat.csv", ["cleared"]), ("sam.csv", [])])
def test_clearing_unusable_points_leaves_only_the_case_for_what_that_file_held_before(
    course, first, expected
):
    course.crabs()
    course.grade(SCORES + "007,crabs,4,,\n", first)
    for points in "99", "":
        course.grade(SCORES + f"007,crabs,{points},,\n102,crabs,5,,\n", "pat.csv")
    assert kinds(course) == expected


def test_of_a_reading_and_a_mark_by_hand_the_later_counts(course):
    course.crabs()
    course.grade("student,1a\n007,see below\n")
    about = "--student", "007", "--item", "1a", "--reason", "Looked again"
    course.run("read-as", "quiz.toml", "0.4", *about)
    course.run("mark", "quiz.toml", "0.25", *about)
    assert state(course) == ("0.25", "graded")
    course.run("read-as", "quiz.toml", "0.9", *about)
    assert state(course) == ("0", "graded")


def test_late_work_that_was_accepted_keeps_its_penalty_in_a_copy_without_times(course):
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.25")
    course.grade("Timestamp,Student ID,1a,1c\n2026-09-15 10:00,007,0.4,2\n", "form.csv")
    course.run("late", "quiz.toml", "007", "--use")
    course.grade("student,1a,1c\n007,0.4,2\n", "copy.csv")
    assert state(course) == ("1.5", "graded")
