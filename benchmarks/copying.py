"""The class report's search for copying, and its check of keys, on simulated classes.

    python benchmarks/copying.py [--classes 400] [--students 500] [--scale 500 5000]

Each problem is drawn, worked and marked a few thousand times. A class takes its sheets from that stock,
without replacement, for six problems chosen at random, of which one is pinned.
"""

import argparse
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

from common import course_of, machine, run, write_answers
from scipy.stats import beta

from autograder import Bank, Course, Exam, draw
from autograder.answers import Kind, plain
from autograder.authoring import Problem, ProblemError, Variant
from autograder.authoring.rule import Rule
from autograder.drawing import mistaken_values
from autograder.grading.output.tables import totals
from autograder.marking import mark
from autograder.marking.fit import numbers_of
from autograder.marking.rarity import Rounded, to_numerals
from autograder.problem_checks import slip, work_through
from autograder.record.database import to_json
from autograder.record.issued import Stored
from autograder.record.items import Item
from autograder.record.results import ItemMark, by_field
from autograder.record.students import Student
from autograder.reporting import copying, keys, scripts
from autograder.reporting.items import Analysis
from autograder.reporting.scripts import Script

# The search was tuned on other problems and seeds.
PROBLEMS = [
    "bayes-table", "bootstrap-se", "boosting-round", "confusion-rates", "family-wise-error", "lda-log-odds",
    "lda-priors", "loss-threshold", "naive-bayes-categorical", "odds-ratios", "ols-sums", "slope-test",
    "svm-kernel", "tree-pruning",
]  # fmt: skip
GUESSES = 0, 1, 0.5, 2, -1, 0.05, 0.95, 0.1, 0.25, 0.75, 10, 100, 1.96, 3.14, 2.718, 0.693, 0.333, 0.667
FAULTS = (0.8, 0), (0.5, 0), (2, 0), (-1, 0), (-1, 1), (1, 1)  # Factors and offsets.
VERSIONS = 4


class Habits(NamedTuple):
    """A sort of student: its share of the class, and its chances at each step or problem."""

    share: float
    errs: float
    guesses: float
    misreads: float


SORTS = (
    Habits(0.4, 0.03, 0, 0.01),
    Habits(0.35, 0.15, 0.02, 0.03),
    Habits(0.18, 0.4, 0.1, 0.08),
    Habits(0.07, 0.5, 0.7, 0.08),
)


class Attempt(NamedTuple):
    variant: Variant
    texts: Mapping[str, str]
    marks: dict[Item, ItemMark]
    stored: Stored

    @property
    def numeric(self) -> list[Item]:
        return [item for item, each in self.marks.items() if each.rounded_key]


Stock = dict[Habits, list[Attempt]]


def honest_answers(variant: Variant, habits: Habits, random: Random) -> dict[str, str]:
    if random.random() < habits.misreads:
        variant = misread(variant, random)
    slips: dict[str, object] = {}
    guesses = {}
    for name, step in variant.problem.steps.items():
        kind, key = variant.kinds[name], variant.key[name]
        numbers, wrong = kind.numbers(key), None
        if numbers and random.random() < habits.guesses:
            guess = [
                random.choice([*GUESSES, float(f"{x:.1g}"), random.randint(1, 99) / 100]) for x in numbers
            ]
            guesses[name] = kind.write(kind.with_numbers(key, guess), rounded=False)
        elif random.random() < habits.errs:
            named, way = [value for _, value in mistaken_values(variant, step)], random.random()
            if named and way < 0.5:
                wrong = random.choice(named)
            elif numbers and way < 0.7:  # Mistakes that students share, but that the author didn't foresee.
                factor = random.choice([2, 0.5, -1, 10])
                wrong = kind.with_numbers(key, [factor * x for x in numbers])
            else:
                wrong = slip(variant, name, random)
        slips |= {} if wrong is None else {name: wrong}
    texts: dict[str, str] = {}
    with suppress(Exception):  # Misread data can leave a problem without a solution.
        texts = work_through(variant, random, rounding=0.7, slips=slips).texts
    return {name: text for name, text in (texts | guesses).items() if random.random() > habits.errs / 5}


def misread(variant: Variant, random: Random) -> Variant:
    """One of the given data as another sheet has it, so that the work may fit that sheet throughout."""
    other = draw(variant.problem, random.getrandbits(64)).given
    name = random.choice(list(variant.given))
    with suppress(Exception):
        changed = Variant(variant.problem, variant.given | {name: other[name]})
        changed.arrange(variant.freeze()["orders"])
        return changed
    return variant


