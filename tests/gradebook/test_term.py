import openpyxl
import pytest

TERM = """\
letters = { A = 90, B = 80, "C+" = 77.5, F = 0 }

[[category]]
name = "Homework"
weight = 40
assessments = ["hw*"]
drop_lowest = 1

[[category]]
name = "Exams"
weight = 60
assessments = ["Midterm.toml", "final"]
"""
# Points by assessment: its total, its deadline, and what each student scored.
SCORED = {
    "hw1": (10, 2020, {"007": 10, "102": 5, "103": 9}),
    "hw2": (50, 2020, {"007": 40, "102": 50}),
    "hw3": (10, 2020, {"102": 9, "103": 7}),
    "hw4": (10, 2999, {"102": 10}),
    "midterm": (20, 2020, {"007": 15, "102": 18}),
    "final": (20, 2999, {}),
}


@pytest.fixture
def term(course):
    course.write("course.toml", TERM)
    for name, (most, year, scores) in SCORED.items():
        problem = f'[[problem]]\nid = "slope-test"\npoints = {most}'
        course.write(f"{name}.toml", f'title = "{name}"\nversions = 1\ndeadline = {year}-01-01\n{problem}')
        if scores:
            course.run("generate", f"{name}.toml", "--format", "html")
            rows = "".join(f"{student},1,{points}\n" for student, points in scores.items())
            course.run("grade", f"{name}.toml", course.write(f"{name}.csv", f"student,item,points\n{rows}"))
    course.run("excuse", "midterm.toml", "103")
    return course


def test_missing_work_is_zero_once_due_excused_work_is_left_out_and_the_gradebook_carries_it(term):
    assert "final has no marks yet" in term.run("term").stderr
    assert [list(row.values()) for row in term.rows("private/term.csv")] == [
        ["007", "90", "75", "81", "B"],
        ["102", "96.67", "90", "92.67", "A"],
        ["103", "80", "", "80", "B"],
        ["104", "0", "0", "0", "F"],
    ]
    assert list(term.rows("private/term.csv")[0]) == ["student", "Homework", "Exams", "percent", "letter"]
    term.run("gradebook", "--term", "--to", "moodle")
    assert [row["Term"] for row in term.rows("private/gradebook-moodle.csv")] == ["81", "92.67", "80", "0"]
    term.run("gradebook", "hw1.toml", "--term", "--to", "xlsx")
    sheet = openpyxl.load_workbook(term / "private/gradebook.xlsx")["Term"]
    assert [cell.value for cell in sheet[2]] == ["007", 90, 75, 81, "B"]


def test_it_stops_for_open_cases_and_for_names_that_would_miscount(term):
    term.run("grade", "hw2.toml", term.write("more.csv", "student,item,points\n999,1,5\n"))
    assert "1 case awaits review" in term.run("term", status=1).stderr
    for old, new, message in [
        (
            '"final"',
            '"finl"',
            "line 12 (category 2 assessments): There is no assessment 'finl'. Did you mean 'final'?",
        ),
        ('"final"', '"hw2"', "hw2 is in Homework too"),
        ('"Exams"', '"homework"', "two columns named"),
        ("weight = 60", "wieght = 60", "Did you mean 'weight'?"),
        (TERM, "", "[[category]]"),
    ]:
        term.write("course.toml", TERM.replace(old, new))
        assert message in term.run("term", "--force", status=1).stderr
