import io
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers import judge
from autograder.errors import AutograderError
from autograder.submissions import ScoreRow, Submission, read_submissions, write_score_sheet
from autograder.tables import write_csv

DATA = Path(__file__).parent / "data"


def read(text, **options):
    return read_submissions("a.csv", text.encode(), **options)


def sample(name):
    return read_submissions(name, (DATA / name).read_bytes(), times_matter=True)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_long_table_merges_scattered_rows_and_keeps_a_repeat_for_later():
    assert read("student,item,answer\n007,1a,2.50\n8,1a, \n007,1b,x\n007,1a,3\n") == [
        Submission("a.csv, rows 2, 4", {"any": "007"}, answers={"1a": "2.50", "1b": "x"}),
        Submission("a.csv, row 3", {"any": "8"}),
        Submission("a.csv, row 5", {"any": "007"}, answers={"1a": "3"}),
    ]


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("Antwort;Aufgabe;Matrikelnummer\n1,5;2c;7", "2c"),
        ('student,problem,part,response\n7,2,c,"1,5"', "2c"),
        ('student,problem,step,answer\n7,crabs,mean,"1,5"', "crabs.mean"),
        ('student,label,item,answer,verdict,points,max_points,marked_by\n7,2c,a.b,"1,5",correct,1,1,', "a.b"),
        ('Midterm,,\n\nstudent,item,answer\n7,2c,"1,5"\nstudent,item,answer', "2c"),
    ],
)
def test_long_layouts(text, item):
    [found] = read(text)
    assert (list(found.identifiers.values()), found.answers, found.scores) == (["7"], {item: "1,5"}, {})


def test_a_version_given_once_holds_for_all_of_a_students_rows():
    found = read("id,item,answer,version\n1,1a,5,\n1,1a,6,B\n2,1a,7,\n2,Version,C,\n3,1a,8,A\n3,1b,9,D")
    assert [(each.version, each.answers) for each in found[:3]] == [
        ("B", {"1a": "5"}),
        ("B", {"1a": "6"}),
        ("C", {"1a": "7"}),
    ]
    assert "'A' and 'D'" in found[3].fault


def test_rows_of_different_times_stay_apart():
    found = read("id,item,answer,time\n1,1a,5,2027-01-02 10:00\n1,1b,6,2027-01-03 10:00")
    assert [each.time for each in found] == ["2027-01-02T10:00:00", "2027-01-03T10:00:00"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("id,item,answer\n1,1a,12,35", "more cells"),
        ("id,1a,1b\n1,12,35,", "more cells"),
        ("id,item,answer\n,1a,35", "no student"),
        ("id,1a\n,35", "no student"),
        ("id,item,answer\n1,,35", "no item"),
        ("id,item,answer,answer\n1,1a,2,35", "two columns"),
        ("id,item,points,marked_by\n1,,35,Al", "no item"),
    ],
)
def test_a_bad_row_is_kept_with_its_fault(text, fault):
    [found] = read(text)
    assert fault in found.fault
    assert "35" in found.answers.values()


answers = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=12).filter(str.strip)


@given(st.lists(st.tuples(st.sampled_from("123"), st.sampled_from(["1a", "1b", "x.y"]), answers), min_size=1))
def test_a_long_table_loses_and_reorders_no_answer(rows):
    found = read_submissions("a.csv", write_csv(["student", "item", "answer"], rows))
    delivered = [(each.identifiers["any"], *pair) for each in found for pair in each.answers.items()]
    assert sorted(delivered, key=lambda row: row[:2]) == sorted(rows, key=lambda row: row[:2])


@given(st.lists(st.tuples(answers, answers), min_size=1))
def test_a_wide_table_keeps_answers_as_typed(rows):
    table = write_csv(["id", "Q2(c)", "x.y"], [[number, *row] for number, row in enumerate(rows)])
    assert [(each.answers["Q2(c)"], each.answers["x.y"]) for each in read_submissions("a", table)] == rows


def test_repeated_headings_overwrite_nothing():
    one, both = read("id,1a,1a\n1,,5\n2,6,7")
    assert (one.answers, one.doubts) == ({"1a": "5"}, {})
    assert list(both.answers.values()) == ["6", "7"]
    assert "'7'" in both.doubts["1a"]


def test_answers_that_look_like_headings_do_not_become_the_header():
    found = read("id,1a,1b,1c\n1,5,6,7\n2,Student ID,Name,Email\n3,8,9,10")
    assert [each.identifiers["id"] for each in found] == ["1", "2", "3"]


