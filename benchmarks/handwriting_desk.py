"""Counts the desk's key presses for a simulated class that wrote the ready midterm by hand.

No page is drawn here. Each number is settled, doubted or misread at the rates that handwriting.py has measured,
and a simulated marker who never errs then goes through the real desk, one answer at a time.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from common import course_of, write_answers

from autograder import Course, Decide, Exam, grade
from autograder.answers import Number, WithOptions
from autograder.desk import Answer, Judgement, Script, progress, settle
from autograder.grading import mark_students
from autograder.record import received, waiting
from autograder.record.items import Item
from autograder.record.results import ItemMark
from autograder.submissions.submission import UNREAD, Submission

Typed = Mapping[tuple[int, Item], ItemMark]
"""What each student's answers would have earned, had they been typed."""


def key_presses(rates: Counter[str], students: int) -> None:
    with course_of(students) as folder, TemporaryDirectory() as other:
        answers = folder / write_answers(folder, "midterm")
        shutil.copytree(folder, other, dirs_exist_ok=True)
        with Course(folder) as course, Course(Path(other)) as on_paper:
            grade(exam := Exam(course, "midterm"), [answers])
            scripts = [Script(exam, student) for student in course.students()]
            typed = {(s.student.key, item): each.mark for s in scripts for item, each in s.answers.items()}
            _hand_in(exam := Exam(on_paper, "midterm"), scripts, rates)
            presses = _mark(exam, typed)
            marks = [(s.key, mark) for s, own in grade(exam).grades.items() for mark in own.marks]
    gains = [mark.points - typed[key, mark.item].points for key, mark in marks]
    print(f"{students} students gave {sum(bool(mark.answer) for mark in typed.values())} answers.")
    print(*(f"  {what}: {count}" for what, count in sorted(presses.items())), sep="\n")
    print(f"  marks below, above the typed ones: {sum(g < 0 for g in gains)}, {sum(g > 0 for g in gains)}")


def _hand_in(exam: Exam, scripts: list[Script], rates: Counter[str]) -> None:
    random = Random(0)
    for script in scripts:
        read = {str(item): _reading(each, rates, random) for item, each in script.answers.items()}
        page = Submission(
            "scan",
            answers={item: text for item, (text, _) in read.items()},
            doubts={item: "Unclear." for item, (_, is_sure) in read.items() if not is_sure},
            sheet=script.grade.sheet,
            to_confirm=list(read),
        )
        with exam.record.transaction():
            received.add_online(exam.record, exam.register(), script.student.key, page)
    grade(exam)


def _reading(answer: Answer, rates: Counter[str], random: Random) -> tuple[str, bool]:
    """Choices are taken to be read rightly."""
    text = answer.text
    if not text or isinstance(answer.kind, WithOptions):
        return text, True
    if not isinstance(answer.kind, Number):
        return UNREAD, False
    right, sure = rates["credited"], rates["sure"]
    weights = right, rates["right"] - right, sure - right, rates["boxes"] - rates["right"] - sure + right
    at = random.choice([at for at, character in enumerate(text) if character.isdigit()])
    misread = (
        text[:at] + random.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]
    )
    return random.choices([(text, True), (text, False), (misread, True), (misread, False)], weights)[0]


def _mark(exam: Exam, typed: Typed) -> dict[str, int]:
    counts: dict[str, int] = defaultdict(int)
    by = Decide(exam, "Marker")
    while question := next((each for each in progress.questions(exam) if each.waiting), None):
        counts["key presses"] += 1  # Enter, on the overview.
        for key in waiting.students(exam.record, exam.key, question.item):
            answer = Script(exam, key).answer(question.item)
            how, presses, judgement = _keys(answer, typed[key, question.item])
            settle(by, answer, judgement)
            mark_students(exam, [key])
            counts[how] += 1
            counts["answers seen"] += 1
            counts["key presses"] += presses
    return counts


def _keys(answer: Answer, meant: ItemMark) -> tuple[str, int, Judgement]:
    if answer.text == meant.answer:
        return "confirmed with Enter", 1, Judgement(reading=answer.text)
    if meant.verdict == "correct":
        return "the same as the key, with s", 1, Judgement().as_the_key(answer)
    if meant.points == meant.max_points and answer.text == UNREAD:
        return "following through, with f", 1, Judgement().full(answer)
    return "typed between r and Enter", len(meant.answer) + 2, Judgement(reading=meant.answer)
