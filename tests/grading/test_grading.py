import io
import json
import re
import zipfile

import pytest
from pypdf import PdfReader


def saved(course, student, answers, exam="quiz"):
    """The file that the student's HTML sheet saves."""
    page = (course / f"handouts/{exam}/{student}.html").read_text(encoding="utf-8")
    sheet = re.search(r'data-sheet="(\w+)"', page)[1]
    return json.dumps(
        {"format": "autograder-answers", "sheet": sheet, "student": student, "answers": answers}
    )


def zipped(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "table",
    [
        "student,item,answer\n007,crabs.prior_a,2/5\n007,crabs.variance,0.5\n",
        "student,crabs.prior_a,crabs.variance\n007,2/5,0.5\n",
        "id;1a;1E\n7;0,4;0,5\n",
        "Email,Q1(a),1e. Variance\nANN@example.edu,40%,1/2\n",
        "student,prior_a,Crabs Variance\nAnn Lee,.4,.5\n",
    ],
)
def test_every_layout_gives_the_same_grade(course, table):
    course.crabs()
    course.grade(table)
    assert course.points() == {"007": "2", "102": "", "103": "", "104": ""}
    assert course.marks()["007", "crabs.variance"]["verdict"] == "mistake"


def test_a_missing_submission_is_no_zero(course):
    course.crabs()
    course.grade("student,1a\n007,\n")
    rows = course.grades()
    assert [(rows[s]["points"], rows[s]["status"], rows[s]["max_points"]) for s in ("007", "102")] == [
        ("0", "graded", "12"),
        ("", "missing", "12"),
    ]


def test_points_add_up_and_stay_editable(course):
    course.crabs()
    course.run("solutions", "quiz.toml", "--format", "html")
    course.grade((course / "private/quiz/key.csv").read_bytes())
    course.write("quiz.toml", (course / "quiz.toml").read_text() + "points = 10\nsteps.variance.points = 3")
    course.run("grade", "quiz.toml")
    assert set(course.points().values()) == {"10"}
    assert course.marks()["007", "crabs.mean_a"]["points"] == "0.75"


def test_a_wider_tolerance_moves_marks_and_says_why(course):
    course.crabs()
    course.grade("student,1c,1d,1e\n007,2,3,0.83\n")
    course.write("quiz.toml", (course / "quiz.toml").read_text() + "steps.variance.decimals = 2")
    assert "Ann Lee (007), crabs.variance: 0 → 2 (a tolerance" in course.run("grade", "quiz.toml").stderr


def test_only_a_dry_run_takes_the_key_and_it_records_nothing(course):
    course.crabs()
    course.run("solutions", "quiz.toml", "--format", "html")
    record = (course / "course.db").read_bytes()
    course.run("grade", "quiz.toml", "private/quiz/key.csv", "--dry-run")
    assert (course / "course.db").read_bytes() == record
    assert {row["points"] for row in course.rows("private/quiz/dry-run/grades.csv")} == {"12"}
    assert "answer key" in course.run("grade", "quiz.toml", "private/quiz/key.csv", status=1).stderr
    assert set(course.points().values()) == {""}


def test_unknown_students_and_items_are_reported_kept_and_placed_later(course):
    course.crabs()
    message = course.grade("student,1a,the spread\n105,0.4,\n999,0.4,\n102,0.4,5/6\n").stderr
    assert all(part in message for part in ("row 2", "105 is not on the roster", "the spread"))
    course.run("roster", "--add", course.write("more.csv", "id,name\n105,Bo Ek\n"))
    course.crabs()
    course.run("grade", "quiz.toml")
    by_kind = {case["kind"]: case["id"] for case in course.cases()}
    course.run("assign", "quiz.toml", by_kind["unmatched"], "--student", "103")
    course.run("assign", "quiz.toml", by_kind["heading"], "--item", "1e")
    assert course.points() == {"007": "", "102": "3", "103": "1", "104": "", "105": "1"}
    assert course.cases() == []


