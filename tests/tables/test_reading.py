import csv
import io
import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.rosters import read_roster
from autograder.tables import MAX_BYTES, read_tables, write_csv

DATA = Path(__file__).parent / "data"
ANSWERS = ["P(A|B,C)", "(0,25; 1,5)", "1,250", "a;b;c;d", "|x|", "1,2,3,4,5", '5" or "six"', "1\n2", "σ² − 1"]


def cells(data):
    (table,) = read_tables("t.csv", data.encode() if isinstance(data, str) else data)
    return [list(row.cells) for row in table.rows]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_cells_stay_as_written():
    row = ["007", "NA", "1/2", "1,250", "=5/6", "a\r\nb", "1e5", "TRUE", "'t Hart", "1.50"]
    assert cells(as_csv([list("abcdefghij"), row]))[1] == row


def test_guards_are_removed():
    assert cells('a,b,c,d\n="007","=""=Quill, =Eve""",\'-1.5,\'@x')[1] == [
        "007",
        "=Quill, =Eve",
        "-1.5",
        "@x",
    ]


def test_rows_have_their_line_numbers_and_one_width():
    (table,) = read_tables("t.csv", b'sep=;\r\nTitle\r\n\r\na;b\r\n;\r\n"1\n2";3\r\n4\r\n')
    assert [(row.number, row.cells) for row in table.rows] == [
        (2, ("Title", "")),
        (4, ("a", "b")),
        (6, ("1\n2", "3")),
        (8, ("4", "")),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Søren Åberg", "João Conceição", "Zoë O’Neil", "Niccolò Forlì", "Muñoz"])
def test_encodings(encoding, name):
    assert cells(f"id,name\n1,{name}\n".encode(encoding)) == [["id", "name"], ["1", name]]


@pytest.mark.parametrize("separator", ",;\t|")
@given(
    header=st.sampled_from([["student", "answer"], ["Email", "Find P(A|B,C), then; x, y"], ["who", "what"]]),
    answers=st.lists(st.sampled_from(ANSWERS), min_size=1, max_size=3),
    titles=st.sampled_from(["", "Midterm 1\n\n"]),
)
def test_answers_do_not_mislead_the_choice_of_separator(separator, header, answers, titles):
    rows = [header] + [[f"s{number}", answer] for number, answer in enumerate(answers * 3)]
    assert cells(titles + as_csv(rows, delimiter=separator))[-len(rows) :] == rows


def test_titles_with_commas_do_not_mislead_it():
    text = "Statistics, Fall\nPrinted Monday, 9:00\nid;name\n1;Kim, Alex\n2;Lee, Ann\n"
    assert cells(text)[-1] == ["2", "Lee, Ann"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("student,a,b\ns1,1,5,2\ns2,1,2\n", [2]),
        ("student,a,b\ns1,1,2\ns2,1,5,\n", [3]),
        ("student,a,b,\ns1,1,2,\ns2,1,5,2\n", [3]),
        ("student,a\ns1,1,5\ns2,2,5\n", [2, 3]),
        ("student,a,b\ns1,1,2,\ns2,1,,\n", []),
        ("student,a,b\ns1,1\n", []),
    ],
)
def test_rows_with_too_many_cells_are_found(text, numbers):
    (table,) = read_tables("t.csv", text.encode())
    assert [row.number for row in table.overlong(table.rows[0])] == numbers


@pytest.mark.parametrize(
    "rest", ["s3,c\n", 's3,"c"\ns4,d\n', "s3,c\n" * 40_000], ids=["end", "quote", "long"]
)
def test_an_unclosed_quote_names_its_line(rest):
    with pytest.raises(AutograderError, match=r"t\.csv, line 3: a cell opens with a quote"):
        cells('student,answer\ns1,a\ns2,"b\n' + rest)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary file"),
        ("id,name\n1,Ann\n".encode("utf-16-le"), "unusual encoding"),
        (b"<html><table><tr><td>id", "web page"),
        (b"PK\x03\x04broken", "is damaged"),
        (b"\xd0\xcf\x11\xe0broken", "is damaged"),
        (b"a," * 20_000, "16,384 columns"),
        (b"a\n" * 500_001, "500,000 rows"),
        (b"a" + b"," * 10_000 + b"\nb" * 1000, "5,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(AutograderError, match=message):
        cells(data)


def test_a_huge_file_is_refused():
    with pytest.raises(AutograderError, match="50 MB"):
        cells(bytes(MAX_BYTES + 1))


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \n,,\n"])
def test_an_empty_file_has_no_tables(data):
    assert read_tables("t.csv", data) == []


def test_formulas_are_guarded_and_numbers_are_not():
    row = ["=1+1", "+1", "@a", "-1+2", "\t=a", -1.5, "-2e-05", None, "é"]
    written = write_csv(["student"], [row]).decode()
    assert list(csv.reader(io.StringIO(written))) == [
        ["student"],
        ["'=1+1", "'+1", "'@a", "'-1+2", "'\t=a", "-1.5", "-2e-05", "", "é"],
    ]


CELL = st.text("=+-@'\" ,;|\t\r\n1a(é", max_size=8) | st.text(
    st.characters(categories=["L", "M", "P", "S", "Z"])
)


@given(st.lists(st.tuples(CELL, CELL), max_size=6))
def test_what_is_written_is_read_back(pairs):
    rows = [["s1", *pair] for pair in pairs]
    assert cells(write_csv(["student", "item", "answer"], rows)) == [["student", "item", "answer"], *rows]


@pytest.mark.parametrize("name", ["canvas_gradebook.csv", "blackboard_fullgc.xls", "moodle_grades.xlsx"])
def test_damaged_files_give_a_roster_or_a_message(name):
    rng = random.Random(name)
    for _ in range(100):
        data = bytearray((DATA / name).read_bytes())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 9)] = rng.choices(b'",;\n\r\t=\0\xe9', k=rng.randint(0, 2))
        with suppress(AutograderError):
            assert all(student.label for student in read_roster(name, bytes(data)).students)
