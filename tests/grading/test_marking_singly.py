"""Marking only the students whom a change touches gives what marking everyone anew would."""

from contextlib import suppress
from random import Random

import pytest

from autograder import AutograderError, Course, Decide, Exam, grade, recorded
from autograder.grading import mark_students
from autograder.grading.freshness import can_mark_singly, newer_than_marks
from autograder.grading.grader import Grader
from autograder.record import issued, received
from autograder.submissions import Submission

IDS = "007", "102", "103"
TEXTS = "0.4", "2", "3", "0.5", "5/6", "9", "5-Jun", ""
ITEMS = "1a", "1c", "1d", "1e"


def imports(random):
    def row(time=""):
        return f"{time}{random.choice([*IDS, '104', '999'])},{random.choice('AB')}," + ",".join(
            random.choices(TEXTS, k=4)
        )

    times = [f"2026-09-{random.choice([13, 14, 16])} {10 + hour}:00," for hour in range(6)]
    form = ["Timestamp,Student ID,version,1a,1c,1d,1e", *map(row, times)]
    scores = [
        "student,item,points",
        *(f"{random.choice(IDS)},1e,{random.choice([0, 1, 9])}" for _ in range(3)),
    ]
    return form, [*form, row("2026-09-17 09:00,")], ["student,version,1a,1c,1d,odd", row(), row()], scores


def act(exam, random):
    """One decision or hand-in. Returns the students whom it touched."""
    by, who, item = Decide(exam), random.choice(IDS), random.choice(ITEMS)
    case = random.choice([case.id for case in recorded(exam)[1]] or ["none"])

    def hand_in():
        student = by.directory.find(who).key
        sheets = issued.sheets(exam.record, exam.key)
        sheet = (sheets.get(f"student:{student}") or sheets["version:A"])[-1]
        sent = Submission(
            "online", answers={item: random.choice(TEXTS)}, sheet=sheet.code, time="2026-09-14T23:00"
        )
        received.add_online(exam.record, exam.key, student, sent)
        by.touched.add(student)

    with suppress(AutograderError):
        random.choice([
            hand_in,
            lambda: by.mark(who, random.choice([item, "1"]), random.choice(["0", "50%"]), "x"),
            lambda: by.read_as(who, item, random.choice(TEXTS)),
            lambda: by.assign(case, student=who, version="A"),
            lambda: by.assign(case, student=who),
            lambda: by.dismiss(case),
            lambda: by.dismiss(case),
            lambda: by.extend(who, until="2026-09-16"),
            lambda: by.late(who, use=random.random() < 0.5),
            lambda: by.excuse(who),
            lambda: by.dispute(who, item, "x"),
            lambda: by.undo(random.randint(1, 12)),
            lambda: by.undo(random.randint(1, 12)),
        ])()  # fmt: skip
    return by.touched


def snapshot(grades, cases):
    return {student.id: each._replace(moves=[]) for student, each in grades.items()}, cases


@pytest.mark.parametrize("seed", range(8))
def test_it_equals_marking_everything(course, seed):
    random = Random(seed)
    course.crabs("deadline = 2026-09-14\nlate_penalty = 0.25\n" + "versions = 2" * (seed % 2))
    course.run("merge", "103", "104")
    files = [course.write(f"{number}.csv", "\n".join(rows)) for number, rows in enumerate(imports(random))]
    with Course(course.path) as opened:
        exam, singly = Exam(opened, "quiz.toml"), 0
        grade(exam, files)
        for _ in range(30):
            touched = act(exam, random)
            if not can_mark_singly(exam):
                grade(exam)
                continue
            mark_students(exam, touched)
            singly += bool(touched)
            anew = grade(exam, dry_run=True)
            assert snapshot(*recorded(exam)) == snapshot(anew.grades, anew.cases)
            assert newer_than_marks(exam) == []
    assert singly > 8


def test_a_slow_run_does_not_overwrite_a_decision_made_meanwhile(course):
    course.crabs()
    course.grade("student,1a\n007,0.1\n")
    with Course(course.path) as opened:
        exam = Exam(opened, "quiz.toml")
        slow = Grader(exam)
        outcomes = list(slow.outcomes([1]))
        outcomes[0].is_new = True
        (by := Decide(exam)).mark("007", "1a", "1", "x")
        mark_students(exam, by.touched)
        slow.store(outcomes)
        assert [each.points for each in recorded(exam)[0].values()] == [1, None, None, None]


def test_an_edited_file_or_a_decision_about_everyone_needs_a_whole_run(course):
    course.crabs()
    course.grade("student,1a\n007,0.4\n102,0.4\n")
    course.write("quiz.toml", (course / "quiz.toml").read_text() + "points = 24")
    course.run("excuse", "quiz.toml", "104")
    assert course.points() == {"007": "2", "102": "2", "103": "", "104": ""}