@pytest.mark.parametrize(
    "table",
    ["student,1a\nAlex Kim,0.4\n", "id,email,1a\n102,ann@example.edu,0.4\n", "id,name,1a\n102,Ann Lee,0.4\n"],
)
def test_it_never_guesses_between_two_people(course, table):
    course.crabs()
    course.grade(table)
    assert set(course.points().values()) == {""}
    assert [case["kind"] for case in course.cases()] == ["unmatched"]


def test_saved_files_count_and_foreign_ones_are_noticed(course):
    course.crabs()
    course.write("other.toml", (course / "quiz.toml").read_text())
    course.run("generate", "other.toml", "--format", "html")
    right = {"crabs.prior_a": "0.4"}
    course.write("in/a.json", saved(course, "007", {"crabs.prior_a": "0.1"}))
    course.write("in/a (1).json", saved(course, "007", right))
    course.write("in/b.json", saved(course, "102", right).replace('"102"', '"103"'))
    course.write("in/c.json", saved(course, "104", right, exam="other"))
    course.write("in/.DS_Store", b"\0\1")
    message = course.run("grade", "quiz.toml", "in").stderr
    assert "issued to José Núñez (102)" in message
    assert "issued for other" in message
    assert course.points() == {"007": "1", "102": "", "103": "", "104": ""}


def test_one_bad_file_does_not_stop_the_others(course):
    course.crabs()
    files = (
        course.write("bad.xlsx", b"PK\3\4 broken"),
        "absent.csv",
        course.write("a.csv", "student,1a\n007,0.4\n"),
    )
    message = course.run("grade", "quiz.toml", *files, status=1).stderr
    assert "bad.xlsx" in message
    assert "absent.csv" in message
    assert course.points()["007"] == "1"


def test_later_imports_win_empty_cells_erase_nothing_and_repeats_and_voids_work(course):
    course.crabs()
    course.grade("student,1a,1c\n007,0.1,2\n", "first.csv")
    course.grade("student,1a,1c\n007,0.4,\n", "second.csv")
    record = (course / "course.db").read_bytes()
    course.run("grade", "quiz.toml", "first.csv")
    assert (course.points()["007"], (course / "course.db").read_bytes()) == ("2", record)
    course.run("void", "quiz.toml", "second.csv")
    assert course.points()["007"] == "1"
    course.run("undo", "quiz.toml", 1)
    assert course.points()["007"] == "2"


def test_a_forms_time_beats_the_order_of_rows_and_an_old_row_undoes_no_correction(course):
    course.crabs()
    form = "Timestamp,Student ID,1a\n2026-09-14 19:00:00,007,0.3\n2026-09-14 18:00:00,007,0.1\n"
    course.grade(form, "form.csv")
    assert course.marks()["007", "crabs.prior_a"]["answer"] == "0.3"
    course.grade("student,1a\n007,0.4\n", "correction.csv")
    course.grade(form + "2026-09-14 20:00:00,102,0.4\n", "form again.csv")
    assert course.marks()["007", "crabs.prior_a"]["answer"] == "0.4"


LATE = """\
Timestamp,Student ID,1a,1c
2026/09/14 11:59:00 PM GMT-4,007,0.1,
2026/09/15 12:30:00 AM GMT-4,007,0.4,2
2026/09/16 4:30:00 AM GMT+0,102,0.4,2
2026/09/15 3:00:00 AM GMT+0,103,0.4,2
"""


def test_late_work_is_penalized_by_the_courses_clock_and_displaces_nothing_undecided(course):
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.25")
    course.grade(LATE)
    assert course.points() == {"007": "0.75", "102": "1", "103": "2", "104": ""}
    assert [(case["kind"], case["students"]) for case in course.cases()] == [("late", ["007"])]
    course.run("late", "quiz.toml", "007", "--use")
    course.run("extend", "quiz.toml", "102", "2026-09-16 01:00")
    course.run("excuse", "quiz.toml", "104")
    assert course.points() == {"007": "1.5", "102": "2", "103": "2", "104": ""}
    assert [row["status"] for row in course.grades().values()] == ["graded"] * 3 + ["excused"]
    course.run("late", "quiz.toml", "007", "--days", 0)
    assert course.points()["007"] == "2"


