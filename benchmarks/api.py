"""Every public function of `autograder`, called from Python, at a first and a repeated call.

Each class size runs in a fresh interpreter, so that a first call pays for its imports and caches. Answer
kinds and figures are timed within `draw`, `mark` and `generate`.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from common import count_for_the_term, machine, write_answers, write_roster

import autograder as api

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


def whole_class(times: Times, folder: Path, students: int, assessment: str, format: str) -> None:
    times.once("init", lambda: api.init(folder, [assessment]))
    count_for_the_term(folder)
    times.once("Course", lambda: api.Course(folder)).close()
    with times.once("Course", lambda: api.Course(folder)) as course:
        times.twice("import_roster", partial(api.import_roster, course, write_roster(folder, students)))
        exam, who = times.twice("Exam", lambda: api.Exam(course, assessment)), course.students()[0].id
        times.twice("generate", lambda: api.generate(exam, [format]))
        times.twice("solutions", lambda: api.solutions(exam, [format]))
        times.twice("grade", partial(api.grade, exam, [folder / write_answers(folder, assessment)]))
        times.twice("recorded", lambda: api.recorded(exam))
        times.twice("history", lambda: api.history(exam))
        times.twice("history, one student", lambda: api.history(exam, who))
        times.twice("feedback", lambda: api.feedback(exam, [format]))
        for frame in api.grades_frame, api.marks_frame, api.items_frame:
            times.twice(frame.__name__, partial(frame, exam))
        times.twice("term", lambda: api.term(course, force=True))
        times.twice("term_frame", lambda: api.term_frame(course, force=True))
        times.twice("accommodate", lambda: api.accommodate(course, who, 1.5))
        decide = times.twice("Decide", lambda: api.Decide(exam))
        times.twice("Decide.mark", lambda: decide.mark(who, "1a", "100%", "Shown in the working"))
        times.twice("Decide.drop", lambda: decide.drop("1a", "Not taught"))
        times.twice("reissue, one student", lambda: api.reissue(exam, students=[who], confirm=bool))


def measure(students: int, assessment: str, problem: str, format: str) -> Times:
    times = Times(list)
    one_problem(times, problem)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        whole_class(times, Path(folder), students, assessment, format)
    return times


def show(sizes: list[int], results: Sequence[Mapping[str, list[float]]]) -> None:
    print(f"{'ms, first and repeated':28}", *(f"{size:>11,} students" for size in sizes))
    for name in filter(None, results[0]):
        cells = ("".join(f"{1000 * seconds:10,.1f}" for seconds in times[name][:2]) for times in results)
        print(f"{name:28}", *(f"{cell:20}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 500, 5000])
    parser.add_argument("--assessment", default="homework-regression")
    parser.add_argument("--problem", default="slope-test")
    parser.add_argument("--format", choices=["pdf", "html"], default="html")
    options, results = parser.parse_args(), []
    for size in options.sizes:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            results.append(
                fresh.submit(measure, size, options.assessment, options.problem, options.format).result()
            )
    print(f"{machine()}; {options.problem}, and {options.assessment} as {options.format}")
    show(options.sizes, results)


if __name__ == "__main__":
    main()
