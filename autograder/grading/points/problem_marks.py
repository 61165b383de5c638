"""Has the problems mark the answers that count, on all cores."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from autograder import parallel
from autograder.answers import Bound, WithOptions, plain
from autograder.answers.specs import to_spec
from autograder.authoring import Frozen, Variant
from autograder.course.assessment import Assessment
from autograder.course.exam import Exam
from autograder.grading.points import sameness
from autograder.grading.work.counting import Work
from autograder.marking import Mark, Verdict, mark
from autograder.marking.fit import Evidence, evidence, numbers_of
from autograder.marking.rarity import Numerals, Rounded, to_numerals
from autograder.marking.verdicts import WRONG
from autograder.record import issued
from autograder.record.issued import Stored
from autograder.record.items import Item
from autograder.record.results import Grounds

Texts = Mapping[str, Mapping[str, str]]
"""By problem and step."""
_Problems = list[tuple[str, Stored, Mapping[str, str]]]
_NO_NUMBERS = Rounded()


class StepMark(NamedTuple):
    """What a problem's code makes of an answer, before any decision or penalty."""

    verdict: str = Verdict.BLANK.value
    credit: Fraction = Fraction(0)
    reason: str = ""
    mistake: str = ""
    read_as: str = ""
    follows: tuple[str, ...] = ()
    """The earlier steps on whose errors it builds."""
    holds_key: bool = False
    """Whether the reason does."""
    is_choice: bool = False
    """Whether the answer is picked from a list."""
    question: str = ""
    doubt: str = ""
    """Why a person should check the mark."""
    rounded_key: Numerals | None = None
    rounded_answer: Numerals = ""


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
            digest(own), digest((settings.follow_through, tolerances, *options)), slot.name in work.doubted
        )
    return digests


def mark_all(exam: Exam, students: list[list[Work]], progress: parallel.Progress) -> Iterator[list[Marked]]:
    """For each student, the marks of their work and then those of each of their attempts."""
    jobs = [(exam.assessment, _problems(exam, [(work, texts(work)) for work in own])) for own in students]
    return parallel.run(_mark_student, jobs, "Marking", progress, few=150)


def mark_instead(exam: Exam, work: Work, answers: Texts, *, follow_through: bool = True) -> Marked:
    """What other answers would earn on the student's sheet."""
    [problems] = _problems(exam, [(work, answers)])
    return _mark(exam.assessment, problems, None if follow_through else Fraction(0))


@lru_cache(maxsize=10_000)
def mark_problem(
    assessment: Assessment, name: str, stored: Stored, answers: frozenset[tuple[str, str]]
) -> Marked:
    """Each check needs the marks of all earlier ones, so they are kept. It always has its evidence."""
    return _mark(assessment, [(name, stored, dict(answers))], with_evidence=True)


def _problems(exam: Exam, works: list[tuple[Work, Texts]]) -> list[_Problems]:
    holder = works[0][0].sheet.holder
    variants = issued.variants(exam.record, exam.key, holder) if any(answers for _, answers in works) else {}
    return [
        [
            (s.name, variants[work.sheet.variant_id(s)], answers[s.name])
            for s in exam.slots(work.sheet)
            if s.name in answers
        ]
        for work, answers in works
    ]


def _mark_student(job: tuple[Assessment, list[_Problems]]) -> list[Marked]:
    assessment, works = job
    if len(works) == 1:
        return [_mark(assessment, works[0])]
    marked = (
        [
            mark_problem(assessment, name, stored, frozenset(answers.items()))
            for name, stored, answers in problems
        ]
        for problems in works
    )
    return [
        Marked(
            {i: m for each in own for i, m in each.steps.items()}, [e for each in own for e in each.evidence]
        )
        for own in marked
    ]


def _mark(
    assessment: Assessment,
    problems: _Problems,
    follow_through: Fraction | None = None,
    *,
    with_evidence: bool = False,
) -> Marked:
    marks, marked, options = {}, [], assessment.settings.marking
    for name, stored, answers in problems:
        entry = assessment.entries[name]
        variant = entry.thaw(frozen := stored.frozen)
        results = mark(variant, answers, follow_through, options=options)
        today = frozen if stored.fingerprint == entry.fingerprint else _with_todays_key(frozen, variant)
        marked.append((name, today, answers, results, numbers := numbers_of(today, results)))
        asked = sameness.questions(variant.problem, frozen, answers, results)
        for step, result in results.items():
            own = numbers.get(step, _NO_NUMBERS)
            marks[Item.of(name, step)] = _step_mark(variant, step, result, asked.get(step, ""), own)
    with_evidence = with_evidence or any(each.verdict in WRONG for each in marks.values())
    return Marked(marks, [each for problem in marked if with_evidence for each in evidence(*problem)])


def _with_todays_key(frozen: Frozen, variant: Variant) -> Frozen:
    """Changed code may have moved a key or changed its kind, and the marks are for the new one."""
    kinds, specs = variant.kinds, frozen["specs"].items()
    return {
        **frozen,
        "key": variant.dumped_key(),
        "specs": {
            step: old if old["kind"] == kinds[step].name else to_spec(kinds[step]) for step, old in specs
        },
    }


def _step_mark(variant: Variant, step: str, result: Mark, question: str, numbers: Rounded) -> StepMark:
    kind = variant.kinds[step]
    read_as = "" if result.value is None else plain(kind, result.value)
    is_choice = step in variant.options or isinstance(kind, WithOptions)
    told = result.verdict.value, result.credit, result.reason, result.mistake
    return StepMark(
        *told, read_as, result.follows, result.reason_holds_key, is_choice, question, result.doubt,
        to_numerals(numbers.key),
        "" if isinstance(result.value, Bound) else to_numerals(numbers.written),
    )  # fmt: skip


def digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=6).hexdigest()
