"""Marking only the students whom a change touches gives what marking everyone anew would."""

from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

from autograder import AutograderError, Course, Decide, Exam, grade, recorded
from autograder.desk import Judgement, Script, add_rubric_item, edit_rubric_item, settle
from autograder.grading import mark_students
from autograder.grading.freshness import can_mark_singly, newer_than_marks
from autograder.grading.grader import Grader
from autograder.grading.points.problem_marks import mark_problem
from autograder.issuing.restarting import restart, with_new_numbers
from autograder.issuing.sheets import issue
from autograder.record import issued, received, students
from autograder.submissions import Submission
from autograder.web.sitting import Sitting
from autograder.web.student.tries import Tries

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


def act(exam, random, at_the_desk=1):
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

    def at_desk():
        answer = Script(exam, by.directory.find(who)).answer(f"crabs.{random.choice(['prior_a', 'mean_a'])}")
        ids = [each.id for each in answer.rubric]
        if not ids or random.random() < 0.2:
            add_rubric_item(by, answer, random.choice(["0.5", "-0.25"]), "x")
        elif random.random() < 0.3:
            edit_rubric_item(by, answer, random.choice(ids), "0.75", "y")
        else:
            settle(by, answer, Judgement(rubric=ids[: random.randint(0, 2)], comment="z"), equals=True)

    with suppress(AutograderError):
        random.choice([
            hand_in,
            *[at_desk] * at_the_desk,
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


def attempt(exam, random):
    """A check, new numbers or a decision about attempts. Returns the students whom it touched."""
    by, who = Decide(exam), random.choice(IDS)
    records = students.records_of(exam.record, by.directory.find(who).key)
    now = datetime(2026, 9, random.choice([13, 14, 16]), tzinfo=UTC)
    Sitting(exam, records, now).start()
    sitting = Sitting(exam, records, now)
    tries = Tries(sitting, sitting.sheet.slots[0])
    if tries.is_finished and (drawn := with_new_numbers(exam, sitting.sheet, "crabs")):
        restart(exam, drawn)
    elif sitting.takes(sitting.sheet.code):
        variant, edited = (
            exam.assessment.entries["crabs"].thaw(tries.stored.frozen),
            received.newest_submission(exam.record),
        )
        typed = {
            step: random.choice([variant.printed_key(step), *TEXTS[:3]])
            for step in random.sample(tries.steps, 4)
        }
        sitting.save(
            sitting.sheet.code, {f"crabs.{step}": (text, edited + 1) for step, text in typed.items()}
        )
        marked = mark_problem(exam.assessment, "crabs", tries.stored, frozenset(tries.answers.items()))
        if random.random() < 0.8:
            tries.record(
                tries.answers, {item.step: each for item, each in marked.steps.items()}, giving_up=False
            )
    return {records[0].key}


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
            touched = act(exam, random, at_the_desk=5)
            if not can_mark_singly(exam):
                grade(exam)
                continue
            mark_students(exam, touched)
            singly += bool(touched)
            anew = grade(exam, dry_run=True)
            assert snapshot(*recorded(exam)) == snapshot(anew.grades, anew.cases)
            assert newer_than_marks(exam) == []
    assert singly > 8


@pytest.mark.parametrize("seed", range(3))
def test_it_equals_marking_everything_with_attempts(course, seed):
    random = Random(seed)
    settings = (
        "attempts = 2\nnew_numbers = true\nattempt_penalty = 0.1\ndeadline = 2026-09-14\nlate_penalty = 0.25"
    )
    course.write("quiz.toml", f'title = "Quiz"\n{settings}\n[[problem]]\nid = "lda-crabs"\nname = "crabs"')
    with Course(course.path) as opened:
        issue(exam := Exam(opened, "quiz.toml"))
        grade(exam)
        for step in range(36):
            before = {student.key: each.checked_points for student, each in recorded(exam)[0].items()}
            touched = (attempt if step % 3 else act)(exam, random)
            if not can_mark_singly(exam):
                grade(exam)
                continue
            marked = mark_students(exam, touched)
            anew = grade(exam, dry_run=True)
            assert snapshot(*recorded(exam)) == snapshot(anew.grades, anew.cases)
            for student, each in marked.items():
                if step % 3 and before[student.key] and not any(own.doubted for own in each.grounds.values()):
                    assert each.checked_points >= before[student.key]  # Trying again never costs points.
        assert any(each.generations.get("crabs") for each in recorded(exam)[0].values())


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
