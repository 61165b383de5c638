from collections import Counter
from pathlib import Path

import pytest

from autograder.tables import Row, find_header, identity_columns, read_tables
from autograder.tables.headings import candidates, terms
from autograder.tables.vocabulary import HEADINGS, Layout

DATA = Path(__file__).parent / "data"
EMAIL = "jalvarez@example.edu"


def read(header, *cells):
    return identity_columns(header.split(",")).read(Row(2, cells))


@pytest.mark.parametrize(
    ("name", "identifiers", "used"),
    [
        ("microsoft_forms.xlsx", {"email": EMAIL}, {3, 4, 6}),
        ("canvas_student_analysis.csv", {"lms_id": "41007"}, {0, 1, 2, 3}),
        ("google_forms_download.csv", {"login": EMAIL, "email": EMAIL}, {1, 2}),
        ("moodle_quiz_responses.csv", {"email": EMAIL}, {0, 1, 2, 3}),
    ],
)
def test_tables_of_answers(name, identifiers, used):
    (table,) = read_tables(name, (DATA / name).read_bytes())
    header, columns = find_header(table)
    assert columns.used == used
    assert columns.read(table.below(header)[0]).identifiers == {"id": "20481137", **identifiers}


def test_student_is_an_identifier_unless_an_id_stands_beside_it():
    assert read("student,item,answer", "007", "a", "1").identifiers == {"any": "007"}
    assert read("Student,ID", "Lee, Ann", "007").name == "Ann Lee"


def test_a_response_counter_or_a_name_identifies_nobody():
    assert identity_columns(["ID", "Start time", "Completion time", "Name"]) is None


@pytest.mark.parametrize(
    "heading", ["Student #", "STUDENT_ID", "What is your student ID?", "Student ID (8 digits)"]
)
def test_spellings_of_a_heading(heading):
    assert read(heading, "007").identifiers == {"id": "007"}


@pytest.mark.parametrize(
    ("heading", "cell", "label"),
    [
        ("id", " #007\u200b", "007"),
        ("id", "'007", "007"),
        ("id", "20481137.0", "20481137"),
        ("id", "20,481,137", "20481137"),
        ("id", "#N/A", ""),
        ("email", "anonymous", ""),
        ("email", "Ann Lee <al@example.edu>", "al@example.edu"),
        ("login", "na", "na"),
    ],
)
def test_identifiers_are_cleaned(heading, cell, label):
    assert read(heading, cell).label == label


@pytest.mark.parametrize(
    ("cell", "name", "sort_name"),
    [
        ("Lee,  Ann Mei", "Ann Mei Lee", "Lee, Ann Mei"),
        ("Zoe\u0308 Lee", "Zoë Lee", "Lee, Zoë"),
        ("Sam Cole, Jr.", "Sam Cole, Jr.", "Cole, Sam, Jr."),
        ("Cole, Sam, Jr.", "Sam Cole Jr.", "Cole, Sam, Jr."),
        ("Sari", "Sari", "Sari"),
    ],
)
def test_names(cell, name, sort_name):
    who = read("id,name", "1", cell)
    assert (who.name, who.sort_name) == (name, sort_name)


def test_no_heading_has_two_meanings():
    counts = Counter(term for groups in HEADINGS.values() for group in groups for term in set(terms(group)))
    assert [term for term, count in counts.items() if count > 1] == []


def test_a_layout_names_its_own_headings_as_they_are_written():
    layout = Layout("Campus", "campus key", {"Campus Key": "login", "student id": None})
    assert candidates(["CAMPUS_KEY", "Student ID", "Name"], layout) == {"login": [0], "name": [2]}
