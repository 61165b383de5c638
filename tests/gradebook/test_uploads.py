import csv
from fractions import Fraction

import pytest

from autograder import Course, Decide, Exam
from autograder.gradebook.exports import column_of
from autograder.gradebook.layouts import LAYOUTS
from autograder.record import received
from autograder.submissions import Submission

SCORES = {"20487782": 7.5, "00731204": 10, "20486671": 0}
PLAIN = (
    "id,name,email\n007,Ann Lee,ann@example.edu\n103,Alex Kim,a1@example.edu\n104,Alex Kim,a2@example.edu\n"
)


def table(folder, to, place="private/hw1"):
    with (folder / f"{place}/gradebook-{to}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write(folder, to, *options, status=0):
    return folder.run("gradebook", "hw1.toml", "--to", to, *options, status=status).stderr


@pytest.mark.parametrize("name", ["canvas_gradebook.csv", "canvas_gradebook_semicolon_bom.csv"])
def test_canvas_gets_its_own_column_and_keys(marked, export, name):
    folder = marked(export(name), SCORES)
    folder.run("excuse", "hw1.toml", "20485560")
    assert "Zoë Brandt-Okafor (20488893)" in write(folder, "canvas")
    assert table(folder, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW1 (90211)"],
        ["    Points Possible", "", "", "", "", "10"],
        ["'=Quill, =Eve", "41085", "20487782", "equill", "STAT 101-01", "7.5"],
        ["Kim, Alex", "41059", "20485560", "akim1", "STAT 101-01", "EX"],
        ["Kim, Alex", "41072", "20486671", "akim2", "STAT 101-01", "0"],
        ["Raman, Priya", "41046", "00731204", "praman", "STAT 101-01", "10"],
    ]


@pytest.mark.parametrize("name", ["moodle_grades.csv", "moodle_grades.xlsx"])
def test_moodle_gets_no_row_that_would_reject_the_file(marked, export, name):
    folder = marked(export(name), SCORES | {"20485560": 3, "20483302": 4})
    folder.run("excuse", "hw1.toml", "20485560")
    lines = export("moodle_grades.csv").decode().splitlines(keepends=True)
    folder.run("roster", folder.write("new.csv", "".join(line for line in lines if "xwang" not in line)))
    said = write(folder, "moodle")
    assert "by hand: Alex Kim (20485560)" in said and "left the class: 小明 王" in said
    assert table(folder, "moodle") == [
        ["ID number", "Email address", "HW1 (Real)"],
        ["20487782", "equill@example.edu", "7.5"],
        ["20486671", "akim2@example.edu", "0"],
        ["00731204", "praman@example.edu", "10"],
    ]


def test_moodle_gets_only_key_columns_without_gaps(marked, export):
    folder = marked(
        export("moodle_grades.csv").replace(b"20487782", b""), {"equill@example.edu": 1, "20486671": 2}
    )
    write(folder, "moodle")
    assert table(folder, "moodle") == [
        ["Email address", "HW1 (Real)"],
        ["equill@example.edu", "1"],
        ["akim2@example.edu", "2"],
    ]


@pytest.mark.parametrize("name", ["blackboard_fullgc.csv", "blackboard_fullgc.xls"])
def test_blackboard_gets_the_column_id_and_quotes(marked, export, name):
    folder = marked(export(name), {"00731204": 10})
    write(folder, "blackboard")
    assert (folder / "private/hw1/gradebook-blackboard.csv").read_text().splitlines() == [
        '"Last Name","First Name","Username","Student ID","HW1 [Total Pts: 10 Score] |481207"',
        '"Raman","Priya","praman","00731204","10"',
    ]


def test_brightspace_gets_its_marks_on_keys_and_lines(marked, export):
    folder = marked(export("brightspace_grades.csv"), {"00731204": 9.25})
    write(folder, "brightspace")
    assert table(folder, "brightspace") == [
        ["OrgDefinedId", "Username", "HW1 Points Grade <Numeric MaxPoints:10>", "End-of-Line Indicator"],
        ["#00731204", "#praman", "9.25", "#"],
    ]


def test_keys_are_the_exports_even_after_another_roster(marked, export):
    folder = marked(export("moodle_grades.csv"), {"00731204": 5})
    folder.run(
        "roster", "--add", folder.write("more.csv", "id,name,email\n00731204,Priya Raman,p@home.example\n")
    )
    write(folder, "moodle")
    assert table(folder, "moodle")[1] == ["00731204", "praman@example.edu", "5"]


def test_without_an_export_canvas_cannot_mistake_an_id_or_a_namesake(marked):
    folder = marked(PLAIN, {"007": 1, "104": 2})
    write(folder, "canvas")
    assert table(folder, "canvas")[2:] == [
        ["Lee, Ann", "", "007", "", "", "10%"],
        ["Kim, Alex (104)", "", "104", "", "", "20%"],
    ]


def test_a_column_of_unknown_points_gets_the_right_share(marked):
    folder = marked(PLAIN, {"007": 1}, points=3)
    assert "whose maximum is 100" in write(folder, "moodle")
    assert table(folder, "moodle")[1][-1] == "33.33"
    write(folder, "canvas")
    assert [row[-1] for row in table(folder, "canvas")[1:]] == ["3", "33.333333%"]
    assert "whose maximum is 3" in write(folder, "moodle", "--points", "keep")
    assert table(folder, "moodle")[1][-1] == "1"


def test_missing_work_is_uploaded_as_zero_once_due_unless_the_lms_has_a_grade(marked):
    rows = "".join(
        f'"Lee, {id}",4{id},{id},s{id},A,{grade}\n' for id, grade in enumerate(["", "", "8", ""], 1)
    )
    roster = f"Student,ID,SIS User ID,SIS Login ID,Section,HW1 (7)\n    Points Possible,,,,,10\n{rows}"
    folder = marked(roster, {"1": 5}, settings="deadline = 2020-01-01")
    folder.run("extend", "hw1.toml", "4", "2999-01-01")
    assert "counts 0: 2 Lee (2)." in write(folder, "canvas")
    assert [(row[2], row[-1]) for row in table(folder, "canvas")[2:]] == [("1", "5"), ("2", "0")]


def test_those_without_the_key_are_named(marked):
    folder = marked(PLAIN, {"007": 1, "104": 2})
    assert "could find none" in write(folder, "blackboard", status=1)
    folder.run("roster", "--add", folder.write("more.csv", "id,name,username\n007,Ann Lee,alee\n"))
    assert "no Username of their own: Alex Kim (104)" in write(folder, "blackboard")
    assert [row[2] for row in table(folder, "blackboard")] == ["Username", "alee"]


def test_it_never_guesses_between_columns(marked, export):
    folder = marked(export("canvas_gradebook.csv").replace(b"HW2 (", b"hw-1 ("), SCORES, points=20)
    assert "'HW1 (90211)' or 'hw-1 (90212)'" in write(folder, "canvas", status=1)
    assert "Did you mean 'hw-1 (90212)'" in write(folder, "canvas", "--column", "hw-1 (9021)", status=1)
    write(folder, "canvas", "--column", "hw-1 (90212)")
    assert table(folder, "canvas")[0][-1] == "hw-1 (90212)"


def test_a_newer_export_brings_the_column_and_the_class(marked, export):
    folder = marked(export("canvas_gradebook.csv").replace(b"HW1 (", b"HW 11 ("), SCORES, title="HW 1.1")
    assert "has no such column" in write(folder, "canvas")
    assert table(folder, "canvas")[0][-1] == "HW 1.1"
    lines = export("canvas_gradebook.csv").replace(b"HW1 (90211", b"HW 1.1 (7").splitlines(keepends=True)
    newer = folder.write("newer.csv", b"".join(line for line in lines if b"praman" not in line))
    assert "not in newer.csv: Priya Raman" in write(folder, "canvas", "--export", newer)
    assert [row[-1] for row in table(folder, "canvas")] == ["HW 1.1 (7)", "10", "7.5", "0"]
    other = folder.write("other.csv", export("moodle_grades.csv"))
    assert "not a gradebook export of Canvas" in write(folder, "canvas", "--export", other, status=1)


@pytest.mark.parametrize(("choice", "grade"), [("scale", "3.33"), ("keep", "4")])
def test_other_points_need_a_choice_and_leave_the_columns_alone(marked, export, choice, grade):
    folder = marked(export("canvas_gradebook.csv"), {"00731204": 4}, points=12)
    assert "is out of 12, but 'HW1 (90211)' is out of 10" in write(folder, "canvas", "--force", status=1)
    write(folder, "canvas", "--points", choice)
    assert [row[-1] for row in table(folder, "canvas")[1:]] == ["10", grade]


def test_columns_that_would_misread_points_are_refused(marked, export):
    folder = marked(export("blackboard_fullgc.csv").replace(b"Pts: 10 Score", b"Pts: 10 Percentage"), SCORES)
    assert "primary display" in write(folder, "blackboard", status=1)
    assert "one of its totals" in write(folder, "canvas", "--column", "Final Grade", status=1)


def test_a_sheet_with_another_total_is_scaled(marked):
    folder = marked(PLAIN, {"007": 5, "103": 10})
    pool = (folder / "hw1.toml").read_text() + '[[problem]]\nid = "lda-crabs"\nname = "more"\npoints = 10\n'
    folder.run("roster", folder.write("roster.csv", PLAIN.replace("007,Ann Lee,ann@example.edu\n", "")))
    folder.write("hw1.toml", pool)
    folder.run("generate", "hw1.toml", "--format", "html", "--force")
    folder.run("roster", folder.write("roster.csv", PLAIN))
    folder.run("grade", "hw1.toml", folder.write("s.csv", "student,item,points\n103,more,1\n"))
    assert "In hw1, 1 sheet is not out of 20" in write(folder, "moodle", "--points", "keep")
    assert [row[-1] for row in table(folder, "moodle")[1:]] == ["10", "11"]


def test_several_assessments_never_erase_a_grade(marked, export):
    marked(export("canvas_gradebook.csv"), {"00731204": 1})
    folder = marked(None, {"00731204": 2}, name="hw2", title="Second", points=20)
    write(folder, "canvas", "hw2.toml")
    assert table(folder, "canvas", "private")[2][-2:] == ["1", "2"]

    folder.run("grade", "hw2.toml", folder.write("s.csv", "student,item,points\n20481137,crabs,15\n"))
    assert "own file" in write(folder, "canvas", "hw2.toml")
    assert not (folder / "private/gradebook-canvas.csv").exists()
    assert [row[-1] for row in table(folder, "canvas")[2:]] == ["1"]
    assert [row[-1] for row in table(folder, "canvas", "private/hw2")[2:]] == ["15", "2"]

    write(folder, "canvas", "hw2.toml", "--export", "roster.csv")
    assert [row[-2:] for row in table(folder, "canvas", "private")[2:]] == [["6.50", "15"], ["1", "2"]]
    clash = "hw2.toml", "--column", "hw2=HW1", "--points", "keep"
    assert "would both be written" in write(folder, "canvas", *clash, status=1)


def test_review_stops_it_but_a_dispute_does_not(marked):
    folder = marked(PLAIN, {"007": 1})
    folder.run("dispute", "hw1.toml", "007", "1a", "--reason", "Look again")
    write(folder, "moodle")
    folder.run("grade", "hw1.toml", folder.write("a.csv", "student,1a\n103,about a half or so\n"))
    assert "In hw1, 1 case awaits review" in write(folder, "moodle", status=1)
    assert "awaits review" in write(folder, "moodle", "--force")
    assert len(table(folder, "moodle")) == 3


def decide(folder):
    with Course(folder.path) as course:
        Decide(Exam(course, "hw1.toml")).extend("104", until="2030-01-01")


def submit(folder):
    with Course(folder.path) as course:
        late = Submission("the server", {"id": "103"}, answers={"1a": "0.4"})
        received.add_online(course.record, Exam(course, "hw1.toml").key, 3, late)


@pytest.mark.parametrize(
    ("change", "what"),
    [
        (decide, "decisions"),
        (submit, "submissions"),
        (lambda f: f.write("hw1.toml", (f / "hw1.toml").read_text().replace("= 10", "= 20")), "settings"),
        (lambda f: f.run("reissue", "hw1.toml", "--student", "104", "--force"), "sheets"),
    ],
)
def test_stale_marks_stop_it_until_the_next_run_even_if_that_moves_none(marked, change, what):
    folder = marked(PLAIN, {"007": 1})
    change(folder)
    assert what in write(folder, "moodle", status=1).partition("older than its")[2]
    folder.run("grade", "hw1.toml")
    assert "older" not in write(folder, "moodle")


def test_an_upgrade_is_mentioned_but_stops_nothing(marked, monkeypatch):
    folder = marked(PLAIN, {"007": 1})
    assert "another release" not in write(folder, "moodle")
    monkeypatch.setattr("autograder.grading.freshness.program_version", lambda: "99")
    assert "marked by another release" in write(folder, "moodle")


@pytest.mark.parametrize(
    ("to", "heading", "title", "points"),
    [
        ("canvas", "Quiz (2) (17)", "Quiz (2)", None),
        ("moodle", "Assignment: HW 1: Trees (Real)", "HW 1: Trees", None),
        ("moodle", "HW 1: Trees (Real)", "HW 1: Trees", None),
        ("blackboard", "HW [a] 2 [Total Pts: 1,000 Score] |4", "HW [a] 2", 1000),
        ("blackboard", "HW1 [Total Pts: 12.5] |481207", "HW1", Fraction(25, 2)),
        (
            "brightspace",
            "Q 1 Points Grade <Numeric MaxPoints:7,5 Weight:20 Category:Q>",
            "Q 1",
            Fraction(15, 2),
        ),
        ("brightspace", "Q 1 Points Grade", "Q 1", None),
        ("moodle", " HW1 (REAL) ", "HW1", None),
        ("canvas", "HW1 （17）", "HW1", None),
    ],
)
def test_headings_give_title_and_points(to, heading, title, points):
    column = column_of(LAYOUTS[to], heading)
    assert title in column.titles and column.points == points