def test_columns_without_headings():
    [found] = read(",id,,1b\n1,77,5,6")
    assert found.answers == {"column without a heading (3)": "5", "1b": "6"}


@pytest.mark.parametrize(
    ("name", "zone"),
    [("google_forms_download.csv", "-04:00"), ("google_forms_sheet.csv", ""), ("microsoft_forms.xlsx", "")],
)
def test_forms(name, zone):
    found = sample(name)
    typed = ["-12.35", "12,35", None, "-12.4", "−12.35", "about -12", "-12.35", "-12.349"]
    assert [each.answers for each in found] == [{"1a. Mean": text} if text else {} for text in typed]
    assert found[0].time == f"2026-09-14T18:03:22{zone}"
    assert {"id": "20481137", "email": "jalvarez@example.edu"}.items() <= found[0].identifiers.items()


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Total score,Student ID,Student ID [Score],1a,1a [Score],1a [Feedback]\n"
        "2027/01/14 6:03:00 PM,1 / 1,77,-- / 0,5,1 / 1,Good",
        "Id,Start time,Completion time,Email,Name,Total points,Quiz feedback,Student ID,1a,Points - 1a,"
        "Feedback - 1a\n1,1/14/27 17:00,1/14/27 18:03,anonymous,,1,,77,5,1,Good",
        "ID;Ora di inizio;Ora di completamento;Posta elettronica;Matricola;1a;Punti - 1a\n"
        "1;14/1/27 17:00;14/1/27 18:03;anonymous;77;5;1",
        "ID,Start time,Completion time,Last modified time,Student ID,1a\n"
        "1,1/13/27 17:00,1/13/27 17:30,1/14/27 18:03,77,5",
        "id,date,time,1a\n77,2027-01-14,18:03,5",
    ],
)
def test_what_a_form_adds_is_no_answer(text):
    assert read(text) == [
        Submission("a.csv, row 2", {"id": "77"}, answers={"1a": "5"}, time="2027-01-14T18:03:00")
    ]


def test_an_anonymous_form_takes_the_typed_name_and_email_but_never_its_counter():
    header = "ID,Start time,Completion time,Email,Name,Name2,Email2,1a\n"
    anonymous, verified = read(header + "1,,,anonymous,,Al Kim,al@x.edu,5\n2,,,bo@x.edu,Bo,Al,al@x.edu,6")
    assert (anonymous.identifiers, anonymous.name) == ({"email": "al@x.edu"}, "Al Kim")
    assert (verified.identifiers, verified.answers) == ({"email": "bo@x.edu"}, {"1a": "6"})


def test_canvas_student_analysis():
    found = sample("canvas_student_analysis.csv")
    assert len(found) == 8
    assert (found[0].identifiers, found[0].time) == (
        {"id": "20481137", "lms_id": "41007"},
        "2026-09-14T20:02:22+00:00",
    )
    assert found[0].answers == {
        "Variant A: find the mean.": "-12.35",
        "Interval: [low] to [high]": "980,1020",
    }
    [escaped] = read('name,id,sis_id,7701: 1a,2.0,score\nAl,4,5,"12\\,35",0.0,0.0')
    assert escaped.answers == {"1a": "12,35"}


@pytest.mark.parametrize("name", ["moodle_quiz_responses.csv", "moodle_quiz_responses_with_questions.csv"])
def test_moodle_quiz(name):
    *finished, unfinished = sample(name)
    assert len(finished) == 7
    assert {(each.time, each.fault) for each in finished} == {("2027-01-01T05:16:00", "")}
    assert finished[1].answers == {
        "Response 1, part 2": "3.2e-5",
        "Response 1, part 3": "reject",
        "Response 2": "1234",
        "Response 3": "o0; o1",
    }
    assert "Response 2" not in finished[2].answers
    assert "never handed in" in unfinished.fault


def test_moodle_worksheet():
    found = sample("moodle_grading_worksheet.csv")
    assert [each.participant for each in found] == ["5", "1", "4", "7", "2", "8"]
    assert {(each.time, each.late) for each in found} == {("2027-01-01T05:11:00", True)}
    assert (found[2].identifiers["id"], found[2].answers) == ("20479915", {"1a": "-12.35"})


def test_a_german_worksheet_with_text_that_holds_no_answers():
    typed, link, note = read(
        "ID,Status,Zuletzt geändert (Abgabe),Texteingabe online\n"
        'Teilnehmer/in5,Zur Bewertung abgegeben,"Freitag, 5. März 2027, 17:11",1a: 5 1b: 6\n'
        'Teilnehmer/in6,1 Tag verspätet,"Freitag, 5. März 2027, 17:11",siehe Datei\n'
    )
    assert (typed.participant, typed.identifiers, typed.late) == ("5", {}, False)
    assert typed.answers == {"1a": "5", "1b": "6"}
    assert (link.participant, link.late, link.time, link.fault) == ("6", True, "2027-03-05T17:11:00", "")
    assert note.fault
    assert note.answers == {"text": "siehe Datei"}


