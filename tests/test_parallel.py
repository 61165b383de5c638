"""Each script runs in a process of its own, where it decides whether there is a second thread."""

import os
import subprocess
import sys

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.cpu_count() == 1, reason="one core runs no workers")

START = """
import os, sys, threading, time
from autograder import parallel
from autograder.errors import AutograderError
"""
THREAD = "threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
either_way = pytest.mark.parametrize("setup", ["", THREAD], ids=["forked", "fresh"])
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def start(*lines):
    return subprocess.Popen(
        [sys.executable, "-uc", "\n".join([START, *lines])], stdout=subprocess.PIPE, text=True
    )


def output(*lines):
    with start(*lines) as process:
        return process.communicate(timeout=60)[0].strip()


@either_way
def test_results_come_in_order_from_other_processes(setup):
    printed = output(
        setup,
        "results = list(parallel.run(lambda n: (n * n, os.getpid()), range(101), ''))",
        "print([square for square, _ in results], os.getpid() in [pid for _, pid in results])",
    )
    assert printed == f"{[n * n for n in range(101)]} False"


@either_way
def test_a_jobs_error_reaches_the_caller(setup):
    printed = output(
        setup,
        "def job(n):\n  if n == 40: raise AutograderError('No good.')",
        "try: list(parallel.run(job, range(99), ''))",
        "except AutograderError as error: print(error)",
    )
    assert printed == "No good."


@linux_only
@pytest.mark.parametrize(("setup", "forked"), [("", True), (THREAD, False)])
def test_only_a_process_with_one_thread_is_forked(setup, forked):
    inherits = "set(parallel.run(lambda _: hasattr(sys, 'inherited'), range(30), ''))"
    assert output(setup, "sys.inherited = True", f"print({inherits})") == str({forked})


def test_workers_typeset_after_their_caller_has():
    printed = output(
        "from autograder.rendering.pdf import compile_pdf",
        "source = '#set document(title: \"T\")\\nOne #pagebreak() Two'",
        "own = compile_pdf(source)",
        "print(set(parallel.run(compile_pdf, [source] * 30, '')) == {own})",
    )
    assert printed == "True"


@linux_only
def test_a_worker_that_dies_is_reported():
    printed = output(
        "try: list(parallel.run(os._exit, [1] * 30, ''))", "except AutograderError as error: print(error)"
    )
    assert printed.startswith("A worker was stopped.")


@linux_only
def test_forked_workers_end_when_their_caller_is_killed():
    with start("for _ in parallel.run(time.sleep, [0.01] * 50_000, ''): print()") as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
    _, left = psutil.wait_procs(workers, timeout=1)
    _, left = psutil.wait_procs([each for each in left if each.status() != psutil.STATUS_ZOMBIE], timeout=10)
    assert workers
    assert not left
