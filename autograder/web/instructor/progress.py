"""The instructor's live view of an assessment with attempts: where the class is stuck, and on which mistakes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from flask import Blueprint
from markupsafe import Markup

from autograder.authoring import Step, Variant, fill
from autograder.authoring.problem import PART_LETTERS
from autograder.course.exam import Exam
from autograder.marking import Verdict
from autograder.marking.verdicts import WRONG
from autograder.record import attempts
from autograder.record.attempts import Check
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.guard import for_markers

_MOST_STUCK = 5

pages = Blueprint("progress", __name__, url_prefix="/instructor/assessments/<name>/progress")


@dataclass
class Tally:
    """The checks so far. A page that refreshes itself reads only the new ones."""

    newest: int = 0
    latest: dict[str, dict[int, Check]] = field(default_factory=lambda: defaultdict(dict))
    """By problem and student."""
    ever_made: dict[tuple[str, str, str], set[int]] = field(default_factory=lambda: defaultdict(set))
    """Who made each mistake, by problem, step and its name."""
    count: int = 0

    def add(self, check: Check) -> None:
        self.newest, self.count = check.submission, self.count + 1
        self.latest[check.variant.name][check.student] = check
        for step, told in check.told.items():
            if told.mistake:
                self.ever_made[check.variant.name, step, told.mistake].add(check.student)


class MistakeRow(NamedTuple):
    feedback: Markup
    now: int
    ever: int


class StepRow(NamedTuple):
    """Counts are of each student's latest check. `stuck` are those whose own slip is in this step."""

    problem: Markup
    letter: str
    ask: Markup
    verdicts: Counter[str]
    stuck: list[int]
    mistakes: list[MistakeRow]


class ProblemRow(NamedTuple):
    title: Markup
    started: int
    solved: int
    unsolved: int
    """Finished without solving it."""
    steps: list[StepRow]


_tallies: "WeakKeyDictionary[object, Tally]" = WeakKeyDictionary()
_tallying = Lock()


@pages.get("")
@for_markers
def live(name: str) -> bytes:
    me, exam = caller(), exam_named(name)
    with _tallying:
        tally = _tallies.setdefault(exam.assessment, Tally())
        for check in attempts.checks_since(exam.record, exam.key, tally.newest):
            tally.add(check)
        problems = [_problem(exam, each, tally) for each in exam.assessment.entries if each in tally.latest]
        active = len({student for own in tally.latest.values() for student in own})
    stuck = sorted(
        (step for each in problems for step in each.steps if step.stuck), key=lambda step: -len(step.stuck)
    )
    directory = me.course.directory()
    return me.page(
        "instructor/progress.html",
        exam=exam,
        problems=problems,
        most_stuck=stuck[:_MOST_STUCK],
        students=directory.students,
        enrolled=len(directory.enrolled()),
        active=active,
        checks=tally.count,
        now=me.site.clock(),
    )


def _problem(exam: Exam, name: str, tally: Tally) -> ProblemRow:
    """Its texts have the numbers of the first student who checked it."""
    latest = list(tally.latest[name].values())
    entry, variant = exam.assessment.entries[name], exam.variant(latest[0].variant)
    steps = [
        _step(variant, entry.problem.steps[step], letter, latest, tally)
        for step, letter in zip(entry.asked, PART_LETTERS, strict=False)
        if step in latest[0].told
    ]
    solved = sum(all(told.verdict == Verdict.CORRECT for told in each.told.values()) for each in latest)
    finished = sum(each.is_last for each in latest)
    return ProblemRow(_typeset(variant, entry.problem.title), len(latest), solved, finished - solved, steps)


def _step(variant: Variant, step: Step, letter: str, latest: list[Check], tally: Tally) -> StepRow:
    told = {each.student: each.told[step.name] for each in latest if step.name in each.told}
    now, problem = Counter(each.mistake for each in told.values()), latest[0].variant.name
    mistakes = [
        MistakeRow(_typeset(variant, each.feedback), now[each.rule.name], len(ever))
        for each in step.mistakes
        if (ever := tally.ever_made.get((problem, step.name, each.rule.name)))
    ]
    return StepRow(
        _typeset(variant, variant.problem.title),
        letter,
        _typeset(variant, step.ask.partition("\n\n")[0]),
        Counter(each.verdict for each in told.values()),
        [student for student, each in told.items() if each.verdict in WRONG],
        sorted(mistakes, key=lambda each: (-each.now, -each.ever)),
    )


def _typeset(variant: Variant, text: str) -> Markup:
    return caller().site.renderer.html_setter.of(variant.problem).inline(fill(text, variant.scope))