def test_a_fraction_that_became_a_date_is_unreadable():
    rows = [["id", "1a", "1b"], [7, date(2027, 6, 5), datetime(2027, 6, 5, 1, 2)]]
    [found] = read_submissions("a.xlsx", workbook(answers=rows))
    verdicts = [judge({"kind": "number", "value": 5 / 6}, text).verdict for text in found.answers.values()]
    assert verdicts == ["unreadable"] * 2


def test_a_sheet_of_notes_is_a_fault_beside_the_answers():
    notes, found = read_submissions("a.xlsx", workbook(notes=[["Ask Al"]], answers=[["id", "1a"], [7, 0.5]]))
    assert (notes.answers, bool(notes.fault)) == ({"text": "Ask Al"}, True)
    assert (found.place, found.answers) == ("a.xlsx, sheet 'answers', row 2", {"1a": "0.5"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("who,1a\n1,2", "'who', '1a'"),
        ("id,name\n1,Al", "no column of answers"),
        ("id,item,Lösung\n1,1a,5", "student,item,answer"),
    ],
)
def test_a_table_that_cannot_be_read(text, message):
    with pytest.raises(AutograderError, match=f"^a.csv.*{message}"):
        read(text)


def test_the_score_sheet_has_a_version_column_only_with_versions():
    row = ScoreRow("007", "=Eve", "", "1a", "crabs.mean", 2)
    assert write_score_sheet([row]) == (
        b"student,name,label,item,max_points,points,comment,marked_by\n007,'=Eve,1a,crabs.mean,2,,,\n"
    )
    assert write_score_sheet([row._replace(version="B")]).startswith(b"student,name,version,label,")
    assert [each.is_notice for each in read_submissions("a.csv", write_score_sheet([row]))] == [True]


def test_a_filled_score_sheet():
    text = """student;name;version;label;item;max_points;points;comment;marked_by
7;Al;B;1a;crabs.mean;2;1,5;Sign;Ann
7;Al;;1b;crabs.var;2;0;;Ann
7;Al;B;1c;crabs.cut;2;;;Ann
7;Al;B;2;;6;;See me;Bo
7;Al;B;3;knn;6;6;;
"""
    found = read_submissions("a.csv", text.encode("cp1252"))
    assert [(each.marker, each.scores, each.comments) for each in found if not each.is_notice] == [
        ("Ann", {"crabs.mean": "1,5", "crabs.var": "0"}, {"crabs.mean": "Sign"}),
        ("Bo", {}, {"2": "See me"}),
        ("", {"knn": "6"}, {}),
    ]
    assert {(each.version, each.identifiers["any"], len(each.answers)) for each in found} == {("B", "7", 0)}


def test_a_row_without_a_student_keeps_its_items_so_that_it_can_be_given_to_one():
    assert [each.answers for each in read("id,item,answer\n,1a,5\n,1b,6")] == [{"1a": "5"}, {"1b": "6"}]
    assert read("id,name,1a\n,,5")[0].answers == {"1a": "5"}
    found = read("id,item,points,marked_by\n,1a,1,Ann\n,1b,2,Ann")
    assert [(each.scores, bool(each.fault)) for each in found] == [({"1a": "1"}, True), ({"1b": "2"}, True)]


def test_rows_with_empty_points_clear_them():
    text = "id,item,points,comment\n7,1a,1,\n7,1b,,\n7,1c,,Why?\n7,1a,,\n8,1a, ,\n,1a,,"
    found = read(text)
    assert [(each.identifiers["id"], each.scores, each.cleared, each.is_notice) for each in found] == [
        ("7", {"1a": "1"}, [], False),
        ("7", {}, ["1b", "1c"], True),
        ("8", {}, ["1a"], True),
    ]


def test_a_percentage_in_a_workbook_is_a_share_of_the_points(course):
    book = openpyxl.Workbook()
    for row in ["student", "item", "points"], ["007", "crabs", 0.75], ["102", "crabs", 0.75]:
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.save(course / "scores.xlsx")
    course.crabs()
    course.run("grade", "quiz.toml", "scores.xlsx")
    assert course.points() == {"007": "9", "102": "0.75", "103": "", "104": ""}


