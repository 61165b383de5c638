import csv
import io

from openpyxl import load_workbook

ANSWERS = ["=1+1", "{=SUM(A1)}", "http://example.edu", "<r>&</r>", "007"]


def test_the_overview_has_numbers_for_points_and_text_for_all_else(marked, export):
    marked(export("canvas_gradebook.csv"), {"20487782": 7.5, "00731204": 0})
    folder = marked(None, {"00731204": 5}, name="hw2", title="=Second", points=20)
    folder.run("excuse", "hw2.toml", "20487782")
    csv.writer(text := io.StringIO()).writerows(
        [["student", *(f"1{x}" for x in "abcde")], ["20481137", *ANSWERS]]
    )
    folder.run("grade", "hw1.toml", folder.write("answers.csv", text.getvalue()))
    folder.run("gradebook", "hw1.toml", "hw2.toml", "--to", "xlsx", status=1)
    folder.run("gradebook", "hw1.toml", "hw2.toml", "--to", "xlsx", "--force")

    book = load_workbook(folder / "private/gradebook.xlsx")
    assert book.sheetnames == ["Overview", "1 hw1", "2 hw2"]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"} and not any(cell.hyperlink for cell in cells)
    rows = {row[0]: row[1:] for row in book["Overview"].values}
    assert rows["Student"][2:7] == ("HW 1", "=Second", "Total", "Out of", "Percent")
    assert rows["20487782"][:8] == ("=Eve =Quill", "STAT 101-01", 7.5, "excused", 7.5, 10, 75, 0)
    assert rows["00731204"][2:7] == (0, 5, 5, 30, 16.67)
    assert rows["20488893"][2:8] == ("missing", "missing", 0, 30, 0, 2)
    assert rows["20481137"][-1] == "awaits review"
    [own] = [row for row in book["1 hw1"].values if row[0] == "20481137"]
    assert set(ANSWERS) <= {cell.strip() for cell in own if isinstance(cell, str)}


def test_missing_work_counts_zero_once_it_is_due(marked):
    roster = "id,name\n1,Ann Lee\n2,Bo Li\n3,Cy Ray\n4,Di Fox\n"
    marked(roster, dict.fromkeys("1234", 10))
    marked(None, {"1": 5}, name="hw2", settings="deadline = 2020-01-01")
    folder = marked(None, {"1": 5}, name="hw3", settings="deadline = 2999-01-01")
    folder.run("extend", "hw2.toml", "3", "2999-01-01")
    folder.run("excuse", "hw2.toml", "4")
    folder.run("roster", folder.write("roster.csv", f"{roster}5,Ed New\n"))
    folder.run("gradebook", "hw1.toml", "hw2.toml", "hw3.toml", "--to", "xlsx")
    _, *rows = load_workbook(folder / "private/gradebook.xlsx")["Overview"].values
    assert [row[6:9] for row in rows] == [
        (20, 30, 66.67),
        (10, 20, 50),
        (10, 10, 100),
        (10, 10, 100),
        (0, 20, 0),
    ]


def test_a_release_before_the_deadline_makes_missing_work_due_unless_an_extension_runs(marked):
    folder = marked("id,name\n1,Ann Lee\n2,Bo Li\n3,Cy Ray\n", {"1": 5}, settings="deadline = 2998-01-01")
    folder.run("extend", "hw1.toml", "3", "2999-01-01")
    folder.run("release", "hw1.toml", "--force")
    folder.run("gradebook", "hw1.toml", "--to", "xlsx")
    _, *rows = load_workbook(folder / "private/hw1/gradebook.xlsx")["Overview"].values
    assert [row[4:7] for row in rows] == [(5, 10, 50), (0, 10, 0), (None, None, None)]


def test_items_stand_in_the_order_of_the_sheet_and_an_excused_students_answers_stay(course):
    course.crabs()
    rows = [["student", "item", "answer"], ["007", "1a", "0.5"], ["102", "1a", "0.25"], ["103", "1a", "0.4"]]
    course.run("grade", "quiz.toml", course.write("answers.csv", "\n".join(map(",".join, rows))))
    course.run("excuse", "quiz.toml", "102")
    items = [item for student, item in course.marks() if student == "007"]
    course.run("gradebook", "quiz.toml", "--to", "xlsx", "--force")
    header, *cells = load_workbook(course / "private/quiz/gradebook.xlsx")["1 quiz"].values
    assert list(header[8 : 8 + len(items)]) == items != sorted(items)
    answers = {row[0]: row[header.index(f"{items[0]} answer")] for row in cells}
    assert [answers[student] for student, _, _ in rows[1:]] == ["0.5", "0.25", "0.4"]
