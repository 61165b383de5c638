import io
import json
import re
import zipfile
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]


def canvas_reads(name):
    """The user and the attachment, as Canvas finds them: the first two parts that are numbers."""
    parts = name.split("_")
    assert parts[0] != "anon" and not parts[-1].startswith("link")
    return tuple(int(part) for part in parts if part.isdigit())[:2]


def moodle_reads(name):
    """The participant, as Moodle finds them: the second of five parts."""
    _, participant, *plugin, file = name.split("_", 4)
    assert plugin == ["assignsubmission", "file"] and file == "feedback.html" and name[0] not in ".~"
    return int(participant)


def feedback(course, to):
    """Whose feedback each user of the LMS would get, and what the command said."""
    said = course.run("feedback-zip", "quiz.toml", "--to", to, "--format", "html", "--force").stderr
    reads, ids = {"canvas": canvas_reads, "moodle": moodle_reads}[to], {}
    course.run("feedback", "quiz.toml", "--format", "html")
    pages = {path.read_bytes(): path.stem for path in (course / "private/quiz/feedback").iterdir()}
    with zipfile.ZipFile(course / f"private/quiz/feedback-{to}.zip") as archive:
        for name in archive.namelist():
            assert reads(name) not in ids
            ids[reads(name)] = pages[archive.read(name)]
    return ids, said