@pytest.mark.parametrize(
    "text",
    [
        "id,1a points,1b pts,1c (points)\n7,1,2,",
        "id,Points - 1a,1b [Score],1c_points\n7,1,2,",
        "id,1a,1b,1c,Total\n7,1,2,,3\n8,0.5,2,1,3.5\n9,absent,1,,1",
        "id,1a,1b,1c,Total,\n7,1,2,,3,\n8,n/a,2,1,3,\n9,.5,1E+00,1,2.5,",
        "id;1a;1b;1c;Punkte\n7;1;2;;3,0",
        "id,1a,1b,1c,marked by\n7,1,2,,Ann",
    ],
)
def test_a_wide_table_of_points(text):
    found = read(text)[0]
    assert (found.answers, found.scores, found.cleared) == ({}, {"1a": "1", "1b": "2"}, ["1c"])


@pytest.mark.parametrize(
    "headings",
    ["1a (2 points),1b score", "1a. Points,crabs.data_points", "1a. Count the points,data points", "1a,1b"],
)
def test_answers_are_not_taken_for_points(headings):
    [found] = read(f"id,{headings},Total score\n7,1,2,4")
    assert (list(found.answers.values()), found.scores) == (["1", "2"], {})


@pytest.mark.parametrize(
    "table",
    [
        "student,item,answer,points\n007,1a,0.4,\n007,1b,wrong,0.5\n",
        "student,item,answer,points given\n007,1a,0.4,1\n007,1b,wrong,0.5\n",
        "student,1a,1b,1b points\n007,0.4,wrong,0.5\n",
    ],
)
def test_points_beside_an_answer_are_a_mark_by_hand(course, table):
    course.crabs()
    course.grade(table)
    assert (course.points()["007"], course.cases()) == ("1.5", [])


def test_points_that_may_be_what_the_items_are_worth_are_refused():
    with pytest.raises(AutograderError, match="what each item is worth"):
        read("id,item,answer,points\n7,1a,5,2\n7,1b,6,1\n8,1a,9,2")


def test_edited_points_in_a_table_of_marks_are_doubted():
    rows = "7,1a,5,correct,2,2\n7,1b,6,incorrect,0,2\n7,1c,7,incorrect,1,2\n7,1d,8,correct,0,2"
    [found] = read(f"id,item,answer,verdict,points,max_points\n{rows}")
    assert (len(found.answers), found.scores, list(found.doubts)) == (4, {}, ["1c", "1d"])


def test_a_dates_serial_number_is_a_case(course):
    serial = openpyxl.utils.datetime.to_excel
    today, march = int(serial(date.today())), int(serial(date(1940, 3, 1)))
    course.crabs()
    course.grade(f"student,1a\n007,{today}\n102,{march}\n103,{march + 1}\n104,{today}.5\n")
    assert [row["status"] for row in course.grades().values()] == ["review", "review", "graded", "graded"]
    assert "1940-03-01" in read(f"id,item,answer\n7,1a,{march}")[0].doubts["1a"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_worksheet_is_skipped_and_reported(state):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(new=[["id", "1a"], [7, 5]], old=[["id", "1a"], [7, 6]]))
    )
    book["old"].sheet_state = state
    book.save(data := io.BytesIO())
    notes = []
    [found] = read_submissions("a.xlsx", data.getvalue(), note=notes.append)
    assert found.answers == {"1a": "5"}
    assert notes == ["a.xlsx, sheet 'old' is hidden, so it was skipped. If it should count, unhide it."]


def test_moodles_extensions_and_drafts():
    until, at = "Friday, 8 January 2027, 5:11 PM", "2027-01-02 10:00"
    rows = [
        (f"Submitted for grading - Extension granted until: {until}", at),
        (f"No submission - Extension granted until: {until} - ", "-"),
        (
            "Entwurf (nicht abgegeben) - Erweiterung der Abgabe möglich bis: Freitag, 8. Januar 2027, 17:11",
            at,
        ),
        ("Draft (not submitted) - Assignment is overdue by: 1 day -  - ", at),
        ("Submitted for grading - Extension granted until: 8 Nivôse 2027", at),
    ]
    header = ["Identifier", "ID number", "Status", "Last modified (submission)"]
    table = write_csv(header, [[f"Participant {n}", n, *row] for n, row in enumerate(rows)])
    *found, unreadable = read_submissions("a.csv", table)
    assert [(each.extension, each.draft, each.is_notice) for each in found] == [
        ("2027-01-08T17:11:00", False, False),
        ("2027-01-08T17:11:00", False, True),
        ("2027-01-08T17:11:00", True, True),
        ("", True, True),
    ]
    assert "8 Nivôse 2027" in unreadable.fault
