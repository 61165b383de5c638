"""Every command, Python function and page, in classes of several sizes. It prints three Markdown tables.

One course is built for each size, and goes through the commands, the functions and the pages in turn. A job
that goes through the whole class, such as a first `generate`, is timed once, as a command.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import api
import pages
from commands import Commands
from common import Cost, machine

Column = Mapping[str, str]


def measure(students: int, options: argparse.Namespace) -> dict[str, Column]:
    """Each table's cells for one size."""
    name, thorough = options.assessment, students <= options.thorough_up_to
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        commands = Commands(Path(scratch), name, options.format)
        commands.start(students)
        commands.hand_out()
        commands.grade()
        commands.decide()
        commands.give_back()
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # A first call pays for its imports.
            calls = fresh.submit(api.measure, commands.folder, name, options.format, thorough).result()
        visits = pages.measure(commands.folder, name)
        if thorough:
            commands.mark_everyone_again()
        commands.finish()
        if students == min(options.sizes):
            commands.without_a_class()
    return {
        "Command": {command: _cost(cost) for command, cost in commands.costs.items()},
        "Function: first call; second": _cells(calls),
        "Page: first visit; second": _cells(visits),
    }


def _cells(times: Mapping[str, list[float]]) -> Column:
    return {name: "; ".join(map(_time, own[:2])) for name, own in times.items() if name}


def _time(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 0.1 else f"{seconds:.{2 if seconds < 1 else 1}f} s"


def _cost(cost: Cost) -> str:
    return _time(cost.seconds) + (f", {cost.megabytes:.0f} MB" if cost.megabytes else "")


def show(heading: str, columns: Mapping[int, Column]) -> None:
    print(f"\n| {heading} |", *(f"{size:,} students |" for size in columns))
    print("|---" * (len(columns) + 1) + "|")
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        print(f"| {name} |", *(f"{column.get(name, '')} |" for column in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 500, 5000], help="of 30 or more")
    parser.add_argument("--assessment", default="homework-regression")
    parser.add_argument("--format", choices=["pdf", "html"], default="html")
    parser.add_argument(
        "--thorough-up-to",
        type=int,
        default=500,
        help="the largest class in which every way to mark everyone is timed",
    )
    options = parser.parse_args()
    tables: dict[str, dict[int, Column]] = defaultdict(dict)
    print(f"{machine()}; {options.assessment} as {options.format}")
    try:
        for size in options.sizes:
            began = time.perf_counter()
            for heading, column in measure(size, options).items():
                tables[heading][size] = column
            print(f"{size:,} students took {time.perf_counter() - began:.0f} s in all.", file=sys.stderr)
    finally:
        for heading, columns in tables.items():
            show(heading, columns)


if __name__ == "__main__":
    main()
