"""What was decided must hold when files come again, sheets are reissued or settings change."""

from shutil import make_archive

import pytest

SCORES = "student,item,points,comment,marked_by\n"


def mark(course, value, *which):
    course.run("mark", "quiz.toml", value, *(which or ["--student", "007", "--item", "1e"]), "--reason", "x")


def test_a_score_sheet_with_more_rows_undoes_no_regrade_but_a_changed_cell_does(course):
    course.crabs()
    course.grade(SCORES + "007,1e,1,,Pat\n")
    mark(course, 2)
    course.grade(SCORES + "007,1e,1,,Pat\n102,1e,1,,Pat\n")
    assert course.points()["007"] == "2"
    course.grade(SCORES + "007,1e,1.5,,Pat\n")
    assert course.points()["007"] == "1.5"


def test_a_mark_settles_points_that_are_out_of_range(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,99,,Pat\n")
    mark(course, 9, "--case", course.cases()[0]["id"])
    assert (course.points()["007"], course.cases()) == ("9", [])


def test_a_comment_without_points_is_no_zero(course):
    course.crabs()
    course.grade(SCORES + "007,crabs,,Ask the lecturer,Pat\n")
    assert course.grades()["007"]["status"] == "review"


def test_a_reading_takes_the_place_of_an_earlier_mark(course):
    course.crabs()
    course.grade("student,1e\n007,5-Jun\n")
    course.run("dismiss", "quiz.toml", course.cases()[0]["id"])
    for student in "007", "102":
        course.run("read-as", "quiz.toml", "5/6", "--student", student, "--item", "1e")
    assert course.points() == {"007": "2", "102": "2", "103": "", "104": ""}


def test_after_a_reissue_old_rows_and_decisions_leave_the_student_missing(course):
    course.crabs()
    form = "Timestamp,Student ID,1a\n2026-09-14 19:00:00,007,0.4\n"
    course.grade(form)
    mark(course, 2)
    course.run("read-as", "quiz.toml", "2", "--student", "007", "--item", "1c")
    course.run("reissue", "quiz.toml", "--student", "007", "--force")
    course.grade(form + "2026-09-14 20:00:00,102,0.4\n")
    assert (course.points(), course.cases()) == ({"007": "", "102": "1", "103": "", "104": ""}, [])


def test_an_old_row_without_a_time_counts_for_new_numbers_only_once_assigned(course):
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    course.run("reissue", "quiz.toml", "--student", "007", "--force")
    course.grade("student,1a\n007,0.4\n102,0.4\n")
    [case] = course.cases()
    assert (case["kind"], course.points()["007"]) == ("outdated", "")
    course.run("assign", "quiz.toml", case["id"], "--student", "007")
    assert course.points()["007"] == "1"


def test_a_later_download_reopens_nothing(course):
    course.run("roster", course.write("c.csv", "Student,ID,SIS User ID,SIS Login ID\nAnn Lee,41,007,ann\n"))
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.5")
    uploads = course.write("in/leeann_LATE_41_900_a.txt", "1a: 0.4").parent
    form = "Timestamp,Student ID,1a\n2026-09-14 19:00:00,999,0.4\n"
    course.run("extend", "quiz.toml", "007", "2026-09-20")
    course.run("grade", "quiz.toml", uploads)
    course.grade(form)
    late, unmatched = course.cases()
    assert "extension" in late["reason"]
    course.run("late", "quiz.toml", "007", "--days", 0)
    course.run("dismiss", "quiz.toml", unmatched["id"])
    course.run("grade", "quiz.toml", make_archive(course / "canvas", "zip", uploads))
    course.grade(form + "2026-09-14 19:30:00,007,\n")
    assert (course.points(), course.cases()) == ({"007": "1"}, [])


def test_a_voided_file_counts_again_only_if_its_dates_now_read_otherwise(course):
    settings = (course / "course.toml").read_text()
    course.write("course.toml", settings + 'dates = "month-first"')
    course.crabs("deadline = 2026-09-14\nlate_penalty = 1")
    form = "Timestamp,Student ID,1a\n12/09/2026 10:00:00,007,0.4\n"
    course.grade(form, "in/form.csv")
    assert course.points()["007"] == "0"
    course.run("void", "quiz.toml", "in/form.csv")
    assert "voided" in course.grade(form, "in/form.csv").stderr
    course.write("course.toml", settings + 'dates = "day-first"')
    course.grade(form, "in/form.csv")
    assert "imported before" in course.grade(form, "in/form.csv").stderr
    assert course.points()["007"] == "1"
    course.run("void", "quiz.toml", "form.csv")
    assert course.points()["007"] == ""


@pytest.mark.parametrize(
    ("deadline", "time", "days"),
    [("2026-10-31", "2026-11-01 23:30", "1"), ("2027-03-13", "2027-03-15 00:30", "2")],
)
def test_days_late_follow_the_clock_when_it_changes(course, deadline, time, days):
    course.crabs(f"deadline = {deadline}")
    course.grade(f"time,student,1a\n{time},007,0.4\n")
    assert course.grades()["007"]["days_late"] == days


def test_the_only_version_need_not_be_named(course):
    course.crabs("versions = 1")
    course.grade("student,1a\n007,0.4\n")
    assert course.points()["007"] == "1"


def test_a_heading_can_stand_for_a_label_that_differs_between_sheets(course):
    problems = "".join(f'[[problem]]\nid = "knn"\nname = "p{n}"\n' for n in range(26))
    course.write("quiz.toml", f'title = "Quiz"\nshuffle = true\n{problems}')
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade("student,Response 1\n007,1\n102,1\n103,1\n104,1\n")
    course.run("assign", "quiz.toml", course.cases()[0]["id"], "--item", "1a")
    assert [row["label"] for row in course.marks().values() if row["answer"]] == ["1a"] * 4


def test_an_assigned_heading_keeps_its_meaning_where_it_has_one(course):
    course.crabs()
    course.write("quiz.toml", (course / "quiz.toml").read_text() + '[[problem]]\nid = "knn"')
    course.grade("student,2a\n007,0.4\n")
    course.run("generate", "quiz.toml", "--format", "html", "--force")
    course.run("assign", "quiz.toml", course.cases()[0]["id"], "--item", "1a")
    course.grade("student,2a\n102,0.4\n")
    answered = [(row["student"], row["label"]) for row in course.marks().values() if row["answer"]]
    assert answered == [("007", "1a"), ("102", "2a")]


@pytest.mark.parametrize(("before", "after"), [("versions = 2", ""), ("", "versions = 2")])
def test_answers_lapse_when_versions_are_switched(course, before, after):
    course.crabs(before)
    course.grade("student,version,1a\n007,A,0.4\n")
    course.write("quiz.toml", after + "\n" + (course / "quiz.toml").read_text().replace("versions = 2", ""))
    course.run("reissue", "quiz.toml", "--all", "--force")
    course.grade("student,version,1a\n102,A,0.4\n")
    assert (course.points(), course.cases()) == ({"007": "", "102": "1", "103": "", "104": ""}, [])