def test_canvas_says_who_uploaded_and_whether_it_was_late(course):
    course.run(
        "roster",
        course.write(
            "c.csv", "Student,ID,SIS User ID,SIS Login ID\nAnn Lee,41,007,ann\nJosé Núñez,42,102,jo\n"
        ),
    )
    course.crabs("late_penalty = 0.5")
    ann = saved(course, "007", {"crabs.prior_a": "0.4"})
    course.grade(zipped({"leeann_LATE_41_900_a.json": ann, "núñezjosé_42_901_a.json": ann}), "canvas.zip")
    assert course.points() == {"007": "0.5", "102": ""}
    assert [case["kind"] for case in course.cases()] == ["late", "unmatched"]
    course.run("late", "quiz.toml", "007", "--days", 0)
    assert (course.points()["007"], [case["kind"] for case in course.cases()]) == ("1", ["unmatched"])


def test_equal_files_of_two_students_in_an_unpacked_download_both_count(course):
    course.crabs()
    for name in "Ann Lee_1", "José Núñez_2":
        course.write(f"in/{name}_assignsubmission_file/a.txt", "1a: 0.4")
    course.run("grade", "quiz.toml", "in")
    assert course.points() == {"007": "1", "102": "1", "103": "", "104": ""}


def test_moodles_worksheet_tells_namesakes_apart(course):
    course.crabs()
    course.grade(zipped({"Alex Kim_7_assignsubmission_file/a.txt": "1a: 0.4"}), "moodle.zip")
    assert set(course.points().values()) == {""}
    header = "Identifier,Full name,Email address,Status,Grade,Grade can be changed,Last modified (submission)"
    row = 'Participant 7,Alex Kim,akim2@example.edu,Submitted for grading,,Yes,"Friday, 1 January 2027, 5:11 AM"'
    course.grade(f"{header}\n{row}\n")
    assert course.points()["104"] == "1"


def test_equal_unreadable_answers_share_a_case_and_a_reading_is_followed_through(course):
    course.crabs()
    course.grade("student,1c,1d,1e,1h\n007,2,3,5-Jun,\n102,2,3,5-Jun,\n103,2,3,1.2 or so?!,2.013\n")
    dates, other = course.cases()
    assert (dates["students"], course.grades()["007"]["status"]) == (["007", "102"], "review")
    assert (
        "can't be read either"
        in course.run("read-as", "quiz.toml", "x", "--case", dates["id"], status=1).stderr
    )
    course.run("read-as", "quiz.toml", "5/6", "--case", dates["id"])
    course.run("read-as", "quiz.toml", "1.2", "--case", other["id"])
    assert course.points() == {"007": "3.5", "102": "3.5", "103": "3", "104": ""}
    assert course.marks()["007", "crabs.variance"]["answer"] == "5-Jun"
    assert course.cases() == []


def test_an_answer_that_missed_its_box_can_be_read_in(course):
    course.crabs()
    course.grade("student,1a\n007,0.4\n")
    course.run("read-as", "quiz.toml", "2", "--student", "007", "--item", "1c")
    assert course.points()["007"] == "2"


def test_marks_by_hand_drops_and_gifts(course):
    course.crabs()
    course.grade("student,1a,1c,1e\n007,0.4,9,9\n")
    assert (
        "between 0 and 2"
        in course.run(
            "mark", "quiz.toml", 3, "--student", "007", "--item", "1e", "--reason", "x", status=1
        ).stderr
    )
    course.run(
        "mark",
        "quiz.toml",
        "1,5",
        "--student",
        "007",
        "--item",
        "1e",
        "--reason",
        "Good method",
        "--by",
        "Pat",
    )
    course.run("drop", "quiz.toml", "1a", "--reason", "Not taught")
    course.run("drop", "quiz.toml", "crabs.mean_a", "--give-points", "--reason", "Misprint")
    assert [(row["points"], row["max_points"]) for row in course.grades().values()][:2] == [
        ("2.5", "11"),
        ("", "11"),
    ]
    row = course.marks()["007", "crabs.variance"]
    assert (row["verdict"], row["feedback"], row["marked_by"]) == ("by-hand", "Good method", "Pat")
    course.grade("student,1e\n007,8\n", "again.csv")
    [case] = course.cases()
    assert (case["kind"], course.points()["007"]) == ("changed", "2.5")
    course.run("dismiss", "quiz.toml", case["id"])
    assert (course.cases(), course.points()["007"]) == ([], "2.5")