def marked(variant: Variant, texts: Mapping[str, str]) -> Attempt:
    problem, marks, results = variant.problem, {}, mark(variant, texts)
    stored = Stored("", to_json(variant.freeze()))
    numbers = numbers_of(stored.frozen, results)
    for step, result in results.items():
        item, most = Item.of(problem.id, step), Fraction(problem.steps[step].points)
        read_as = "" if result.value is None else plain(variant.kinds[step], result.value)
        key, written = map(to_numerals, numbers.get(step, Rounded()))
        marks[item] = ItemMark(
            item, "", texts.get(step, ""), read_as, result.verdict, result.credit * most, most, "",
            result.mistake, None, None, "", 0, "", rounded_key=key, rounded_answer=written,
        )  # fmt: skip
    return Attempt(variant, texts, marks, stored)


def stock(problem: Problem, size: int, random: Random, fixed: Variant | None = None) -> Stock:
    def attempt(habits: Habits) -> Attempt:
        variant = fixed or draw(problem, random.getrandbits(64))
        return marked(variant, honest_answers(variant, habits, random))

    return {habits: [attempt(habits) for _ in range(round(size * habits.share))] for habits in SORTS}


class School:
    """Makes classes. `own` has a variant for each attempt, and `shared` a few variants for all."""

    def __init__(self, ids: Sequence[str], size: int, random: Random) -> None:
        problems, self.random = [Bank()[id] for id in ids], random
        self.own = {problem.id: stock(problem, size, random) for problem in problems}
        self.shared = {
            problem.id: [
                stock(problem, size // 10, random, draw(problem, random.getrandbits(64)))
                for _ in range(VERSIONS)
            ]
            for problem in problems
        }
        numeric = {id: len(own[SORTS[0]][0].numeric) for id, own in self.own.items()}
        self.pairs = [pair for pair in combinations(ids, 2) if sum(numeric[id] for id in pair) == 8]

    def sit(self, students: int, first: Sequence[str], versions: bool) -> list[dict[str, Attempt]]:
        random = self.random
        ids = [*first, *random.sample([id for id in self.own if id not in first], 6 - len(first))]
        sorts = random.choices(SORTS, [habits.share for habits in SORTS], k=students)
        sheets: list[dict[str, Attempt]] = [{} for _ in sorts]
        for id in ids:
            left = {habits: random.sample(self.own[id][habits], n) for habits, n in Counter(sorts).items()}
            for index, habits in enumerate(sorts):
                shared = self.shared[id][index % VERSIONS if id != ids[-1] else 0][habits]
                sheets[index][id] = random.choice(shared) if versions or id == ids[-1] else left[habits].pop()
        return sheets


def as_scripts(sheets: Sequence[Mapping[str, Attempt]], versions: bool) -> list[Script]:
    return [
        Script(
            Student(index, str(index), "", "", "", "", "", index),
            str(index % VERSIONS) if versions else "",
            by_field(marks := [each for attempt in sheet.values() for each in attempt.marks.values()]),
            marks.copy,
            {id: attempt.stored for id, attempt in sheet.items()}.copy,
        )
        for index, sheet in enumerate(sheets)
    ]


def copiers_found(school: School, students: int, versions: bool) -> Iterator[bool]:
    """In one class, 1% copy two problems from someone who has all eight numbers, right or wrong."""
    random, pair = school.random, school.random.choice(school.pairs)
    sheets, pairs = school.sit(students, pair, versions), []
    order = random.sample(range(students), students)
    for _ in range(max(1, students // 100)):
        copier = order.pop()
        source = next(
            index
            for index in order
            if all(
                each.rounded_answer
                for id in pair
                for each in sheets[index][id].marks.values()
                if each.rounded_key
            )
            and not (versions and index % VERSIONS == copier % VERSIONS)
        )
        order.remove(source)
        for id in pair:
            sheets[copier][id] = marked(sheets[copier][id].variant, sheets[source][id].texts)
        pairs.append((copier, source))
    everyone = as_scripts(sheets, versions)
    listed = {frozenset([m.script, m.other.version or m.other]) for m in copying.search(everyone)}
    for copier, source in pairs:
        yield frozenset([everyone[copier], everyone[source].version or everyone[source]]) in listed


class Faulty(Rule):
    """A step's rule whose numbers are off by a factor and an offset."""

    def __init__(self, rule: Rule, kind: Kind[Any], factor: float, offset: float) -> None:
        super().__init__(rule.function)
        self.kind, self.factor, self.offset = kind, factor, offset

    def __call__(self, values: Mapping[str, Any]) -> Any:
        right = self.kind.value(super().__call__(values))
        return self.kind.with_numbers(
            right, [self.factor * x + self.offset for x in self.kind.numbers(right)]
        )


def wrong_key_found(school: School, students: int) -> bool:
    """The students work as before, but are marked by a solver that is wrong at one step."""
    random = school.random
    while True:
        id = random.choice(list(school.own))
        sheets = school.sit(students, [id], False)
        item = random.choice(sheets[0][id].numeric)
        problem, name = copy(sheets[0][id].variant.problem), Item(item).step
        rule = Faulty(problem.steps[name].rule, sheets[0][id].variant.kinds[name], *random.choice(FAULTS))
        problem.steps = problem.steps | {name: replace(problem.steps[name], rule=rule, other_routes=[])}
        with suppress(ProblemError):  # A fault that breaks the solver never reaches a class.
            for sheet in sheets:
                sheet[id] = marked(Variant.thaw(problem, sheet[id].variant.freeze()), sheet[id].texts)
            return any(
                each.item.name == item for each in keys.doubts(Analysis(as_scripts(sheets, False)).items)
            )


def rate(what: str, outcomes: Sequence[bool]) -> None:
    hits, n = sum(outcomes), len(outcomes)
    low = beta.ppf(0.05, hits, n - hits + 1) if hits else 0
    high = beta.ppf(0.95, hits + 1, n - hits) if hits < n else 1
    print(f"{what}: {hits} of {n}, {hits / n:.2%} (90% interval {low:.2%} to {high:.2%})", flush=True)


def accuracy(school: School, students: int, classes: int) -> None:
    for versions, mode in (False, "own numbers"), (True, f"{VERSIONS} versions"):
        listed, doubted = [], []
        for _ in range(classes):
            everyone = as_scripts(school.sit(students, [], versions), versions)
            listed.append(bool(copying.search(everyone)))
            doubted.append(bool(keys.doubts(Analysis(everyone).items)))
        found = [each for _ in range(classes // 2) for each in copiers_found(school, students, versions)]
        rate(f"{students} students, {mode}: honest classes with anyone listed", listed)
        rate(f"{students} students, {mode}: copiers listed with their source", found)
        rate(f"{students} students, {mode}: classes with a right key doubted", doubted)
    rate(
        f"{students} students: wrong keys doubted",
        [wrong_key_found(school, students) for _ in range(classes // 8)],
    )


def cost(students: int) -> dict[str, float]:
    """On the starter midterm: the search alone, and the whole command."""
    with course_of(students) as folder:
        run(folder, "grade", "midterm.toml", write_answers(folder, "midterm"))
        whole = run(folder, "report", "midterm.toml")
        with Course(folder) as course:
            exam = Exam(course, "midterm")
            grades, seconds = totals(exam), []
            for _ in range(3):
                start = time.process_time()
                copying.search(scripts.load(exam, grades))
                seconds.append(time.process_time() - start)
            tracemalloc.start()
            copying.search(scripts.load(exam, grades))
            peak = tracemalloc.get_traced_memory()[1] / 10**6
            tracemalloc.stop()
    return {
        "search, CPU s": min(seconds),
        "search, MB": peak,
        "command, s": whole.seconds,
        "command, MB": whole.megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--classes", type=int, default=400, help="honest classes of each sort; 0 skips them")
    parser.add_argument("--students", type=int, nargs="+", default=[500])
    parser.add_argument("--stock", type=int, default=2000, help="sheets worked for each problem")
    parser.add_argument("--problems", nargs="+", default=PROBLEMS)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--scale", type=int, nargs="*", default=[500, 5000], help="two class sizes, or none")
    options = parser.parse_args()
    print(machine())
    if options.classes:
        school = School(options.problems, options.stock, Random(options.seed))
        for students in options.students:
            accuracy(school, students, options.classes)
    if options.scale:
        small, large = map(cost, options.scale)
        for name in small:
            print(f"{name}: {small[name]:.2f} and {large[name]:.2f}, ratio {large[name] / small[name]:.1f}")


if __name__ == "__main__":
    main()
