"""What rounding on the way and slips cost simulated students, on every problem of the bank.

python benchmarks/fairness.py [--variants 200] [PROBLEM ...]
"""

import argparse
from random import Random
from statistics import fmean

from autograder import Bank, draw, mark
from autograder.authoring import Variant
from autograder.drawing import mistaken_values
from autograder.problem_checks import slip, work_through

COLUMNS = [
    "Four digits lose points",
    "Three digits lose over half a step",
    "Slips on 40% cost another step",
    "A slip earns full credit",
    "A named mistake earns full credit",
]


def least_credit(variant: Variant, random: Random, digits: int) -> float:
    """The student goes on with written values, with the calculator's, or with a mix."""
    texts = work_through(variant, random, rounding=random.choice([0, 0.5, 1]), digits=digits).texts
    marks = mark(variant, texts)
    return float(min((marks[name].credit for name in texts), default=1))


def trial(variant: Variant, random: Random) -> list[bool]:
    """Whether each of the columns happened."""
    wrong = {name: slip(variant, name, random) for name in variant.key if random.random() < 0.4}
    slips = {name: value for name, value in wrong.items() if value is not None}
    texts = work_through(variant, random, rounding=0.7, slips=slips).texts
    marks = mark(variant, texts)
    alone = [(name, variant.kinds[name].write(value)) for name, value in slips.items()]
    named = [
        (name, variant.kinds[name].write(value))
        for name, step in variant.problem.steps.items()
        for _, value in mistaken_values(variant, step)
    ]
    keys = {name: variant.printed_key(name) for name in variant.key}

    def is_credited(answers: list[tuple[str, str]]) -> bool:
        """One of them, on a sheet that is otherwise right."""
        tried = random.sample(answers, min(1, len(answers)))
        return any(mark(variant, keys | {name: text})[name].credit == 1 for name, text in tried)

    return [
        least_credit(variant, random, 4) < 1,
        least_credit(variant, random, 3) < 0.5,
        any(marks[name].credit < 1 for name in texts if name not in slips),
        is_credited(alone),
        is_credited(named),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--variants", type=int, default=200)
    options, bank, rows = parser.parse_args(), Bank(), []
    print(f"| Problem | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for problem in [bank[id] for id in options.problems] or bank.all():
        trials = [trial(draw(problem, seed), Random(seed)) for seed in range(options.variants)]
        rows.append([fmean(column) for column in zip(*trials, strict=True)])
        if any(rows[-1]):
            print(f"| {problem.id} | {' | '.join(f'{share:.1%}' for share in rows[-1])} |", flush=True)
    for title, summary in (f"Mean of {len(rows)}", fmean), ("Worst", max):
        print(f"| {title} | {' | '.join(f'{summary(column):.2%}' for column in zip(*rows, strict=True))} |")


if __name__ == "__main__":
    main()
