"""Where an assessment stands, and what comes next."""

from enum import IntEnum
from typing import NamedTuple

from flask import url_for

from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading import is_graded
from autograder.grading.freshness import newer_than_marks
from autograder.record import cases, current, issued, lms, received
from autograder.record.results import Status
from autograder.web.caller import caller
from autograder.web.sitting import opening


class Stage(IntEnum):
    WRITE = 1
    ISSUE = 2
    COLLECT = 3
    MARK = 4
    RETURN = 5
    DONE = 6


class NextStep(NamedTuple):
    """`action` is the words of the link to `address`. Without an address, the next step is to mark."""

    stage: Stage
    state: str
    advice: str
    action: str
    address: str


def next_step_of(exam: Exam) -> NextStep:
    return _before_answers(exam) or _after_answers(exam)


def _before_answers(exam: Exam) -> NextStep | None:
    me, settings, name = caller(), exam.settings, exam.path.stem
    is_issued = issued.newest_holder(exam.record, exam.key) is not None
    has_answers = received.any_submissions(exam.record, exam.key) or bool(exam.release)
    if not is_issued and not settings.versions and not me.course.students():
        advice = "Each student gets a sheet of their own, so the class must be known first."
        return NextStep(Stage.ISSUE, "Draft", advice, "Upload the roster", url_for("roster.show"))
    if settings.is_online and not exam.release and (step := _while_online(exam, has_answers)):
        return step
    if not is_issued and (settings.attempts or settings.opens) and not settings.is_online:
        advice = "It is not online. When its problems and dates are right, tick “Students answer online”."
        address = url_for("settings.of_assessment", name=name)
        return NextStep(Stage.ISSUE, "Draft", advice, "Put it online", address)
    if not is_issued:
        advice = "Look through a draft, and then issue the sheets. That fixes each student's numbers."
        return NextStep(Stage.ISSUE, "Draft", advice, "Issue the sheets", url_for("sheets.show", name=name))
    if not has_answers:
        advice = "Print the sheets and hand them out. Spare sheets and the solutions are under “Sheets”."
        advice += " Afterwards, upload the scans, answers or points."
        return NextStep(Stage.COLLECT, "Issued", advice, "Upload answers", url_for("answers.show", name=name))
    return None


def _while_online(exam: Exam, has_answers: bool) -> NextStep | None:
    me, opens, deadline = caller(), opening(exam), exam.deadline([])
    if any(course.confirmed for course in lms.courses(exam.record)):
        way, onward = (
            "Students open it from the LMS, once you add it there.",
            ("See the LMS", url_for("lms.home")),
        )
    else:
        way = "Students answer through their personal links."
        onward = "Get the students' links", url_for("roster.show", _anchor="links")
    if opens and opens > me.site.clock():
        return NextStep(
            Stage.ISSUE, "Not open yet", f"It opens by itself on {me.when(opens)}. {way}", *onward
        )
    is_over = deadline is not None and deadline <= me.site.clock()
    if has_answers and (is_over or not deadline):
        return None
    if has_answers:
        page = "progress.live" if exam.settings.attempts else "instructor.assessment"
        way, onward = "Students are at work.", ("See the progress", url_for(page, name=exam.path.stem))
    until = f" It is due {me.when(deadline)}." if deadline else ""
    return NextStep(Stage.COLLECT, "No answers" if is_over else "Online", way + until, *onward)


def _after_answers(exam: Exam) -> NextStep:
    name = exam.path.stem
    if not is_graded(exam):
        return NextStep(Stage.MARK, "To be marked", "Answers are in, and none is marked yet.", "Mark now", "")
    if newer := newer_than_marks(exam):
        advice = f"The marks are older than its {' and '.join(newer)}."
        return NextStep(Stage.MARK, "To be marked", advice, "Mark now", "")
    if waiting := cases.count(exam.record, exam.key):
        advice = f"{counted(waiting, 'case needs', 'cases need')} a person. All else is marked."
        address = url_for("desk.overview", name=name)
        return NextStep(Stage.MARK, "In review", advice, f"Review {counted(waiting, 'case')}", address)
    if exam.release:
        advice = f"The marks were released {caller().when(exam.release.at)}."
        return NextStep(Stage.DONE, "Released", advice, "Go to the grades", url_for("grades.show"))
    statuses = [total.status for total in current.totals(exam.record, exam.key).values()]
    missing = counted(count := statuses.count(Status.MISSING), "student has", "students have")
    advice = "All that was handed in is marked." + f" {missing} no result." * bool(count)
    if exam.settings.is_online and not exam.settings.deadline:
        advice += " It has no deadline, so students can answer until you release the marks."
    advice += " Give students their feedback, and take the marks to your gradebook."
    return NextStep(Stage.RETURN, "Marked", advice, "Return the work", url_for("returning.show", name=name))
