"""How `grade` treats honest, swapped, copied and cribbed sheets, on the ready assessments.

    python benchmarks/fit.py [--students 30] [--handing-in 30] [ASSESSMENT ...]

Each sort of student is graded in a dry run of its own. Courses have random secrets, so runs differ a little.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from random import Random
from statistics import mean, median
from typing import NamedTuple

from common import course_of, machine

from autograder import Course, Exam, grade
from autograder.authoring import Variant
from autograder.course.starting import starters
from autograder.grading import mark_students
from autograder.issuing.sheets import issue
from autograder.marking import Verdict
from autograder.problem_checks import slip, work_through
from autograder.problem_checks.cribs import tiny_numbers
from autograder.record import received
from autograder.record.cases import CaseKind
from autograder.record.issued import Sheet
from autograder.record.students import Student
from autograder.submissions import Submission
from autograder.tables import write_csv

Script = dict[str, str]
"""Answers by item."""


class Seat(NamedTuple):
    student: Student
    sheet: Sheet
    variants: dict[str, Variant]


class Result(NamedTuple):
    """Shares of the students, and of the assessment's points."""

    misfit: float
    unsure: float
    neighbour_named: float
    follow_through: float


def seats(exam: Exam, count: int) -> Iterator[Seat]:
    current, entries = issue(exam), exam.assessment.entries
    for holder, sheet in list(current.sheets.items())[:count]:
        frozen = {slot.name: current.variants[sheet.variant_id(slot)].frozen for slot in sheet.slots}
        assert holder.student
        yield Seat(holder.student, sheet, {name: entries[name].thaw(own) for name, own in frozen.items()})


def worked(variants: Mapping[str, Variant], random: Random, slips: float) -> Script:
    script: Script = {}
    for name, variant in variants.items():
        wrong = {step: slip(variant, step, random) for step in variant.key if random.random() < slips}
        made = {step: value for step, value in wrong.items() if value is not None}
        texts = work_through(variant, random, rounding=0.7, slips=made).texts
        script |= {f"{name}.{step}": text for step, text in texts.items()}
    return script


def scripts(exam: Exam, row: list[Seat], random: Random) -> dict[str, list[Script]]:
    """Each student's neighbour is the one before. A crib is the key of a sheet that nobody has."""
    perfect, slipping, weak = ([worked(s.variants, random, rate) for s in row] for rate in (0, 0.4, 0.7))
    outsider = {name: entry.draw(random.getrandbits(64)) for name, entry in exam.assessment.entries.items()}
    tiny = {f"{name}.{step}": text for name, v in outsider.items() for step, text in tiny_numbers(v).items()}
    one_copied = []
    for place, seat in enumerate(row):
        name = random.choice(list(seat.variants))
        one_copied.append(perfect[place] | worked({name: row[place - 1].variants[name]}, random, 0))
    return {
        "Slips on 40% of steps": slipping,
        "Slips on 70% of steps": weak,
        "Hands in a neighbour's perfect answers": [perfect[-1], *perfect[:-1]],
        "Copies a neighbour who slips on 40%": [slipping[-1], *slipping[:-1]],
        "Copies one problem": one_copied,
        "Hands in one fixed key": [worked(outsider, random, 0)] * len(row),
        "Writes 0.00001, 0.00002, …": [tiny] * len(row),
    }


def graded(exam: Exam, row: list[Seat], answers: list[Script]) -> Result:
    rows = ([seat.student.id, *each] for seat, own in zip(row, answers, strict=True) for each in own.items())
    path = exam.write(
        exam.course.folders.root / "answers.csv", write_csv(["student", "item", "answer"], rows)
    )
    result = grade(exam, [path], dry_run=True, force=True)
    cases = {case.students[0]: case for case in result.cases if case.kind is CaseKind.MISFIT}
    neighbours = {seat.student.key: row[place - 1].sheet.code for place, seat in enumerate(row)}
    followed = [
        sum(mark.points for mark in own.marks if mark.verdict == Verdict.FOLLOW_THROUGH) / own.max_points
        for own in result.grades.values()
        if own.marks
    ]
    named = sum(case.sheet == neighbours[key] for key, case in cases.items())
    unsure = {key for case in result.cases if case.kind is CaseKind.UNSURE for key in case.students}
    return Result(len(cases) / len(row), len(unsure) / len(row), named / len(row), float(mean(followed)))


def hand_in_seconds(exam: Exam, row: list[Seat], answers: list[Script]) -> float:
    """The median processor time to record and mark one hand-in, as the server does."""
    times = []
    for seat, own in zip(row, answers, strict=True):
        start, sent = time.process_time(), Submission("online", answers=own, sheet=seat.sheet.code)
        received.add_online(exam.record, exam.register(), seat.student.key, sent)
        mark_students(exam, [seat.student.key])
        times.append(time.process_time() - start)
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assessments", nargs="*", default=starters())
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument(
        "--handing-in", type=int, default=30, help="How many of them are simulated; 20 or more."
    )
    options, results = parser.parse_args(), defaultdict(list)
    print(machine())
    for name in options.assessments:
        with course_of(options.students, name) as folder, Course(folder) as course:
            exam = Exam(course, name)
            row = list(seats(exam, options.handing_in))
            sorts = scripts(exam, row, Random(name))
            grade(exam)
            for sort, answers in sorts.items():
                results[sort].append(graded(exam, row, answers))
            honest = hand_in_seconds(exam, row[:10], sorts["Slips on 40% of steps"][:10])
            copied = hand_in_seconds(exam, row[10:20], sorts["Copies a neighbour who slips on 40%"][10:20])
            print(f"{name}: an honest hand-in takes {honest:.3f} s, and a copied one {copied:.3f} s")
    print("| Student | Is a misfit | Has an unsure mark | Neighbour named | Earns by follow-through |")
    print("|---" * 5 + "|")
    for sort, own in results.items():
        cells = (f"{mean(each):.1%} ({min(each):.1%} to {max(each):.1%})" for each in zip(*own, strict=True))
        print(f"| {sort} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
