"""For growth.py: the public functions of `autograder`, at a first and a repeated call, on a graded course.

Answer kinds and figures are timed within `draw` and `mark`.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from commands import student_id

import autograder as api

PROBLEM = "slope-test"

Result = TypeVar("Result")


class Times(defaultdict[str, list[float]]):
    def once(self, name: str, call: Callable[[], Result]) -> Result:
        start = time.perf_counter()
        result = call()
        self[name].append(time.perf_counter() - start)
        return result

    def twice(self, name: str, call: Callable[[], Result]) -> Result:
        self.once(name, call)
        return self.once(name, call)


def one_problem(times: Times, id: str) -> None:
    problem = times.twice("Bank()[id]", lambda: api.Bank()[id])
    variant = times.twice("draw", lambda: api.draw(problem, 1))
    times.twice("pin", lambda: api.pin(problem, variant.given))
    answers = {step: variant.printed_key(step) for step in problem.steps}
    times.twice("mark", lambda: api.mark(variant, answers))
    times.twice("judge", lambda: api.judge({"kind": "number", "value": 0.8333, "decimals": 2}, "5/6"))
    times.twice("check, 100 variants", lambda: api.check(problem))
    times.twice("require", lambda: api.require(True))
    times.twice("as_figure", lambda: api.as_figure(api.Plot("Two points").points([0, 1], [0, 1])))
    times.twice("Bank().all", lambda: api.Bank().all())


def whole_class(times: Times, course: api.Course, assessment: str, format: str, thorough: bool) -> None:
    exam, who = times.twice("Exam", lambda: api.Exam(course, assessment)), student_id(13)
    for write in api.generate, api.solutions, api.feedback:
        times.once(f"{write.__name__}, with nothing to do", partial(write, exam, [format]))
    times.once("recorded", lambda: api.recorded(exam))
    times.twice("history", lambda: api.history(exam))
    times.twice("history, one student", lambda: api.history(exam, who))
    for frame in api.grades_frame, api.marks_frame, api.items_frame:
        times.once(frame.__name__, partial(frame, exam))
    times.twice("term", lambda: api.term(course, force=True))
    times.twice("term_frame", lambda: api.term_frame(course, force=True))
    decide = times.twice("Decide", lambda: api.Decide(exam))
    times.twice("Decide.mark", lambda: decide.mark(who, "1a", "100%", "Shown in the working"))
    times.once("reissue, one student", lambda: api.reissue(exam, students=[student_id(14)], confirm=bool))
    times.twice("accommodate", lambda: api.accommodate(course, who, 1.5))
    times.once("import_roster", lambda: api.import_roster(course, course.folders.root / "roster.csv"))
    if thorough:
        times.once("grade", lambda: api.grade(exam))
    times.once("Decide.drop", lambda: decide.drop("1b", "Not taught"))  # The server then marks everyone.


def measure(folder: Path, assessment: str, format: str, thorough: bool) -> dict[str, list[float]]:
    times = Times(list)
    one_problem(times, PROBLEM)
    times.once("init", lambda: api.init(folder.with_name("other"), [assessment]))
    with times.once("Course", lambda: api.Course(folder)) as course:
        whole_class(times, course, assessment, format, thorough)
    return dict(times)
