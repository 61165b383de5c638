"""Keeps the LMS's gradebook and the class up to date, one request at a time."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from math import isclose
from time import time

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.lti import canvas, courses, people
from autograder.lti.calls import LmsError, Outage
from autograder.lti.deep_links import link_name
from autograder.lti.grades import queue_scores
from autograder.lti.messages import Result
from autograder.lti.services import Services
from autograder.lti.tool import Tool
from autograder.record import lms, lms_scores
from autograder.record.lms import LmsCourse
from autograder.record.lms_scores import Addressed, Score, State

log = logging.getLogger(__name__)

_ROSTER_SECONDS, _COLUMNS_SECONDS, _DEADLINES_SECONDS = 3600, 300, 60
_FIRST_PAUSE, _LONGEST_AFTER_OUTAGE, _LONGEST_AFTER_REFUSAL = 4, 300, 3600
_ROUND_SECONDS = 5


class Sender:
    """It remembers only when to look again. All that must not be lost is in the record."""

    def __init__(self, clock: Callable[[], float] = time) -> None:
        self._clock = clock
        self._next: dict[tuple[object, ...], float] = {}
        self._outages: dict[int, int] = {}
        self._seen: dict[str, tuple[object, int]] = {}

    def hurry(self) -> None:
        """End every pause. Any thread may call it."""
        self._next, self._seen = {}, {}

    def run_once(self, course: Course, exams: Callable[[], Sequence[Exam]]) -> bool:
        """Do what is due, for a few seconds at most. True if scores are left that could go at once."""
        if not (connected := courses.confirmed(tool := Tool(course))):
            return False
        for each in connected:
            self._look_around(tool, each)
        names = [link_name(exam) for exam in exams() if self._queue(exam)]
        left = [self._send_some(Services(tool, each), names) for each in connected]
        return any(left)

    def _look_around(self, tool: Tool, lms_course: LmsCourse) -> None:
        for task, seconds in (people.fetch_roster, _ROSTER_SECONDS), (fetch_columns, _COLUMNS_SECONDS):
            # Moodle names its roster only once the course has a link.
            if self._next.get(key := (task, lms_course.key, lms_course.roster_url), 0) <= self._clock():
                self._next[key] = self._clock() + _LONGEST_AFTER_OUTAGE
                with suppress(LmsError):  # The instructor's page shows it.
                    task(tool, lms_course)
                    self._next[key] = self._clock() + seconds

    def _queue(self, exam: Exam) -> bool:
        """Whether its queue is up to date. Deadlines pass with nothing to show for it in the record."""
        name = link_name(exam)
        stamp = lms_scores.stamp(exam.record, name, exam.key), self._clock() // _DEADLINES_SECONDS
        run, (old_stamp, old_run) = lms_scores.newest_run(exam.record), self._seen.get(name, (None, 0))
        try:
            queue_scores(exam, since=old_run if stamp == old_stamp else 0)
        except AutograderError as error:
            log.warning("%s", error)
            return False
        self._seen[name] = stamp, run
        return True

    def _send_some(self, services: Services, assessments: list[str]) -> bool:
        record, key, ends = services.tool.record, services.course.key, self._clock() + _ROUND_SECONDS
        while self._next.get(("scores", key), 0) <= (now := self._clock()):
            if (waiting := lms_scores.next_to_send(record, key, now, assessments)) is None:
                break
            if now > ends:
                return True
            with self._noting_faults(services, waiting.score):
                obstacle = _deliver(services, waiting)
                lms_scores.set_state(
                    record, waiting.score, State.DIFFERS if obstacle else State.SENT, obstacle
                )
        return False

    @contextmanager
    def _noting_faults(self, services: Services, score: Score) -> Iterator[None]:
        record, key = services.tool.record, services.course.key
        lms_scores.count_try(record, score)
        try:
            yield
            self._outages[key] = 0
        except Outage as error:
            self._outages[key] = count = self._outages.get(key, 0) + 1
            self._next["scores", key] = self._after(count, _LONGEST_AFTER_OUTAGE)
            lms_scores.set_state(record, score, State.WAITING, str(error), self._clock())
        except LmsError as error:
            again = self._after(score.tries + 1, _LONGEST_AFTER_REFUSAL)
            lms_scores.set_state(record, score, State.REFUSED, str(error), again)

    def _after(self, failures: int, longest: float) -> float:
        return self._clock() + min(_FIRST_PAUSE << min(failures - 1, 20), longest)


def fetch_columns(tool: Tool, lms_course: LmsCourse) -> None:
    """This finds the column of a link that nobody has opened, as for a paper exam."""
    try:
        columns = Services(tool, lms_course).columns()
    except LmsError as error:
        lms.change_course(tool.record, lms_course.key, columns_fault=str(error))
        raise
    lms_scores.note_listed_columns(tool.record, lms_course.key, {c.id: c.tag for c in columns if c.tag})
    lms.change_course(tool.record, lms_course.key, columns_fault="")


def _deliver(services: Services, waiting: Addressed) -> str:
    """Send the score, or say why a grade that the LMS has stays in its place.

    Looking first also shows whether a try whose answer was lost got through.
    """
    score, column, user = waiting
    offered = lms_scores.offered(services.tool.record, score)
    send = partial(services.send_score, column, user, score.points, score.max_points)
    there = services.result(column, user)
    # Only a first score is delivered by being sent tentatively.
    if there and score.tries and _is(there, score) and not (canvas.is_tentative(there) and offered[1:]):
        return ""
    if services.reads_results and canvas.may_hide_grade(column, there) and not score.overwrites:
        if obstacle := _foreign(there, offered):
            return obstacle
        send(tentative=True)
        if there is None or not score.points:
            return ""
        there = services.result(column, user)  # The gradebook had the earlier 0, so it has not changed yet.
    if (obstacle := _foreign(there, offered)) and not score.overwrites:
        return obstacle
    send()
    # Moodle takes a score for a grade that is overridden, and goes on showing its own.
    stays = obstacle and _foreign(services.result(column, user), offered)
    return stays and f"{stays} It is overridden or locked, which must be undone in the LMS."


def _foreign(result: Result | None, offered: Sequence[Score]) -> str:
    if result is None or any(_is(result, each, cut=True) for each in offered):
        return ""
    return f"The LMS has {canvas.in_words(result)}, which did not come from here."


def _is(result: Result, score: Score, *, cut: bool = False) -> bool:
    """An LMS may round to two decimals of its own scale, and Moodle cuts a bonus off."""
    scale, share = result.max_points or 1, score.points / score.max_points
    shares = [share, min(share, 1)] if cut else [share]
    return any(isclose(result.points or 0, each * scale, abs_tol=0.0051) for each in shares)
