"""The manual's examples, in a PDF, in a browser and in a fresh process."""

import io
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pypdf
import pytest
import typst

from autograder.figures import Figure, Graph, Plot

MANUAL = Path(__file__).parents[2] / "docs" / "problems.md"


@pytest.fixture(scope="module")
def examples():
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL):
        exec(code, scope)
    figures = [value for value in scope.values() if isinstance(value, Figure)]
    assert len(figures) >= 8
    return figures


def pdf_text(figures, environment):
    source = '#set document(title: "Figures")\n' + "".join(
        f'#image(bytes({json.dumps(figure.svg(environment), ensure_ascii=False)}), alt: "A figure")\n'
        for figure in figures
    )
    # PDF/UA refuses a missing glyph.
    pdf = typst.compile(source.encode(), ignore_system_fonts=True, pdf_standards="ua-1")
    return "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages)


def test_typst_sets_every_example_with_its_own_fonts(examples, environment):
    symbols = Plot("Symbols", r"$\delta_A(x) \le \Sigma$", "λ^2", x_range=(-2, 2))
    assert set("−𝛿≤Σλ") <= set(pdf_text([*examples, symbols], environment))


def test_typst_sets_accents_that_have_no_precomposed_letter(environment):
    plot = Plot("Accents", r"$\hat p + \hat\beta_1$", r"$\bar\mu$").points([1, 2], [1, 2])
    assert set("ˆ¯β") <= set(pdf_text([plot], environment))


def test_no_text_leaves_its_figure_in_a_browser(examples, environment, browser):
    with browser.new_page() as page:
        page.set_content("".join(figure.svg(environment) for figure in examples))
        assert page.locator("svg").count() == len(examples)
        outside = page.evaluate(
            """[...document.querySelectorAll("text")].filter(text => {
                const a = text.getBoundingClientRect(), b = text.ownerSVGElement.getBoundingClientRect();
                return a.left < b.left - 1 || a.right > b.right + 1
                    || a.top < b.top - 4 || a.bottom > b.bottom + 4;  // a line box is taller than its ink
            }).map(text => text.textContent)"""
        )
    assert outside == []


def test_a_fresh_process_without_graphviz_programs_draws_the_same(environment):
    graphs = '[Graph("A", set("ABCDE"), {"AB", "AC", "BD", "CD", "AE"}, directed=d) for d in (True, False)]'
    code = (
        "import pickle, sys; from autograder.figures import Graph; "
        "assert not {'numpy', 'matplotlib', 'pygraphviz'} & set(sys.modules); "
        f"sys.stdout.buffer.write(pickle.dumps({graphs}))"
    )
    variables = {**os.environ, "PATH": "", "PYTHONHASHSEED": "7"}
    child = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True, check=True)
    assert child.stderr == b""
    here = eval(graphs, {"Graph": Graph})
    assert [g.svg(environment) for g in pickle.loads(child.stdout)] == [g.svg(environment) for g in here]
