import io
import json
import random
import time
import zipfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.submissions import MAX_FILE_BYTES, Submission, read_submissions

DATA = Path(__file__).parent / "data"
CANVAS = "kimalex_41059_880104_"
MOODLE = "Alex Kim_7_assignsubmission_file/"


def saved(**changes):
    content = {"format": "autograder-answers", "assessment": "mid", "sheet": "K7", "version": ""}
    content |= {"student": "007", "name": "Al", "answers": {"a.b": " 2.50", "a.c": ""}}
    return json.dumps(content | changes).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_zip(files):
    return read_submissions("a.zip", zipped(files))


def upload(content):
    [found] = read_zip({f"{CANVAS}x": content})
    assert (found.identifiers, found.time, found.scores, found.marker) == ({"lms_id": "41059"}, "", {}, "")
    return found


def test_a_saved_file_gives_no_time_or_scores():
    assert read_submissions("a.txt", saved(time="2020-01-01", scores={"a.b": "9"})) == [
        Submission("a.txt", {"any": "007"}, "Al", {"a.b": " 2.50"}, sheet="K7")
    ]


def test_numbers_and_half_characters_in_a_saved_file_stay_text():
    data = saved(answers={"a.b": "N", "a.c": "\ud800"}).replace(b'"N"', b"2.50")
    assert read_submissions("a", data)[0].answers == {"a.b": "2.50", "a.c": "\\ud800"}


@pytest.mark.parametrize("changes", [{"answers": ["35"]}, {"answers": {"a.b": ["35"]}}, {"name": ["35"]}])
def test_an_edited_file_is_kept_as_text(changes):
    [found] = read_submissions("a", saved(**changes))
    assert "was changed" in found.fault
    assert (found.identifiers, found.answers) == ({"any": "007"}, {"text": saved(**changes).decode()})


@pytest.mark.parametrize(
    "data", [saved()[:-9], saved(format="other"), b'{"a":' * 100_000, b"\x89PNG" + bytes(99), zipped({})]
)
def test_a_file_that_cannot_be_read(data):
    with pytest.raises(AutograderError, match=r"^the file"):
        read_submissions("the file", data)


def test_a_saved_file_that_an_editor_wrapped_is_called_damaged():
    with pytest.raises(AutograderError, match="line 1: the answer file is damaged"):
        read_submissions("a", b"```json\n" + saved() + b"\n```")


@pytest.mark.parametrize("markup", ["<a ", "<!-- >", "</", '<a b=">', "<![", "<a b='\">"])
def test_markup_that_is_left_open_is_read_quickly(markup):
    start = time.process_time()
    [found] = read_submissions(f"{CANVAS}a", f"<p>1a: 5</p>{markup * 30_000}".encode())
    assert time.process_time() - start < 2
    assert "5" in "".join(found.answers.values())


def test_the_sheet_itself():
    page = b'<!doctype html><footer id="hand-in" data-sheet="K7"\n data-student="007" data-name="O&#39;C">'
    [found] = read_submissions("a.html", page)
    assert (found.identifiers, found.name, found.sheet) == ({"any": "007"}, "O'C", "K7")
    assert "the sheet itself" in found.fault
    assert "the sheet itself" in upload(page).fault
    assert "PDF" in read_submissions("a.json", b"%PDF-1.7")[0].fault


def test_canvas_zip():
    found = read_submissions("a.zip", (DATA / "canvas_submissions.zip").read_bytes())
    assert [int(each.identifiers["lms_id"]) - 41000 for each in found] == [7, 20, 33, 46, 59, 59, 72, 85]
    assert [each.identifiers["lms_id"] for each in found if each.late] == ["41033", "41072"]
    assert all((each.answers, each.time, each.fault) == ({"1a": "-12.35"}, "", "") for each in found)


@pytest.mark.parametrize("layout", ["flat", "folders"])
def test_moodle_zip(layout):
    found = read_submissions("a.zip", (DATA / f"moodle_assignment_{layout}.zip").read_bytes())
    assert [(each.name, each.participant) for each in found[1:3]] == [("Alex Kim", "7"), ("Alex Kim", "2")]
    assert [(each.answers, each.identifiers) for each in found] == [({"1a": "-12.35"}, {})] * 6


