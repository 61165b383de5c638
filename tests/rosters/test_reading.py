import csv
import io
import json
import re
from pathlib import Path

import pytest

from autograder.errors import AutograderError
from autograder.rosters import read_roster
from autograder.tables import read_tables

DATA = Path(__file__).parents[1] / "tables" / "data"
EXPECTED = json.loads((DATA / "rosters.expected.json").read_bytes())
CLASS = "id,name,email\n20481137,Ann Lee,al@example.edu\n20481138,Bo Li,bl@example.edu\n"


def roster(text, **columns):
    return read_roster("r.csv", text.encode(), columns)


def people(text, **columns):
    return [(student.label, student.name) for student in roster(text, **columns).students]


def summary(students):
    return [
        {"id": student.label, "name": student.name}
        | {kind: value for kind, value in student.identifiers.items() if kind == "email"}
        for student in students
    ]


@pytest.mark.parametrize("name", EXPECTED)
def test_exports(name):
    found = read_roster(name, (DATA / name).read_bytes())
    assert summary(found.students) == EXPECTED[name]["students"]
    assert found.layout.lower().startswith(name.split("_")[0])


@pytest.mark.parametrize("name", EXPECTED)
def test_exports_saved_again_with_titles_capitals_and_a_footer(name):
    header, *body = (row.cells for row in read_tables(name, (DATA / name).read_bytes())[0].rows)
    rows = [["Statistics, Fall"], [], [cell.upper() for cell in header], *body, ["Total: 8 students"]]
    csv.writer(text := io.StringIO(), delimiter=";").writerows(rows)
    assert summary(roster(text.getvalue()).students) == EXPECTED[name]["students"]


def test_canvas_keeps_every_identifier_and_reports_what_it_skips():
    found = read_roster("c.csv", (DATA / "canvas_gradebook.csv").read_bytes())
    jose = found.students[1]
    assert jose.identifiers == {"id": "20481137", "lms_id": "41007", "login": "jalvarez"}
    assert (jose.sort_name, jose.section, jose.row) == ("Álvarez Núñez, José", "STAT 101-01", 5)
    assert [(row, reason.split(":")[0]) for row, reason in found.skipped] == [
        (2, "not a student"),
        (3, "not a student"),
        (12, "a test student"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Nr.;Matr.-Nr.;Name;Vorname\n1;007;de Gil;Ana",
        "N° étudiant;NOM;Prénom\n007;de Gil;Ana",
        "Nombre,Apellido(s),Número de ID\nAna,de Gil,007",
        "DNI,Primer apellido,Segundo apellido,Nombre\n007,de,Gil,Ana",
        "Matricola;Cognome;Nome\n007;de Gil;Ana",
        "Studentnummer;Voornaam;Tussenvoegsel;Achternaam\n007;Ana;de;Gil",
        "Nr albumu;Imię;Nazwisko\n007;Ana;de Gil",
        "ID,Student ID,Name\n1,007,Ana de Gil",
        "student,name\n007,Ana de Gil",
        'Student,Username\n"de Gil, Ana",007',
        'id, name\n007, "de Gil, Ana"',
        "Name:,Dr Teague,Email:,mt@example.edu\nid,name\n007,Ana de Gil",
        'Student,ID,SIS User ID,SIS Login ID\n    Możliwe punkty,,,\n"de Gil, Ana",007,,ag',
        "Nazwisko,Imię,Login\nTermin,,\nPunkty,,\nde Gil,Ana,007",
        "Last Name,First Name,Username,Student ID\nde Gil,Ana,007,\nT,M,mt_previewuser,",
        'id,name,role\n007,Ana de Gil,"Student, Tutor"\n008,Mo Teague,Teacher',
    ],
)
def test_other_layouts(text):
    assert people(text) == [("007", "Ana de Gil")]