def test_equal_disputes_are_settled_one_by_one(course):
    course.crabs()
    course.grade("student,1e\n007,0.9\n")
    for _ in range(3):
        course.run("dispute", "quiz.toml", "007", "1e", "--reason", "I rounded up")
    first, second, third = course.cases()
    course.run("dismiss", "quiz.toml", second["id"])
    assert course.cases() == [first, third]


def test_a_dispute_is_queued_settled_and_told_in_history_and_feedback(course):
    course.crabs("regrade_deadline = 2020-01-01")
    course.grade("student,1e\n007,0.9\n")
    course.run("dispute", "quiz.toml", "007", "1e", "--reason", "I rounded up")
    [case] = course.cases()
    assert (case["text"], "after its deadline" in case["reason"]) == ("I rounded up", True)
    course.run("settle", "quiz.toml", case["id"], "--uphold", "--points", 1, "--reason", "Close enough")
    assert (course.cases(), course.points()["007"]) == ([], "1")
    story = course.run("history", "quiz.toml", "ann@example.edu").stdout
    assert all(
        part in story for part in ("issued", "'0.9'", "I rounded up", "1e crabs.variance: 1 of 2 (by-hand")
    )
    course.run("feedback", "quiz.toml", "--format", "html")
    assert "was upheld. Close enough" in (course / "private/quiz/feedback/007.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("by", "entered", "total"), [("problem", {"crabs": "7,5"}, "7.5"), ("item", {}, "5.5")]
)
def test_a_score_sheet_is_read_back_with_its_marker(course, by, entered, total):
    course.crabs()
    course.run("score-sheet", "quiz.toml", "--per", by)
    rows = course.rows(f"private/quiz/scores-by-{by}.csv")
    for row in rows:
        if row["student"] in ("007", "102"):
            value = entered.get(row["item"], "0.5") if row["student"] == "007" else "99"
            row |= {"points": value, "comment": "Neat", "marked_by": "Pat"}
    course.grade("\n".join(";".join(line) for line in [rows[0], *(row.values() for row in rows)]))
    assert course.points()["007"] == total
    row = course.marks()["007", "crabs.prior_a"]
    assert (row["marked_by"], row["feedback"]) == ("Pat", "Neat")
    assert {(case["kind"], *case["students"]) for case in course.cases()} == {("points", "102")}


OWN = """
from autograder import Number, Problem
problem = Problem("own", title="Own", text="Take << x >>.")
problem.draw(lambda rng: {{"x": 10}})

@problem.step(Number(exact=True), ask="Double it.")
def double(x):
    return {}

@problem.step(Number(decimals={}), ask="Divide it by 3.")
def third(x):
    return x / 3
"""


@pytest.fixture
def own(course):
    course.write("problems/own.py", OWN.format("3 * x", 2))
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "own"')
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade("student,1a,1b\n007,20,3.3\n102,30,\n103,7,\n")
    course.run("mark", "quiz.toml", "0.5", "--student", "103", "--item", "1a", "--reason", "Nearly")
    return course


def test_a_moved_tick_is_told_in_the_words_of_the_options(course):
    text = "# Centres\n\n## Which resists outliers?\n\n- {}\n- [ ] The range\n"
    course.write("problems/centres.md", text.format("[x] The mean\n- [ ] The median"))
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "centres"')
    course.run("generate", "quiz.toml", "--format", "html")
    course.write("problems/centres.md", text.format("[ ] The mean\n- [x] The median"))
    assert "q1: “The mean” → “The median”" in course.grade("student,1a\n007,A\n", status=1).stderr


def test_a_fixed_key_moves_marks_only_once_accepted_and_hand_marks_survive(own):
    own.write("problems/own.py", OWN.format("2 * x", 2))
    message = own.grade("student,1a\n104,20\n", "more.csv", status=1).stderr
    assert "double: 30.0 → 20.0" in message
    assert "Ann Lee (007), own.double: 0 → 1 (changed code)" in message
    assert own.points() == {"007": "0", "102": "1", "103": "0.5", "104": ""}
    assert "has changed" in own.run("solutions", "quiz.toml", status=1).stderr
    assert "and its problems" in own.run("feedback", "quiz.toml", status=1).stderr
    own.run("grade", "quiz.toml", "--accept-changes")
    assert own.points() == {"007": "1", "102": "0", "103": "0.5", "104": "1"}
    own.run("grade", "quiz.toml")
    own.run("feedback", "quiz.toml")


