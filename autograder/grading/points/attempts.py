"""Problems that a student checked before the end. Each attempt is marked like any work, and the best one counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from autograder.course.exam import Exam
from autograder.grading.points.by_hand import ByHand
from autograder.grading.points.misfits import Misfits, withhold
from autograder.grading.points.problem_marks import Marked, StepMark, digest, texts
from autograder.grading.points.scoring import score, worth
from autograder.grading.work.counting import Answer, Work, count, latest
from autograder.grading.work.placing import Placed
from autograder.marking import Verdict
from autograder.record import attempts
from autograder.record.attempts import Check
from autograder.record.cases import CaseKind
from autograder.record.decisions import Drop, Gift, HandMark, OnAnswers, of_kind
from autograder.record.issued import Slot
from autograder.record.items import Item
from autograder.record.results import Attempted, Grounds, ItemMark, total

ONE_GUESS = "A choice earns no more than it did when it was first checked."
_TOO_LATE = "It arrived after the student had finished {} and could see its solution, so it is not marked."


@dataclass(eq=False)
class Attempt:
    """`work` holds its answers, on a sheet with this one problem. Without a `check`, they were only saved."""

    work: Work
    number: int
    items: list[Item]
    """Those that are marked by machine. Written answers are no part of an attempt."""
    check: Check | None = None
    marked: Marked = field(default_factory=lambda: Marked({}, []))
    marks: list[ItemMark] = field(default_factory=list)
    points: Fraction = Fraction(0)

    @property
    def slot(self) -> Slot:
        return self.work.sheet.slots[0]

    def step(self, item: Item) -> StepMark:
        return self.marked.steps.get(item, StepMark())


Attempts = dict[str, list[Attempt]]
"""By problem, oldest first."""


def gather(exam: Exam, work: Work, placed: Sequence[Placed], checks: Sequence[Check]) -> Attempts:
    """Call it before `count`, which leaves out what was written for earlier numbers."""
    by_submission, found = {check.submission: check for check in checks}, {}
    for slot in exam.slots(work.sheet) if checks else ():
        if not any(check.variant.name == slot.name for check in checks):
            continue
        own: list[Attempt] = []
        for generation in attempts.generations(exam.record, exam.key, work.sheet.variant_id(slot)):
            rows = _rows(exam, work, slot._replace(generation=generation), placed, by_submission)
            own += _on_variant(work, rows, by_submission, list(own))
        if own:
            found[slot.name] = own
            work.attempted.update(own[-1].items)
    return found


def count_best(
    exam: Exam, work: Work, tried: Attempts, rest: Marked, misfits: Misfits, general: Sequence[Drop | Gift]
) -> dict[Item, StepMark]:
    """Put each problem's best attempt in the work, and return its marks with those of the `rest`.

    The fit is judged on the attempts that would count. Where it withholds follow-through, they are chosen anew.
    """
    for own in tried.values():
        _score_all(exam, own, general)
    misfits.doubt(work, marked := _choose(work, tried, rest))
    if not work.doubted:
        return marked.steps
    for name in work.doubted & tried.keys():
        for attempt in tried[name]:
            attempt.work.doubted, attempt.work.doubt = work.doubted, work.doubt
            attempt.marked = withhold(exam, attempt.work, attempt.marked)
        _score_all(exam, tried[name], general)
    return withhold(exam, work, _choose(work, tried, rest)).steps


def best(tried: Sequence[Attempt]) -> Attempt:
    """The first of those with the most points."""
    return max(tried, key=lambda attempt: attempt.points)


def summary(tried: Sequence[Attempt]) -> Attempted:
    return Attempted(best(tried).slot.generation, best([each for each in tried if each.check]).points)


def with_grounds(
    exam: Exam, grounds: Grounds, tried: Sequence[Attempt], general: Sequence[Drop | Gift]
) -> Grounds:
    facts = [
        (
            each.slot.generation,
            each.number,
            [(item, answer.text, answer.days_late) for item, answer in each.work.answers.items()],
            [decision.key for decision in of_kind(each.work.decisions, OnAnswers)],
            [str(mark.max_points) for mark in each.marks],
        )
        for each in tried
    ]
    rules = exam.settings.attempt_penalty, exam.settings.late_penalty, [each.key for each in general]
    return grounds._replace(attempts=digest((facts, rules)), best=tried.index(best(tried)))


def _rows(exam: Exam, work: Work, slot: Slot, placed: Sequence[Placed], checks: dict[int, Check]) -> Work:
    """All that was sent for one variant, as if its problem were alone on the sheet."""
    sheet, rows, variant = replace(work.sheet, slots=[slot]), [], work.sheet.variant_id(slot)
    for row in placed:
        own = {item: text for item, text in row.answers.items() if item.problem == slot.name}
        is_check = row.key in checks and checks[row.key].variant.name == slot.name
        if (own or is_check) and row.sheet.variant_id(row.sheet.slot(slot.name)) == variant:
            rows.append(Placed(row.key, row.newest_sheet, row.source, row.submission, sheet, own, row.doubts))
    count(exam, alone := Work(work.student, sheet, work.all_decisions, []), rows)
    return alone


def _on_variant(
    work: Work, rows: Work, checks: dict[int, Check], earlier: list[Attempt]
) -> Iterator[Attempt]:
    """Each check, and then what was saved since, unless the last check finished the problem."""
    number = 1 + sum(each.check.uses_try for each in earlier if each.check)
    last, name = earlier[-1] if earlier else None, rows.sheet.slots[0].name
    for row in rows.placed:
        if check := checks.get(row.key):
            items = [Item.of(name, step) for step in check.told]
            yield (last := _attempt(rows, number, items, check))
            number += check.uses_try
            if check.is_last:
                for late in (each for each in rows.placed if each.key > row.key and each.source):
                    work.find(CaseKind.OUTDATED, _TOO_LATE.format(name), late.key, text=late.submission.place)
                return
    if last:
        saved = _attempt(rows, number, last.items)
        if saved.work.answers and (saved.slot != last.slot or texts(saved.work) != texts(last.work)):
            yield saved


def _attempt(rows: Work, number: int, items: list[Item], check: Check | None = None) -> Attempt:
    given = {item: rows.given.get(item, []) for item in items}
    if check:
        given = {item: _as_checked(own, check) for item, own in given.items()}
    counted = ((item, latest(own)) for item, own in given.items() if own)
    answers = {item: answer._replace(attempt=number) for item, answer in counted if answer.text}
    work = Work(rows.student, rows.sheet, rows.decisions, [], given=given, answers=answers)
    return Attempt(work, number, items, check)


def _as_checked(given: list[Answer], check: Check) -> list[Answer]:
    """The answer that was checked, and its earlier copies: what was in its box on time is not late."""
    checked = [each.text for each in given if each.placed.key == check.submission]
    return [each for each in given if each.placed.key <= check.submission and each.text in checked]


def _score_all(exam: Exam, tried: list[Attempt], general: Sequence[Drop | Gift]) -> None:
    """A mark by hand can make its attempt the best. It never hands the place to another."""
    _limit_guesses(tried)
    for attempt in tried:
        work, marks = attempt.work, of_kind(attempt.work.decisions, HandMark)
        own = [
            mark
            for mark in marks
            if all(work.text(item) == mark.answers[item] for item in mark.answers.keys() & attempt.items)
        ]
        attempt.marks = _scored(exam, attempt, marks, general)
        attempt.points = total(mark.points for mark in attempt.marks if mark.item in attempt.items)
        if own:
            by_hand = _scored(exam, attempt, [mark for mark in marks if mark not in own], general)
            attempt.points = max(
                attempt.points, total(mark.points for mark in by_hand if mark.item in attempt.items)
            )


def _scored(
    exam: Exam, attempt: Attempt, without: list[HandMark], general: Sequence[Drop | Gift]
) -> list[ItemMark]:
    decisions = [each for each in attempt.work.decisions if each not in without]
    work = replace(attempt.work, decisions=decisions, findings=[])
    by_hand = ByHand(work, worth(exam, work.sheet))
    return score(exam, work, attempt.marked.steps, by_hand, general, lambda item: False)


def _limit_guesses(tried: list[Attempt]) -> None:
    """New numbers give a choice a new chance only beside typed answers that are all right."""
    first: dict[Item, Fraction] = {}
    first_on_variant: dict[tuple[int, Item], Fraction] = {}
    for attempt in tried:
        steps, generation = dict(attempt.marked.steps), attempt.slot.generation
        typed = [attempt.step(item).verdict for item in attempt.items if not attempt.step(item).is_choice]
        shows_work = set(typed) == {Verdict.CORRECT}
        for item, mark in attempt.marked.steps.items():
            if mark.is_choice and mark.verdict not in (Verdict.BLANK, Verdict.UNREADABLE):
                first.setdefault(item, mark.credit)
                first_on_variant.setdefault((generation, item), mark.credit)
            most = min(first_on_variant.get((generation, item), 1), 1 if shows_work else first.get(item, 1))
            if mark.credit > most:
                steps[item] = mark._replace(credit=Fraction(most), reason=ONE_GUESS, holds_key=False)
        attempt.marked = attempt.marked._replace(steps=steps)


def _choose(work: Work, tried: Attempts, rest: Marked) -> Marked:
    steps, evidence = dict(rest.steps), [each for each in rest.evidence if each.problem not in tried]
    chosen = [best(own) for own in tried.values()]
    for attempt in chosen:
        for item in attempt.items:
            work.answers.pop(item, None)
            steps[item] = attempt.step(item)
        work.answers |= attempt.work.answers
        work.given |= {item: attempt.work.given[item] for item in attempt.work.answers}
        evidence += attempt.marked.evidence
    if chosen:
        work.move_to(work.sheet.with_generations({each.slot.name: each.slot.generation for each in chosen}))
    return Marked(steps, evidence)
