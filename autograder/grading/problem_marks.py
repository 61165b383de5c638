"""Has the problems mark the answers that count, on all cores."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple

from autograder import parallel
from autograder.answers import plain
from autograder.course.assessment import Assessment
from autograder.course.exam import Exam
from autograder.grading.counting import Work
from autograder.marking import Verdict, mark
from autograder.marking.fit import Evidence, evidence
from autograder.marking.verdicts import WRONG
from autograder.record import issued
from autograder.record.issued import Stored
from autograder.record.items import Item
from autograder.record.results import Grounds

Texts = Mapping[str, Mapping[str, str]]
"""By problem and step."""
_Job = tuple[Assessment, list[tuple[str, Stored, Mapping[str, str]]]]


class StepMark(NamedTuple):
    """What a problem's code makes of an answer, before any decision or penalty."""

    verdict: str = Verdict.BLANK.value
    credit: Fraction = Fraction(0)
    reason: str = ""
    mistake: str = ""
    read_as: str = ""
    follows: bool = False
    """Whether it builds on an earlier error."""


class Marked(NamedTuple):
    """`evidence` tells whose sheet the answers fit. It is left out if none of them is wrong."""

    steps: dict[Item, StepMark]
    evidence: list[Evidence]


def texts(work: Work) -> Texts:
    """What is to be marked. A doubtful answer waits for a person."""
    sure = {item: answer.text for item, answer in work.answers.items() if item not in answer.placed.doubts}
    found: dict[str, dict[str, str]] = {}
    for item, text in (sure | {item: reading.text for item, reading in work.readings().items()}).items():
        found.setdefault(item.problem, {})[item.step] = text
    return found


def grounds(exam: Exam, work: Work) -> dict[str, Grounds]:
    answers, settings, digests = texts(work), exam.settings, {}
    options = [value for value in (settings.all_or_nothing, settings.negative_marks) if value]
    for slot in exam.slots(work.sheet):
        steps = exam.assessment.entries[slot.name].settings.steps
        own = work.sheet.holder, slot.generation, sorted(answers.get(slot.name, {}).items())
        tolerances = [(name, step.tolerance) for name, step in steps.items() if step.tolerance]
        digests[slot.name] = Grounds(
            _digest(own), _digest((settings.follow_through, tolerances, *options)), slot.name in work.doubted
        )
    return digests


def mark_all(exam: Exam, works: list[Work], progress: parallel.Progress) -> Iterator[Marked]:
    """Each student's marks."""
    return parallel.run(
        _mark, [_job(exam, work, texts(work)) for work in works], "Marking", progress, few=150
    )


def mark_instead(exam: Exam, work: Work, answers: Texts, *, follow_through: bool = True) -> Marked:
    """What other answers would earn on the student's sheet."""
    return _mark(_job(exam, work, answers), None if follow_through else Fraction(0))


def _job(exam: Exam, work: Work, answers: Texts) -> _Job:
    slots = [slot for slot in exam.slots(work.sheet) if slot.name in answers]
    variants = issued.variants(exam.record, exam.key, work.sheet.holder) if slots else {}
    return exam.assessment, [(s.name, variants[work.sheet.variant_id(s)], answers[s.name]) for s in slots]


def _mark(job: _Job, follow_through: Fraction | None = None) -> Marked:
    assessment, problems = job
    marks, marked = {}, []
    for name, stored, answers in problems:
        variant = assessment.entries[name].thaw(frozen := stored.frozen)
        results = mark(variant, answers, follow_through, options=assessment.settings.marking)
        marked.append((name, frozen, answers, results))
        for step, result in results.items():
            read_as = "" if result.value is None else plain(variant.kinds[step], result.value)
            marks[Item.of(name, step)] = StepMark(
                result.verdict.value,
                result.credit,
                result.reason,
                result.mistake,
                read_as,
                bool(result.follows),
            )
    is_wrong = any(each.verdict in WRONG for each in marks.values())
    return Marked(marks, [each for problem in marked if is_wrong for each in evidence(*problem)])


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=6).hexdigest()