def test_a_tolerance_changed_in_code_needs_accepting_and_a_comment_does_not(own):
    own.write("problems/own.py", OWN.format("3 * x  # Triple.", 2))
    own.run("grade", "quiz.toml")
    own.write("problems/own.py", OWN.format("3 * x", 1))
    assert "own.third: 0 → 1" in own.run("grade", "quiz.toml", status=1).stderr


def test_recorded_marks_open_without_the_code(own):
    before = own.grades(), own.marks()
    for name in "problems/own.py", "quiz.toml", "private/quiz/grades.csv", "private/quiz/marks.csv":
        (own / name).unlink()
    own.run("results", "quiz.toml")
    assert (own.grades(), own.marks()) == before
    assert "Nearly" in own.run("history", "quiz.toml", "103").stdout


def test_feedback_shows_what_was_written_how_it_was_read_and_why(course):
    course.crabs()
    course.grade("student,1c,1d,1e,1h\n007,2,3,1/2,2.297\n")
    course.run("feedback", "quiz.toml")
    assert [path.name for path in (course / "private/quiz/feedback").iterdir()] == ["007.pdf"]
    text = " ".join(
        "".join(p.extract_text() for p in PdfReader(course / "private/quiz/feedback/007.pdf").pages).split()
    )
    expected = (
        "4 of 12 points",
        "You wrote 1/2, read as 0.5",
        "two means were estimated",
        "Follows from your work",
        "2.162",
    )
    assert [part for part in expected if part not in text] == []


def test_users_text_stays_text(course):
    nasty = '=1+1 <img src=x onerror=alert(1)> #panic("x") ]} {{7*7}} $\\ 😀\x07'
    quoted = '"' + nasty.replace('"', '""') + '"'
    course.run("roster", course.write("r.csv", f"id,name\n007,{quoted}\n"))
    course.crabs()
    course.grade(f"student,1a\n007,{quoted}\n")
    course.run("mark", "quiz.toml", 0, "--student", "007", "--item", "1b", "--reason", nasty)
    course.run("feedback", "quiz.toml", "--format", "pdf", "--format", "html")
    assert "<img" not in (course / "private/quiz/feedback/007.html").read_text(encoding="utf-8")
    assert '#panic("x")' in PdfReader(course / "private/quiz/feedback/007.pdf").pages[0].extract_text()
    assert course.grades()["007"]["name"].startswith("'=")
    assert course.marks()["007", "crabs.prior_a"]["answer"].startswith("'=")


def test_a_tolerance_changed_in_code_needs_accepting_before_any_marks_exist(course):
    course.write("problems/own.py", OWN.format("2 * x", 2))
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "own"')
    course.run("generate", "quiz.toml", "--format", "html")
    course.write("problems/own.py", OWN.format("2 * x", 4))
    assert "third: decimals = 2 → decimals = 4" in course.grade("student,1b\n007,3.33\n", status=1).stderr
    course.write("quiz.toml", (course / "quiz.toml").read_text() + "\nsteps.third.decimals = 2")
    course.run("grade", "quiz.toml")
    assert course.points()["007"] == "1"


def test_a_renamed_step_is_mended_by_reissuing_even_after_a_student_left(own):
    own.run("roster", own.write("r.csv", "id,name\n102,José Núñez\n"))
    own.write("problems/own.py", OWN.format("3 * x", 2).replace("def third", "def share"))
    assert "`autograder reissue quiz.toml --problem own`" in own.run("grade", "quiz.toml", status=1).stderr
    own.run("reissue", "quiz.toml", "--problem", "own", "--force")
    own.grade("student,1b\n102,3.33\n", "new.csv")
    assert own.points() == {"102": "1"}
    assert list((own / "handouts/quiz").iterdir()) == []
