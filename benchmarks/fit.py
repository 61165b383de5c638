"""How well the fit tells honest sheets from swapped, copied and cribbed ones, on the ready assessments.

    python benchmarks/fit.py [--students 120] [--classes 4 30 120] [ASSESSMENT ...]

Each assessment's students are drawn and marked once, and then split into classes of each size.
"""

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from random import Random
from statistics import mean
from typing import NamedTuple

from autograder import Bank, draw
from autograder.authoring import Frozen, Variant
from autograder.course.starting import STARTERS, starters
from autograder.marking import Verdict, mark
from autograder.marking.fit import Evidence, evidence, fit
from autograder.marking.key_index import KeyIndex
from autograder.problem_checks import slip, work_through

Texts = Mapping[str, str]


class Script(NamedTuple):
    """`followed` is each problem's follow-through credit, as a share of the whole sheet's points."""

    answers: list[Evidence]
    followed: dict[str, float]


class Student(NamedTuple):
    """A sheet, and what each sort of student would hand in for it."""

    sheet: list[Frozen]
    scripts: dict[str, Script]


def worked(variant: Variant, random: Random, slips: float) -> Texts:
    wrong = {step: slip(variant, step, random) for step in variant.key if random.random() < slips}
    made = {step: value for step, value in wrong.items() if value is not None}
    return work_through(variant, random, rounding=0.7, slips=made).texts


def marked(sheet: list[Variant], texts: list[Texts]) -> Script:
    script, total = Script([], {}), sum(step.points for each in sheet for step in each.problem.steps.values())
    for variant, own in zip(sheet, texts, strict=True):
        problem, marks = variant.problem, mark(variant, own)
        script.answers.extend(evidence(problem.id, variant.freeze(), own, marks))
        followed = (step for step in marks if marks[step].verdict is Verdict.FOLLOW_THROUGH)
        script.followed[problem.id] = float(sum(problem.steps[step].points for step in followed) / total)
    return script


def simulate(assessment: str, students: int, seed: int) -> Iterator[Student]:
    """Students sit in pairs. The crib is the key of a sheet that nobody has."""
    settings = tomllib.loads((STARTERS / f"{assessment}.toml").read_text(encoding="utf-8"))
    problems, random = [Bank()[each["id"]] for each in settings["problem"]], Random(f"{assessment} {seed}")
    *sheets, outsider = [
        [draw(each, random.getrandbits(64)) for each in problems] for _ in range(students + 1)
    ]
    crib = [worked(each, random, 0) for each in outsider]
    perfect = [[worked(each, random, 0) for each in sheet] for sheet in sheets]
    slipping = [[worked(each, random, 0.4) for each in sheet] for sheet in sheets]
    for own, sheet in enumerate(sheets):
        neighbour, one = own ^ 1, random.randrange(len(sheet))
        handed_in = {
            "slips on 40%": slipping[own],
            "slips on 70%": [worked(each, random, 0.7) for each in sheet],
            "swapped sheet": perfect[neighbour],
            "copies one who slips on 40%": slipping[neighbour],
            "copies one problem": [perfect[neighbour if n == one else own][n] for n in range(len(sheet))],
            "fixed crib": crib,
            "0.00001, 0.00002, …": [
                {step: f"{n / 1e5:.5f}" for n, step in enumerate(v.key, 1)} for v in sheet
            ],
        }
        scripts = {sort: marked(sheet, texts) for sort, texts in handed_in.items()}
        yield Student([variant.freeze() for variant in sheet], scripts)


def judge(students: list[Student], size: int) -> dict[str, list[tuple[float, ...]]]:
    """For each script: whether it is a misfit, whether the neighbour is named, and its credit before and after."""
    rows = defaultdict(list)
    for start in range(0, len(students) - size + 1, size):
        group = students[start : start + size]
        index = KeyIndex().adding(
            (place, frozen) for place, each in enumerate(group) for frozen in each.sheet
        )
        for place, student in enumerate(group):
            for sort, (answers, followed) in student.scripts.items():
                found = fit(answers, index)
                named = found.other is not None and found.other.sheet == place ^ 1
                kept = sum(share for problem, share in followed.items() if not found.doubts(problem))
                rows[sort].append((found.is_misfit, named, sum(followed.values()), kept))
    return rows


def report(simulated: Mapping[str, list[Student]], sizes: list[int]) -> None:
    print("| Class | Student | Goes to review | Neighbour named | Follow-through earned | With the fit |")
    print("|---|---|---|---|---|---|")
    for size in sizes:
        judged = [judge(students, size) for students in simulated.values()]
        for sort in judged[0]:
            means = [[mean(column) for column in zip(*each[sort], strict=True)] for each in judged]
            cells = (
                f"{mean(own):.1%} ({min(own):.1%} to {max(own):.1%})" for own in zip(*means, strict=True)
            )
            print(f"| {size} | {sort} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assessments", nargs="*", default=starters())
    parser.add_argument("--students", type=int, default=120, help="An even number, as are the classes.")
    parser.add_argument("--classes", type=int, nargs="+", default=[4, 30, 120])
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    report(
        {name: list(simulate(name, given.students, given.seed)) for name in given.assessments}, given.classes
    )
