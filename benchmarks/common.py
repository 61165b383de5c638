"""What the benchmarks share: a course of any size, and whole commands timed as users run them."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from autograder import Course, Exam, import_roster, init
from autograder.issuing.simulation import simulate_class
from autograder.tables import write_csv

AUTOGRADER = str(Path(sys.executable).with_name("autograder"))


class Cost(NamedTuple):
    """Wall time, and the peak memory of the command and its workers together."""

    seconds: float
    megabytes: float


@contextmanager
def course_of(students: int, assessment: str = "midterm") -> Iterator[Path]:
    """A temporary course with one ready assessment, and a class unless it is to have no students."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        init(folder, [assessment])
        if students:
            with Course(folder) as course:
                import_roster(course, write_roster(folder, students))
        yield folder


def write_roster(folder: Path, students: int) -> Path:
    rows = [[f"{20_000_000 + n}", f"Student Number{n}", f"s{n}@example.edu"] for n in range(students)]
    (folder / "roster.csv").write_bytes(write_csv(["id", "name", "email"], rows))
    return folder / "roster.csv"


def write_answers(folder: Path, assessment: str) -> str:
    """The answers of a simulated class that rounds, slips and skips, as a long table."""
    with Course(folder) as course:
        rows = simulate_class(Exam(course, assessment))
        (folder / "answers.csv").write_bytes(write_csv(["student", "item", "answer"], rows))
    return "answers.csv"


def run(folder: Path, *arguments: str) -> Cost:
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )

    start = time.perf_counter()
    process = psutil.Popen(
        [AUTOGRADER, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    threading.Thread(target=watch).start()
    _, messages = process.communicate()
    seconds = time.perf_counter() - start
    done.set()
    if process.returncode:
        sys.exit(f"autograder {' '.join(arguments)} failed:\n{messages.decode()}")
    return Cost(seconds, peak / 10**6)


def r_exams(script: Path | None, format: str, students: int) -> float | None:
    """R/exams' seconds a student, from a script that takes a format and a count and prints that figure."""
    if script is None:
        return None
    result = subprocess.run(
        ["Rscript", script, format, str(students)], capture_output=True, text=True, check=True
    )
    return float(result.stdout.split()[-1])


def machine() -> str:
    return f"{os.cpu_count()} cores, Python {sys.version.split()[0]}"
