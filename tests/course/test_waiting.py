import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder import Course

ENDLESS = """
from autograder import Number, Problem
problem = Problem("own", title="Own", text="Take << x >>.")

@problem.draw
def draw(rng):
    while True: x = 1

@problem.step(Number(decimals=2), ask="Divide it by 3.")
def third(x):
    return x / 3
"""


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_draw_that_never_ends_names_its_problem_and_line(course, monkeypatch, in_thread):
    monkeypatch.setattr("autograder.drawing.variants.MAX_SECONDS", 0.5)
    pytest.importorskip("numpy.random")  # Its import must not use up the time.
    course.write("problems/own.py", ENDLESS)
    course.write("quiz.toml", 'title = "Q"\n[[problem]]\nid = "own"\n')
    with ThreadPoolExecutor() as pool:
        run = (
            (lambda *given, **named: pool.submit(course.run, *given, **named).result())
            if in_thread
            else course.run
        )
        message = run("generate", "quiz.toml", status=1).stderr
    assert "own can't be drawn: It still ran" in message
    assert "own.py, line 7" in message


def test_a_command_that_waits_says_for_what(course, monkeypatch, caplog):
    monkeypatch.setattr("autograder.course.course._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.argv", ["/bin/autograder", "generate", "quiz.toml"])

    def take_a_turn():
        with Course(course.path) as second, second.taking_turns():
            return "done"

    with ThreadPoolExecutor() as pool, Course(course.path) as first:
        with first.taking_turns():
            waiting, give_up = pool.submit(take_a_turn), time.monotonic() + 20
            while not caplog.text and time.monotonic() < give_up:
                time.sleep(0.01)
            assert not waiting.done()
        assert waiting.result() == "done"
    assert "Waiting for `autograder generate quiz.toml` (process" in caplog.text
