"""A problem's buttons: checking it, seeing its solution, and starting again with new numbers."""

from dataclasses import replace
from typing import Any

from flask import abort, redirect, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.answers import is_blank
from autograder.answers.shares import in_words
from autograder.grading.freshness import can_mark_singly
from autograder.grading.grader import Grader, Outcome
from autograder.grading.points.attempts import Attempt
from autograder.grading.points.problem_marks import StepMark, mark_problem
from autograder.issuing.documents import Job
from autograder.issuing.restarting import restart, with_new_numbers
from autograder.record.items import Item
from autograder.rendering import Marked, Mode
from autograder.web.caller import caller
from autograder.web.course_files import Served
from autograder.web.marks import regrade
from autograder.web.readings import reading_on
from autograder.web.sitting import Sitting
from autograder.web.student.finding import find, missing, pages, sent, sitting_of
from autograder.web.student.panels import letters
from autograder.web.student.sharing import is_in_use
from autograder.web.student.state import Known, state_of
from autograder.web.student.tries import Tries

_CHECK_COST = 5
"""In saves, so that one student's checks can't slow the class down."""


class Press(Known):
    problem: str
    giving_up: bool = False


@pages.post("/work/<name>/check")
def check(name: str) -> tuple[dict[str, Any], int]:
    """Mark what the problem's boxes hold. All that the answer says of it is read back from the record."""
    me, asked, (served, sitting) = caller(), sent(Press), find(name)
    me.spend(me.gate.saves, _CHECK_COST)
    if not sitting.takes(asked.sheet):
        return state_of(served, sitting, asked), 409
    tries = _tries(sitting, asked.problem)
    if refusal := _refusal(served, tries, asked.giving_up):
        return state_of(served, sitting, asked) | {"refusal": refusal}, 200
    answers = tries.answers
    found = mark_problem(served.assessment, asked.problem, tries.stored, frozenset(answers.items())).steps
    marks = {step: found.get(Item.of(asked.problem, step), StepMark()) for step in tries.steps}

    def record(current: Sitting) -> None:
        if current.takes(asked.sheet):
            Tries(current, tries.slot).record(answers, marks, giving_up=asked.giving_up)

    me.site.change(served, me.records, record)
    before, sitting = len(sitting.checks), sitting_of(served)
    if len(sitting.checks) == before:
        return state_of(served, sitting, asked) | {"refusal": "You have checked these answers already."}, 200
    return state_of(served, sitting, asked, outcome=_mark(served, sitting)), 200


@pages.post("/work/<name>/restart")
def start_again(name: str) -> tuple[dict[str, Any], int]:
    me, asked, (served, sitting) = caller(), sent(Press), find(name)
    if not (sitting.takes(asked.sheet) and sitting.sheet and _tries(sitting, asked.problem).can_restart):
        return state_of(served, sitting, asked), 409
    me.spend(me.gate.slow_work)
    if not (drawn := with_new_numbers(sitting.exam, sitting.sheet, asked.problem)):
        return state_of(served, sitting, asked) | {"refusal": "This problem has no other numbers."}, 200

    def record(current: Sitting) -> None:
        if current.takes(asked.sheet):
            restart(current.exam, drawn)

    me.site.change(served, me.records, record)
    return state_of(served, sitting_of(served), asked), 200


@pages.get("/work/<name>/solution/<problem>")
def solution(name: str, problem: str) -> bytes | Response:
    me, sitting = caller(), find(name)[1]
    if not (sitting.visits and (tries := _tries(sitting, problem)).is_finished):
        return redirect(url_for(".work", name=name))
    html = ""
    if not is_in_use(sitting, tries.variant):
        outcome = Grader(sitting.exam).outcome_of(sitting.student)
        last = next(
            (each for each in outcome.attempts.get(problem, ()) if each.check == tries.checks[-1]), None
        )
        job = _solution_job(tries, last)
        html = me.in_worker(job.html, "web/solution.html", {"marked": bool(last)})
    about = {"name": name, "problem": problem, "number": tries.slot.number, "solution": Markup(html)}
    return me.page("solved.html", sitting=sitting, **about)


def _tries(sitting: Sitting, problem: str) -> Tries:
    slots = sitting.exam.slots(sitting.sheet) if sitting.sheet else []
    tries = Tries(sitting, next((slot for slot in slots if slot.name == problem), None) or missing())
    if not (tries.settings.attempts or tries.is_finished):
        missing()
    return tries if tries.steps else abort(400, "A person marks this problem, so it can't be checked.")


def _refusal(served: Served, tries: Tries, giving_up: bool) -> str:
    """Why nothing is checked, if so. It rests on no key."""
    named = letters(tries.slot)
    items = {Item.of(tries.slot.name, step): text for step, text in tries.answers.items()}
    unreadable = [
        f"({named[item]})"
        for item, text in items.items()
        if not reading_on(served, tries.sitting, item, text)["readable"]
    ]
    if tries.is_finished:
        return "This problem is finished."
    if unreadable:
        return (
            f"Nothing was checked, since {in_words(unreadable)} can't be read. Correct or clear that first."
        )
    is_empty = all(map(is_blank, items.values())) and not (giving_up and tries.checks)
    return "Answer at least one part first." if is_empty else ""


def _mark(served: Served, sitting: Sitting) -> Outcome:
    """The student's result, which is stored unless the whole class must be marked first."""
    me = caller()
    outcome = Grader(sitting.exam).outcome_of(sitting.student)
    if can_mark_singly(sitting.exam) and not any(move.by_code for move in outcome.grade.moves):
        me.site.change(served, me.records, lambda current: Grader(current.exam).store([outcome]))
    else:
        me.site.jobs.ask(regrade, served.name)
    return outcome


def _solution_job(tries: Tries, last: Attempt | None) -> Job:
    """The problem alone, with the marks of its last check unless a person has set that aside."""
    sitting = tries.sitting
    assert sitting.sheet
    sheet = replace(sitting.sheet, slots=[tries.slot])
    job = Job.of(
        sitting.exam, Mode.FEEDBACK if last else Mode.SOLUTION, sheet, sitting.stored, sitting.student
    )
    marks = last.marks if last else []
    return replace(
        job, marks={m.item: Marked(m.answer, m.verdict, m.points, m.max_points, m.reason) for m in marks}
    )