def zipped(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def hand_in(course, entries, name="submissions.zip"):
    course.run("grade", "quiz.toml", course.write(name, zipped(entries)))


def saved(course, student):
    sheet = re.search(r'data-sheet="(\w+)"', (course / f"handouts/quiz/{student}.html").read_text("utf-8"))[1]
    answers = {"crabs.prior_a": "0.4"}
    return json.dumps(
        {"format": "autograder-answers", "sheet": sheet, "student": student, "answers": answers}
    )


@pytest.fixture
def class_of(folder):
    def start(roster):
        folder.run("init")
        folder.run("roster", TESTS / "tables/data" / roster)
        folder.crabs()
        return folder

    return start


def test_canvas_gets_each_upload_back_by_user_and_file(class_of):
    course = class_of("canvas_gradebook.csv")
    course.run("grade", "quiz.toml", TESTS / "submissions/data/canvas_submissions.zip")
    ids, said = feedback(course, "canvas")
    assert ids == {
        (41007, 880100): "20481137",
        (41020, 880101): "20483302",
        (41033, 880102): "20479915",
        (41059, 880105): "20485560",
        (41072, 880106): "20486671",
        (41085, 880107): "20487782",
    }
    assert "named uploads): Priya Raman (00731204)." in said and "(no result): Zoë" in said


def test_canvas_gets_the_newest_upload_that_counts_and_no_name_that_a_student_chose(class_of):
    course = class_of("canvas_gradebook.csv")
    hand_in(course, {"kimalex_41059_900_a.txt": "1a: 0.4", "ramanpriya_41046_901_a.txt": "1a: 0.4"})
    inner = zipped({"ramanpriya_41046_999_a.txt": "1a: 0.5"})
    hand_in(course, {"kimalex_LATE_41059_950_x, b_41046_998_y.zip": inner}, "second.zip")
    assert feedback(course, "canvas")[0] == {(41059, 950): "20485560", (41046, 901): "00731204"}
    course.run("void", "quiz.toml", "2")
    assert feedback(course, "canvas")[0] == {(41059, 900): "20485560", (41046, 901): "00731204"}


@pytest.mark.parametrize("roster", ["canvas_gradebook.csv", "gradescope_roster.csv"])
def test_uploading_a_classmates_file_does_not_fetch_their_feedback(class_of, roster):
    course = class_of(roster)
    priya = saved(course, "00731204")
    hand_in(
        course,
        {
            "ramanpriya_41046_901_a.json": priya,
            "quilleve_41085_902_a.json": priya,
            "stranger_77777_903_a.json": saved(course, "20481137"),
            "anon_Ab3dE_904_a.json": saved(course, "20488893"),
        },
    )
    ids, said = feedback(course, "canvas")
    assert ids == {(41046, 901): "00731204"} and "not certain which upload is theirs" in said


@pytest.mark.parametrize("download", ["moodle_assignment_folders.zip", "moodle_assignment_flat.zip"])
def test_moodle_namesakes_wait_for_the_worksheet(class_of, download):
    course = class_of("moodle_grades.csv")
    course.run("grade", "quiz.toml", TESTS / "submissions/data" / download)
    others = {8: "20487782", 4: "20479915", 5: "20481137", 1: "20483302"}
    assert feedback(course, "moodle")[0] == others
    worksheet = TESTS / "submissions/data/moodle_grading_worksheet.csv"
    course.run("grade", "quiz.toml", worksheet)
    kims = re.findall(r'Participant (\d+)","Alex Kim",(\d+)', worksheet.read_text("utf-8"))
    assert len(kims) == 2 and feedback(course, "moodle")[0] == others | {int(n): id for n, id in kims}


def test_moodle_names_that_could_be_someone_else_are_left_out(course):
    course.crabs()
    hand_in(
        course,
        {
            "Alex Kim_2_assignsubmission_file/a.json": saved(course, "103"),
            "Ann Lee_3_assignsubmission_file/a.txt": "1a: 0.4",
            "Ann Lee_4_assignsubmission_file/a.txt": "1a: 0.5",
            "José_Núñez_5_assignsubmission_file/a.txt": "1a: 0.4",
        },
    )
    ids, said = feedback(course, "moodle")
    assert ids == {5: "102"} and "grading worksheet too): Ann Lee (007), Alex Kim (103)." in said


def test_without_a_download_there_is_no_zip(course):
    course.crabs()
    course.run("grade", "quiz.toml", course.write("a.csv", "student,1a\n007,0.4\n"))
    assert "Canvas's download" in course.run("feedback-zip", "quiz.toml", "--to", "canvas", status=1).stderr


def test_no_zip_is_written_while_an_extension_runs_on_the_same_problem(class_of):
    course = class_of("canvas_gradebook.csv")
    hand_in(course, {"kimalex_41059_900_a.txt": "1a: 0.4"})
    course.run("extend", "quiz.toml", "00731204", "2999-01-01")
    said = course.run("feedback-zip", "quiz.toml", "--to", "canvas", status=1).stderr
    assert "held back until 2999-01-01" in said and "Priya Raman (00731204) can still hand in" in said
    assert not (course / "private/quiz/feedback-canvas.zip").exists()


def refused(course, to):
    said = course.run("feedback-zip", "quiz.toml", "--to", to, "--force", status=1).stderr
    assert not (course / f"private/quiz/feedback-{to}.zip").exists()
    return said


@pytest.mark.parametrize(
    "names",
    [
        ["group1_41059_900_a.txt", "group2_41046_901_a.txt", "quilleve_41085_902_a.txt"],
        ["teamkim_41059_900_a.txt"],
        ["kimalex_41059_900_a.txt", "ramanpriya_41046_900_a.txt", "quilleve_41085_902_a.txt"],
    ],
    ids=["graded as groups", "one group", "graded individually"],
)
def test_canvas_gets_no_zip_for_a_group_assignment(class_of, names):
    course = class_of("canvas_gradebook.csv")
    hand_in(course, dict.fromkeys(names, "1a: 0.4"))
    assert "group assignment" in refused(course, "canvas")


def test_one_group_among_students_without_one_is_left_out(class_of):
    course = class_of("canvas_gradebook.csv")
    names = "group1_41059_900_a.txt", "ramanpriya_41046_901_a.txt", "quilleve_41085_902_a.txt"
    hand_in(course, dict.fromkeys(names, "1a: 0.4"))
    ids, said = feedback(course, "canvas")
    assert ids == {(41046, 901): "00731204", (41085, 902): "20487782"} and "bears another name" in said


def test_a_moodle_groups_upload_is_not_taken_for_the_participant_with_its_number(class_of):
    course = class_of("moodle_grades.csv")
    names = "Group A_5_assignsubmission_file/a.txt", "Group B_1_assignsubmission_file/a.txt"
    hand_in(course, dict.fromkeys(names, "1a: 0.4"))
    course.run("grade", "quiz.toml", TESTS / "submissions/data/moodle_grading_worksheet.csv")
    assert not [row for row in course.rows("private/quiz/marks.csv") if row["answer"] == "0.4"]
    assert [case["kind"] for case in course.cases()].count("unmatched") == 2
    assert "such as 'Group A'" in refused(course, "moodle")


def test_moodles_worksheet_alone_shows_a_group_assignment(course):
    course.crabs()
    worksheet = (
        "Identifier,Full name,ID number,Status,Group,Grade,Last modified (submission),Online text\n"
        'Participant 2,Ann Lee,007,Submitted for grading,Group A,,"Friday, 1 January 2027, 5:11 AM",1a: 0.4\n'
    )
    course.grade(worksheet)
    assert course.points()["007"] == "1" and "this is a group assignment" in refused(course, "moodle")
