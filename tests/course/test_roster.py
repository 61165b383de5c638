import json
from pathlib import Path

DATA = Path(__file__).parent.parent / "tables" / "data"


def listed(course):
    return json.loads(course.run("roster", "--json").stdout)


def test_a_new_course_has_an_empty_class(folder):
    folder.run("init")
    assert listed(folder) == []


def test_init_again_overwrites_nothing(course):
    before = (course / "course.toml").read_text(), listed(course)
    course.run("init")
    assert ((course / "course.toml").read_text(), listed(course)) == before


def test_a_new_import_shows_who_came_and_left_and_loses_no_work(course):
    course.crabs()
    course.run("grade", "quiz.toml", course.write("a.csv", "student,1a\n102,0.4\n"))
    result = course.run("roster", course.write("new.csv", "id,name\n7,Ann Lee-Roy\n105,Bo Ek\n"))
    assert "Added Bo Ek (105)" in result.stderr
    assert "Left: José Núñez (102)" in result.stderr
    assert listed(course) == [
        {"id": "007", "name": "Ann Lee-Roy", "email": "ann@example.edu"},
        {"id": "105", "name": "Bo Ek", "email": ""},
    ]
    course.run("grade", "quiz.toml")
    assert {student: row["points"] for student, row in course.grades().items()} == {
        "007": "",
        "102": "1",
        "105": "",
    }


def test_add_keeps_the_others(course):
    course.run("roster", "--add", course.write("new.csv", "id,name\n105,Bo Ek\n"))
    assert [student["id"] for student in listed(course)] == ["007", "102", "103", "104", "105"]


def test_a_second_roster_brings_the_addresses_that_canvas_lacks(folder):
    folder.run("init")
    folder.run("roster", DATA / "canvas_gradebook.csv")
    assert "0 added, 0 left" in folder.run("roster", DATA / "moodle_participants.csv").stderr
    emails = {student["id"]: student["email"] for student in listed(folder)}
    assert (emails["20485560"], emails["20486671"]) == ("akim1@example.edu", "akim2@example.edu")


def test_ids_that_differ_only_in_zeros_are_two_students_if_both_are_listed(course):
    course.run("roster", course.write("new.csv", "id,name\n007,Ann Lee\n7,Bo Ek\n"))
    assert [(student["id"], student["name"]) for student in listed(course)] == [
        ("007", "Ann Lee"),
        ("7", "Bo Ek"),
    ]


def test_a_duplicate_student_changes_nothing(course):
    message = course.run("roster", course.write("new.csv", "id,name\n1,A\n1,B\n"), status=1).stderr
    assert "new.csv, row 2 and row 3" in message
    assert len(listed(course)) == 4


def test_ids_become_distinct_harmless_file_names(folder):
    folder.run("init")
    folder.run("roster", folder.write("r.csv", "id,name\n../../x,A\nprint,B\nCON,C\na/b,D\na:b,E\n-rf,F\n"))
    folder.crabs()
    names = {path.name for path in (folder / "handouts/quiz").iterdir()}
    assert names == {"_.._x.html", "print_2.html", "_CON.html", "a_b.html", "a_b_2.html", "_-rf.html"}


def test_merged_records_share_their_work(course):
    course.write("quiz.toml", 'title = "Q"\n[[problem]]\nid = "confusion-rates"')
    course.run("solutions", "quiz.toml", "--format", "html")
    key = [row for row in course.rows("private/quiz/key.csv") if row["student"] == "104"]
    table = "student,item,answer\n" + "".join(f"104,{row['item']},{row['answer']}\n" for row in key)
    course.run("grade", "quiz.toml", course.write("a.csv", table))
    course.run("merge", "103", "104")
    course.run("grade", "quiz.toml")
    assert course.grades()["103"]["points"] == "5"
    assert "104" not in course.grades()


def test_work_on_a_merged_records_sheet_is_marked_on_its_numbers(folder):
    folder.run("init")
    folder.run("roster", folder.write("a.csv", "name,email\nAl Bo,al@example.edu\nLiz Ek,liz@example.edu\n"))
    folder.write("quiz.toml", 'title = "Q"\n[[problem]]\nid = "confusion-rates"')
    folder.run("solutions", "quiz.toml", "--format", "html")
    key = (folder / "private/quiz/key.csv").read_text(encoding="utf-8")
    folder.run("roster", folder.write("b.csv", "id,name\n1,Elizabeth Ek\n2,Albert Bo\n"))
    folder.run("merge", "1", "liz@example.edu")
    folder.run("merge", "2", "al@example.edu")
    folder.run("grade", "quiz.toml", folder.write("key.csv", key.replace("al@example.edu", "2")))
    folder.run("generate", "quiz.toml", "--format", "html")
    assert "2 graded." in folder.run("grade", "quiz.toml").stderr
    assert [row["points"] for row in folder.grades().values()] == ["5", "5"]


def test_an_email_that_passed_to_a_new_student_can_be_imported_again(course):
    roster = course.write("new.csv", "id,name,email\n200,Anna Berg,ann@example.edu\n")
    assert "1 added" in course.run("roster", roster).stderr
    assert "0 added, 0 left" in course.run("roster", roster).stderr