def test_the_uploader_replaces_the_student_inside_a_saved_file():
    assert (upload(saved()).sheet, upload(saved()).name) == ("K7", "")
    own, version = read_zip({f"{MOODLE}a": saved(), f"{MOODLE}b": saved(version="B")})
    assert (own.identifiers, own.name, own.sheet) == ({}, "Alex Kim", "K7")
    assert (version.identifiers, version.version) == ({"any": "007"}, "B")


@pytest.mark.parametrize(
    "name", ["LATE_5_999_a.txt", "Bo_3_assignsubmission_file_a.txt", "_5_text.html", "bo_41007_880100_a.txt"]
)
def test_the_end_of_a_files_name_cannot_name_someone_else(name):
    canvas, moodle = read_zip({CANVAS + name: "1a: 5", MOODLE + name: "1a: 5"})
    assert (canvas.identifiers, canvas.participant, canvas.late) == ({"lms_id": "41059"}, "", False)
    assert (moodle.identifiers, moodle.participant, moodle.late) == ({}, "7", False)


@pytest.mark.parametrize(
    "content",
    [
        "student,item,answer\n1,1a,5\n2,1a,6",
        "id,1a\n1,5\n2,6",
        "student,item,points,marked_by\n1,1a,5,Ann",
        "item,answer\n1a,12,35",
        "Here is my homework.",
        "1a,12,35",
        saved()[:-9],
    ],
)
def test_an_upload_that_cannot_count_keeps_its_text(content):
    found = upload(content)
    assert found.fault
    assert found.answers


@pytest.mark.parametrize(
    "content",
    [
        "student,item,answer,time\n99,1a,5,5/6/2020 9:00",
        "student\titem\tanswer\na.kim\t1a\t5",
        "id,1a\n99,5",
        "Item;Answer\n1a;5",
        "1a,5",
        "1a\t5".encode("utf-16"),
        "Name: Al\nStudent ID: 99\n\n1a) 5\n\n",
        "<table><tr><td><p>1a</p></td><td><p>5</p></td></tr></table>",
        zipped({"bo_41007_880100_a.txt": "1a = 5"}),
    ],
)
def test_an_upload_counts_for_its_uploader(content):
    found = upload(content)
    assert (found.answers, found.fault) == ({"1a": "5"}, "")


def test_an_unpacked_download_still_holds_uploads():
    [found] = read_submissions(f"downloads/{CANVAS}a.csv", b"id,1a\n99,5")
    assert found.identifiers == {"lms_id": "41059"}
    assert len(read_submissions("quiz_1_2027_answers.csv", b"id,1a\n98,5\n99,6")) == 2


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("crabs.variance = 0.83\nQ2(c): x = 3", {"crabs.variance": "0.83", "Q2(c)": "x = 3"}),
        ("1a. -1\n1b -2\n2. 7\n3: 1:2", {"1a": "-1", "1b": "-2", "2": "7", "3": "1:2"}),
        ("1a:\n1.5 2\n3 4\n1b:", {"1a": "1.5 2\n3 4"}),
        ("1a:\n2x + 1\n1b:\n3x", {"1a": "2x + 1", "1b": "3x"}),
        ("1a: 5\n1b: a, user, b\n1c: 1, 2, 3", {"1a": "5", "1b": "a, user, b", "1c": "1, 2, 3"}),
        ("Hello\n1a: 5\nor 6", {"text before the first answer": "Hello", "1a": "5\nor 6"}),
        ('1a: "yes\n1b: 2', {"1a": '"yes', "1b": "2"}),
        ("<p>1a: 10<sup>-5</sup><br>1b:&nbsp;x &lt;\n3</p>", {"1a": "10^(-5)", "1b": "x < 3"}),
        ("<p>1a: a<b</p>1b: R&D", {"1a": "a<b", "1b": "R&D"}),
        ("<p>1a: <s>1</s>2</p><script>1b: 3</script>", {"1a": "[struck out: 1]2"}),
    ],
)
def test_typed_answers(text, answers):
    assert upload(text).answers == answers


def test_a_typed_file_may_name_its_student():
    assert read_submissions("a.txt", b"Student ID: 007\nVersion: B\n1a: 5\n") == [
        Submission("a.txt", {"id": "007"}, answers={"1a": "5"}, version="B")
    ]