@pytest.mark.parametrize(
    "footer",
    [
        "Total,2",
        "2,students",
        ",Class average",
        "Instructor:,Morgan Teague",
        "Exported,2026-09-14T10:00",
        "2026-09-14",
        "Internal",
        "Keep this list safe",
        "-----,-----,-----",
        "id,name,email",
    ],
)
def test_footers_are_skipped_and_reported(footer):
    found = roster(CLASS + footer)
    assert (len(found.students), [row for row, _ in found.skipped]) == (2, [4])


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (CLASS + "20481139,Page", ("20481139", "Page")),
        (CLASS + "20481139,,", ("20481139", "")),
        (CLASS + "guest,=1+1", ("guest", "=1+1")),
        (CLASS + ",Cy Ng,cn@example.edu", ("cn@example.edu", "Cy Ng")),
        (CLASS + "not yet known,Cy Ng,cn@example.edu", ("cn@example.edu", "Cy Ng")),
        ("id,name\n1,Student 1\n2,Sum", ("2", "Sum")),
        ("id,name\nann,Ann\npage,Page", ("page", "Page")),
        ("id\ns1\ns2\nbob", ("bob", "")),
        ("id,name,role\n1,Ann,Student\n2,Test Student,Auditor", ("2", "Test Student")),
    ],
)
def test_unusual_students_are_kept(text, last):
    assert people(text)[-1] == last


@pytest.mark.parametrize("column", ["Status,Enrolled,Dropped", "Availability,Yes,No", "Suspended,,Yes"])
def test_inactive_students_are_listed(column):
    found = roster("id,name,{}\n1,Ann,{}\n2,Bo,{}".format(*column.split(",")))
    assert [student.active for student in found.students] == [True, False]


def test_named_columns():
    assert people("List\nKey,Who,ID\nk1,Ann Lee,5", id="key", name="Who") == [("k1", "Ann Lee")]
    assert people("id,name,email\n1,Ann,a@example.edu", id="") == [("a@example.edu", "Ann")]
    assert people("name\nAnn Smith\nBo Jones", id="name")[1][0] == "Bo Jones"


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (CLASS + "20481137,Cy Ng,", {}, "r.csv, row 2 and row 4: duplicate student"),
        (CLASS + "9,Cy Ng,BL@example.edu", {}, "share the email BL@example.edu"),
        (CLASS + ",Cy Ng,", {}, "r.csv, row 4: 'Cy Ng' has no id"),
        ("First name,Last name,Email\nCy,Ng,\nBo,Li,b@example.edu", {}, "row 2: 'Cy Ng' has no id"),
        (CLASS + "2.04878E+11,Cy Ng,", {}, "row 4: a spreadsheet has rounded the id to 2.04878E+11"),
        ("id;name\n2,04878E+11;Cy Ng", {}, "row 2: a spreadsheet has rounded"),
        (CLASS + "9,Ng, Cy,cn@example.edu", {}, "row 4: there are more cells than headings"),
        (CLASS + '8,"Cy Ng,c@example.edu\n9,Di Wu",d@example.edu', {}, "row 4: a cell runs on"),
        ("20481130,Cy Ng,\n" + CLASS, {}, "row 1: a student stands above the header"),
        ("Key,Who\n1,Ann", {}, "found are 'Key', 'Who'. Name the right one"),
        ("id,Who\n1,Ann", {}, "no heading is known as a name"),
        ("SID,Student number,name\n1,2,Ann", {}, "could be in 'SID' and 'Student number'"),
        (CLASS, {"id": "emial"}, "no column is headed 'emial'. Did you mean 'email'?"),
        (CLASS, {"emial": "email"}, "no such role. Did you mean 'email'?"),
        ("id,name\n", {}, "has no students"),
        ("", {}, "is empty"),
        ("id\n" + "1\n" * 50_001, {}, "more than 50,000 rows"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_errors(text, columns, message):
    with pytest.raises(AutograderError, match=re.escape(message)):
        roster(text, **columns)
