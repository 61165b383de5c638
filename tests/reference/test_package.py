import doctest
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from autograder.reference import (
    assessment,
    causal,
    discriminant,
    logistic,
    naive_bayes,
    regression,
    resampling,
)

ROOT = Path(__file__).parents[2]
MODULES = sorted(path.stem for path in (ROOT / "reference").glob("[a-z]*.py"))


def public_functions(owner, module):
    """With the methods and properties of public classes."""
    for name, member in vars(owner).items():
        member = member.fget if isinstance(member, property) else member
        if getattr(member, "__module__", None) == module.__name__ and not name.startswith("_"):
            if inspect.isclass(member):
                yield from public_functions(member, module)
            elif inspect.isfunction(member):
                yield name, member


@pytest.mark.parametrize("name", MODULES)
def test_each_public_function_has_an_example_that_runs(name):
    module = import_module(f"autograder.reference.{name}")
    for function_name, function in public_functions(module, module):
        definition, _, example = function.__doc__.partition(">>>")
        assert definition.strip() and function_name in example
    outcome = doctest.testmod(module, verbose=False)
    assert outcome.attempted and not outcome.failed


def test_importing_every_module_loads_no_heavy_library():
    code = f"import sys; from autograder.reference import {', '.join(MODULES)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "scipy", "networkx"}.isdisjoint(loaded.split())


def types_in(value):
    return set().union(*map(types_in, value)) if isinstance(value, tuple) else {type(value)}


def test_arrays_in_give_plain_values_out(labelled):
    rows, y, x = labelled
    column = rows[:, 0]
    results = (
        regression.fit_simple(column, y),
        regression.fit_multiple(rows, y),
        logistic.fit_multiple(rows, y % 2),
        discriminant.fit_simple_lda([column[y == 0], column[y == 1]]),
        discriminant.fit_lda(rows, y),
        discriminant.fit_qda(rows, y).scores(x),
        naive_bayes.fit_gaussian(rows, y).posterior(x),
        assessment.roc_curve(y % 2, column),
        resampling.loocv_simple(column, y),
        causal.stratify(*np.array([[1, 2], [3, 4], [1, 1], [5, 5]])),
    )
    assert types_in(results) == {int, float}


def test_the_documented_example_prints_what_it_says(capsys):
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8").partition("## The solvers")[2]
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)