def test_a_plain_zip_skips_clutter_and_survives_a_bad_file():
    files = {"__MACOSX/._a": "x", "d/.DS_Store": "x", "d/": "", "./a.json": saved(), "b.png": bytes(99)}
    good, bad, table = read_zip(files | {"c.zip": zipped({"t.csv": "id,1a\n1,5"})})
    assert (good.sheet, bad.place, table.place) == ("K7", "a.zip, b.png", "a.zip, c.zip, t.csv, row 2")
    assert bad.fault.startswith("It is a binary file")


def test_a_damaged_or_encrypted_entry_is_a_fault_for_its_student_alone():
    data = zipped({f"{CANVAS}a": "1a: 5", f"{MOODLE}a": "1a: 6"}, zipfile.ZIP_STORED)
    flags = data.index(b"PK\x01\x02") + 8
    encrypted = data[:flags] + b"\x01" + data[flags + 1 :]
    for changed, word in (data.replace(b"1a: 5", b"1a: 4"), "damaged"), (encrypted, "password"):
        bad, good = read_submissions("a.zip", changed)
        assert (word in bad.fault, bad.identifiers, good.answers) == (True, {"lms_id": "41059"}, {"1a": "6"})


def test_limits():
    assert "200 times" in upload(b"1" * 1_000_000).fault
    assert "200 files" in upload(zipped({str(number): "" for number in range(201)})).fault
    assert "nested" in upload(zipped({"a": zipped({"b": zipped({"c": "1a: 5"})})})).fault
    assert "method" in read_submissions("a", zipped({"a": saved()}, zipfile.ZIP_BZIP2))[0].fault
    with pytest.raises(AutograderError, match="100,000 files"):
        read_submissions("a.zip", b"PK\x03\x04" + b"PK\x01\x02" * 100_001)
    with pytest.raises(AutograderError, match="larger than 200 MB"):
        read_submissions("a.zip", bytes(MAX_FILE_BYTES + 1))


def test_an_archive_that_unpacks_to_too_much_is_refused_by_its_directory():
    data = bytearray(zipped({f"{number}.csv": "x" for number in range(11)}))
    for start in [at for at in range(len(data)) if data.startswith(b"PK\x01\x02", at)]:
        data[start + 20 : start + 28] = (49_000_000).to_bytes(4, "little") * 2
    with pytest.raises(AutograderError, match="500 MB"):
        read_submissions("a.zip", bytes(data))


def check_survives(data):
    """A file is read or refused clearly, an upload always leaves a trace, and all of it can be stored."""
    found = read_submissions(f"{CANVAS}a", data)
    assert found
    assert all((each.identifiers, each.time, each.scores) == ({"lms_id": "41059"}, "", {}) for each in found)
    with suppress(AutograderError):
        found += read_submissions("a", data, times_matter=True)
    json.dumps(list(map(asdict, found)), ensure_ascii=False).encode()


@pytest.mark.parametrize("path", sorted(DATA.glob("*.*v")) + sorted(DATA.glob("*.zip")), ids=lambda p: p.name)
def test_fuzzed_samples(path):
    rng = random.Random(1)
    for _ in range(20):
        data = bytearray(path.read_bytes())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.choice([b",", b"\n", b'"', b"", b"9", rng.randbytes(1)])
        check_survives(bytes(data))


PIECES = """student item answer time version points marked_by Status 1a 1a: a.b 5 5/6/27 9:00 GMT+99 PM - <p> <![
<sup> &#xD800; { } " \\ [ ] ² ٣"""


@given(
    st.lists(st.tuples(st.sampled_from(PIECES.split()), st.sampled_from(",,,\n\t "))).map(
        lambda p: "".join(sum(p, ()))
    )
)
def test_fuzzed_text(text):
    check_survives(text.encode())


json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters()), inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(["student", "sheet", "version", "answers"]), json_values))
def test_fuzzed_saved_files(changes):
    check_survives(saved(**changes))


@pytest.mark.parametrize(
    "name",
    [
        "kim_alex41059_question_7731_880111_a.txt",
        "_41059_question_7731_880111_a.txt",
        "kim_alex41059_question_7731_880111_hw2_question_5_600_a.txt",
        "kimalex_41059_880111_hw2_question_5_600_a.txt",
    ],
)
def test_an_upload_to_a_canvas_quiz_is_the_users_and_not_the_questions(name):
    [found] = read_submissions(name, b"1a: 5")
    assert (found.identifiers, found.answers) == ({"lms_id": "41059"}, {"1a": "5"})
