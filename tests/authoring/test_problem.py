import pytest

from autograder import AutograderError, Bank, Number, Problem, draw

OWN = """
from autograder import Number, Problem
problem = Problem("{id}", title="Mine", text="Take << x >>.")

@problem.draw
def numbers(rng):
    return {{"x": rng.integers(2, 999)}}

@problem.step(Number(exact=True), ask="Double it.")
def double(x):
    return {body}
"""


def own(tmp_path, name="mine.py", id="mine", body="2 * x"):
    (tmp_path / name).write_text(OWN.format(id=id, body=body))
    return Bank(tmp_path)


def test_an_own_problem_is_loaded_like_the_banks(tmp_path):
    bank = own(tmp_path, "any name.py")
    variant = draw(bank["mine"], 1)
    assert variant.key == {"double": 2 * variant.given["x"]}
    assert {"mine", "knn"} <= {problem.id for problem in bank.all()}


def test_an_own_problem_takes_the_place_of_the_banks(tmp_path):
    assert own(tmp_path, id="knn")["knn"].title == "Mine"


def test_a_broken_copy_is_not_silently_replaced_by_the_banks(tmp_path):
    with pytest.raises(AutograderError, match=r"mine\.py, line 11.*SyntaxError"):
        own(tmp_path, id="knn", body="2 *")["knn"]


def test_a_broken_file_does_not_stop_other_problems(tmp_path):
    assert own(tmp_path, body="2 *")["knn"].id == "knn"


def test_two_files_with_one_id_are_refused(tmp_path):
    own(tmp_path, "first.py")
    with pytest.raises(AutograderError, match=r"first\.py and .*mine\.py both have the id"):
        own(tmp_path)["mine"]


def test_a_failing_step_names_its_file_and_line(tmp_path):
    with pytest.raises(AutograderError, match=r"mine\.py, line 11: .*step double.*ZeroDivisionError"):
        draw(own(tmp_path, body="x / 0")["mine"], 0)


def test_a_mistyped_argument_gets_a_suggestion():
    problem = Problem("p", title="P", text="")
    problem.draw(lambda rng: {"weight": 1})
    problem.step(Number(), ask="")(lambda wieght: wieght)
    with pytest.raises(AutograderError, match="Did you mean 'weight'"):
        draw(problem, 0)


def test_a_step_cannot_use_a_later_one():
    problem = Problem("p", title="P", text="")

    @problem.step(Number(), ask="")
    def first(second):
        return second

    with pytest.raises(ValueError, match="first uses second before it is defined"):

        @problem.step(Number(), ask="")
        def second():
            return 1
