"""A document builds the same problem as a Python file, and every fault in one names its line."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder import AutograderError, Choice, Selection, check, draw, mark, pin
from autograder.answers import from_spec, to_spec
from autograder.authoring import Variant, fill, fingerprint, load
from autograder.rendering import Cover, Document, Mode, Question, Renderer

DATA = Path(__file__).parent / "data"
RENDERER = Renderer()
BAGS = {"label": 500, "sigma": 6, "weights": [490, 492, 494, 496, 498, 500]}


def cell(*lines):
    return "\n".join(["```{python}", *lines, "```"])


def solution(variant):
    return RENDERER.render(Document(Mode.SOLUTION, Cover("Test"), [Question.alone(variant)]), "html").decode()


def stored(variant):
    return Variant.thaw(variant.problem, json.loads(json.dumps(variant.freeze())))


def verdicts(variant, **answers):
    return {name: str(each.verdict) for name, each in mark(variant, answers).items() if name in answers}


@pytest.fixture
def document(folder):
    return lambda *lines: load(folder.write("mine.md", "\n".join(["# Title", *lines])))


@pytest.mark.parametrize("name", ["flour_bags", "test_error"])
def test_the_examples_pass_check(name):
    problem = load(DATA / f"{name}.md")
    assert problem.id == name.replace("_", "-")
    assert check(problem, n=3).faults == []


def test_names_give_follow_through_and_mistakes():
    variant = pin(load(DATA / "flour_bags.md"), BAGS)
    assert variant.key["interval"] == pytest.approx((490.1991, 499.8009), abs=1e-4)
    assert verdicts(variant, mean="497", error="2.45", interval="[492.20, 501.80]", plausible="yes") == {
        "mean": "incorrect",
        "error": "correct",
        "interval": "follow-through",
        "plausible": "follow-through",
    }
    assert mark(variant, {"error": "1.00"})["error"].mistake == "divides_by_n"


def test_lists_make_choices_selections_and_rubrics():
    problem = load(DATA / "test_error.md")
    variant = draw(problem, 0)
    choice, selection, written = variant.kinds.values()
    assert isinstance(choice, Choice) and isinstance(selection, Selection)
    assert dict(choice.statements)[variant.key["q1"]] == "It falls."
    assert choice.explain("c") == "That is what the *test* error usually does."
    assert [item.points for item in written.rubric] == [2, 1] and problem.steps["q3"].points == 3
    assert from_spec(json.loads(json.dumps(to_spec(written)))) == written
    assert variant.key["q3"].startswith("Past some point")
    assert len({draw(problem, seed).printed_key("q1") for seed in range(20)}) == 3


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("Answer: 0.950", "0.95", "0.951"),
        ("**Answer:** −12 kg", "-12 kg", "12"),
        ("Answer: 1.96 ± 0.05", "2", "2.02"),
        ("Answer: 2.5%", "2.5%", "0.025"),
        ("answer: False.", "false", "true"),
        ("* [ ] No\n* [X] Yes", "yes", "no"),
    ],
)
def test_an_answer_needs_no_python(document, answer, right, wrong):
    variant = draw(document("## Well? {#it points=2.5}", answer, "", "Hint: Think", "again.", "", "So."), 0)
    step = variant.problem.steps["it"]
    assert (step.ask, step.points, step.hints, step.work) == (
        "Well?",
        Fraction(5, 2),
        ["Think\nagain."],
        "So.",
    )
    assert [mark(variant, {"it": text})["it"].credit == 1 for text in (right, wrong)] == [True, False]


def test_given_data_are_the_drawn_values_that_are_used(document):
    problem = document(
        cell(
            'NOUNS = {"a": "ants", "b": "bees"}',
            'story = rng.choice(["a", "b"])',
            "noun = derived(NOUNS[story])",
            "N, in_feedback, unused, total = rng.integers(3, 90, size=4)",
            'defaults({"story": "a"})',
        ),
        "<% for unused in [1] %><< unused >><% endfor %> of << N >> << noun >>, not << NOUNS.b >>.",
        "## Double it.",
        cell("total = step(2 * N, Number(whole=True))", 'same = mistake(N, "Not << in_feedback >>.")'),
    )
    assert set(draw(problem, 0).given) == {"story", "N", "in_feedback"}
    assert fill(problem.text, pin(problem, {"N": 4, "in_feedback": 1}).scope) == "1 of 4 ants, not bees."


@pytest.mark.parametrize(
    "value",
    [
        "rng.normal(size=(2, 3)).round(2)",
        "np.array(['a', 'b'])",
        "pd.DataFrame({'x': [1.0, None], 'g': ['u', 'v'], 'k': [1, 2], 'b': [True, False]})",
        "pd.DataFrame({'g': pd.Categorical(['hi', 'lo'], ['lo', 'hi']), 'day': pd.to_datetime(['2020-01-02'] * 2)})",
        "pd.crosstab(pd.Series([0, 1, 1], name='a'), pd.Series([2, 3, 3], name='b'))",
        "pd.Series([3, 4], ['u', 'v'], name='count')",
    ],
)
def test_what_was_drawn_keeps_its_form_in_the_record(document, value):
    problem = document(cell(f"x = [{{1: {value}}}]"), "<< x[0][1] >>", "## Well?", "Answer: yes")
    expected = eval(value, {"np": np, "pd": pd, "rng": np.random.default_rng(1)})
    found = stored(draw(problem, 1)).scope["x"][0][1]
    compare = {pd.DataFrame: pd.testing.assert_frame_equal, pd.Series: pd.testing.assert_series_equal}
    assert type(found) is type(expected)
    compare.get(type(expected), np.testing.assert_array_equal)(found, expected)


@pytest.mark.parametrize("form", ["np.array", "pd.Series"])
def test_a_students_vector_is_an_array_if_the_step_computed_one(document, form):
    problem = document(
        cell(f"observed = {form}(rng.integers(5, 30, size=2))"),
        "## Halve << observed >>.",
        cell("half = step(observed / 2, Vector(decimals=1))"),
        "## Add up their squares.",
        cell("total = step((half**2).sum(), Number(decimals=2))"),
    )
    variant = stored(pin(problem, {"observed": [6, 10]}))
    assert variant.key["total"] == 34
    assert verdicts(variant, half="(3, 7)", total="58")["total"] == "follow-through"


def test_loops_and_functions_pass_follow_through_on(document):
    problem = document(
        cell("xs = rng.integers(1, 9, size=3)", "def scaled(k):", "    return k * xs"),
        "## The largest of << xs >>?",
        cell("top = step(xs.max(), Number(whole=True))"),
        "## Their distances from it, doubled and added up?",
        cell(
            "def distance(x):",
            "    return 2 * top - x",
            "parts = []",
            "for x in scaled(2):",
            "    parts.append(distance(x))",
            "total = step(sum(parts), Number(whole=True))",
        ),
    )
    variant = pin(problem, {"xs": [1, 2, 5]})
    assert variant.key["total"] == 14
    assert verdicts(variant, top="7", total="26")["total"] == "follow-through"


def test_a_result_that_is_shown_comes_from_the_key(document):
    problem = document(
        cell("x = rng.integers(10, 99)"),
        "## A third of << x >>?",
        cell("third = step(x / 3, Number(decimals=2))"),
        "## Suppose that it is << supposed >>. Double it.",
        cell("supposed = shown(round(third, 1))", "double = step(2 * supposed, Number(decimals=1))"),
    )
    variant = pin(problem, {"x": 10})
    assert "Suppose that it is 3.3." in solution(variant)
    assert verdicts(variant, third="9", double="6.6")["double"] == "correct"
    assert verdicts(variant, third="9", double="18")["double"] == "incorrect"


def test_options_and_model_answers_can_hold_values(document):
    options = "## Which?", "- [x] << n >>", "- [ ] << n + 1 >>", "  Not << K >>."
    problem = document(
        cell("K = 7", "n = rng.integers(9)"), *options, "## Why?", "- [1] So.", "", "<< n * K >>."
    )
    variant = stored(pin(problem, {"n": 3}))
    assert dict(variant.kinds["q1"].statements) == {"a": "3", "b": "4"}
    assert variant.key["q2"] == "21." and "Not 7." in solution(variant)


def test_a_document_from_a_word_processor_reads_the_same(folder):
    text = (DATA / "test_error.md").read_text(encoding="utf-8")
    path = folder.write("test_error.MD", text.replace(" ", "\xa0").replace("\n", "\r\n").encode("utf-16"))
    assert draw(load(path), 0).key["q2"] == draw(load(DATA / "test_error.md"), 0).key["q2"] == {"a", "b"}


def test_a_namedtuple_is_shared_as_a_class_is(document):
    story = 'Story = namedtuple("Story", "noun")', 'STORIES = [Story("ants")]'
    problem = document(
        cell("from collections import namedtuple", *story), "<< STORIES[0].noun >>", "## Well?", "Answer: yes"
    )
    assert draw(problem, 0).given == {} and "ants" in solution(draw(problem, 0))


def test_a_caret_still_serves_sets(document):
    problem = document("## Well?", cell("a = {1, 2}", "x = step(len(a ^ {2, 3}), Number(whole=True))"))
    assert draw(problem, 0).key == {"x": 2}


def test_a_comment_hides_prose_and_whole_questions(document):
    problem = document("<!-- a\n## Hidden\nAnswer: no\n-->", "## Is `<!--` code? <# secret #>", "Answer: yes")
    assert [step.ask for step in problem.steps.values()] == ["Is `<!--` code?"]


def test_files_beside_a_document_are_in_its_fingerprint(folder, document):
    lines = "![It](<< name >>.svg)", "## Well?"
    reading = cell('name = "a"', 'x = step(int((HERE / "data" / "x.txt").read_text()), Number(whole=True))')
    seen = set()
    for name, content in ("data/x.txt", "1"), ("data/x.txt", "22"), ("a.svg", "1"), ("a.svg", "22"):
        folder.write(name, content)
        seen.add(fingerprint(problem := document(*lines, reading)))
    folder.write("unrelated.csv", "1")
    assert len(seen) == 4 and fingerprint(document(*lines, reading)) in seen
    assert draw(problem, 0).key == {"x": 22}


def test_issued_options_may_be_reworded_but_not_moved(document):
    first, second = ("## One?", "- [x] Red", "- [ ] Blue"), ("## Two?", "- [x] Up", "- [ ] Down")
    frozen = draw(document(*first, *second), 0).freeze()
    assert Variant.thaw(document("## One?", "- [ ] Red", "- [x] Azure", *second), frozen).key["q1"] == "b"
    for moved in ("## One?", "- [ ] Blue", "- [x] Red", *second), (*second, *first):
        with pytest.raises(AutograderError, match="q1 have moved"):
            Variant.thaw(document(*moved), frozen)


STEP = "x = step(1, Number(whole=True))"
DRAW = cell("s = rng.integers(2, 9)", "n = rng.integers(2, 9)")
FAULTS = [  # `#!` marks the line that the message must name.
    ([DRAW, "## Q", cell("x = step((s^2) / n, Number(decimals=2)) #!")], "Write **"),
    ([DRAW, "## Q", cell("v = s^n #!", "x = step(v, Number(decimals=2))")], "Write **"),
    ([DRAW, "## Q", cell(STEP, "r = route(s^2 / n) #!")], "Write **"),
    (["## Q", "- [1] So.", "", "It is", "<< n >>. #!"], "not defined above"),
    ([cell("s <- 3 #!"), "## Q", cell(STEP)], "assigns with ="),
    ([cell("s = c(1, 2) #!"), "## Q", cell(STEP)], "np.array"),
    ([cell("s = sqrt(2) #!"), "## Q", cell(STEP)], "np.sqrt"),
    ([cell("d = pd.read_csv('d.csv') #!"), "## Q", cell(STEP)], 'HERE / "d.csv"'),
    ([cell("s = (1 + #!"), "## Q", cell(STEP)], "not Python"),
    ([cell(STEP + " #!"), "## Q", "Answer: 1"], "belongs to a question"),
    ([cell("s = rng.random()", "s = 1 / int(s) #!"), "## Q", cell(STEP)], "division by zero"),
    ([cell("s = {rng.random()} #!"), "<< s >>", "## Q", cell(STEP)], "derived("),
    (["```{r} #!", "```", "## Q", cell(STEP)], "{python}"),
    (["## Q", "```{python} #!", STEP], "not closed"),
    (["## Q", "```python #!", STEP, "```"], "```{python}"),
    (["## Q #!", "So."], "no answer"),
    ([DRAW, "<< sqrt(n) >> #!", "## Q", cell(STEP)], "np.sqrt"),
    ([DRAW, "<< n^2 >> #!", "## Q", cell(STEP)], "Write **"),
    ([cell("s = rng.random()", "require(s > 1) #!"), "## Q", cell(STEP)], "Loosen"),
    (["``{python} #!", "n = 3", "``", "## Q", cell(STEP)], "three backticks"),
    (["## Q", "Answer: 1", "##R #!", "Answer: 2"], "space after ##"),
    ([DRAW, "One", "It is `r n`. #!", "## Q", cell(STEP)], "<< name >>"),
    ([DRAW, "One", r"It is \Sexpr{n}. #!", "## Q", cell(STEP)], "<< name >>"),
    ([r"$\pi$ and `\n\text`", r"Let $\mu = 3. #!", "## Q", cell(STEP)], "dollar signs"),
    (["## Q", "- [x] A", r"- [ ] \textbf{B} #!"], "**bold**"),
    (["## Q", cell(r"x = step(1, Number(), symbol='\beta') #!")], "raw string"),
    (["## Q", cell(STEP, "m = mistke(2, 'No.') #!")], "Did you mean 'mistake'"),
    (["## Q", cell(STEP, "y = x(2) #!")], "can't be called"),
    (["## Q", cell("n = 2", "y = n(2) #!", STEP)], "can't be called"),
    (["## Q", cell(STEP, 'm = mistake(2, "No.")', "y = m(2) #!")], "mistake or a route"),
    (["## Q", cell("y = x + 1 #!", STEP)], "before it is defined"),
    (
        ["## Q", cell(STEP), "## R", cell("x = 2 #!", "y = step(x, Number(whole=True))")],
        "already has a value",
    ),
    ([DRAW, "<< n >>", "## Q", cell("n = 2 #!", STEP)], "already has a value"),
    ([DRAW, "## Q", cell("n = n + 1 #!", STEP)], "from itself"),
    ([cell("v = rng.random(3)"), "## Q", cell("v.sort() #!", STEP)], "copy"),
    (["## Q", cell("y = rng.random() #!", STEP)], "Only the draw"),
    (["## Q", cell("x = step(1, Number(decimal=2)) #!")], "Did you mean 'decimals'"),
    ([cell("return 1 #!"), "## Q", cell(STEP)], "outside function"),
    (["## Q", "goes on. {points=2} #!", cell(STEP)], "at the end of a line"),
    (["## Q", cell("x = step(1) #!")], "Number(decimals=2)"),
    (["## Q", cell("step(1, Number(whole=True)) #!")], "name = step("),
    (["## Q", cell("x = step(1, Number) #!")], "its kind"),
    (["## Q", cell("x = step(1, Number(whole=True), point=2) #!")], "'points'"),
    (["## Q", cell("x = step('a', Number(whole=True)) #!")], "Expected a number"),
    (["## Q", cell(STEP, "m = mistake('a', 'No.') #!")], "Expected a number"),
    (["## Q", cell(STEP, 'm = mistake(2, "No.", credit=2) #!')], "share"),
    ([DRAW, "## Q", cell(STEP, 'm = mistake(2, f"Not {n}.") #!')], "<< n >>"),
    (["## Q", cell('m = mistake(2, "No.") #!', STEP)], "below that step"),
    (["## Q #!", cell(STEP, "y = step(2, Number(whole=True))")], "[[x]]"),
    (["## Q", "[[xx]] and [[x]] #!", cell(STEP)], "'x'"),
    (["## Q", cell(STEP, "figure(3) #!")], "A figure is"),
    (["## Q", cell(r"x = step(1, Number(whole=True), symbol=r'\barr x') #!")], "barr"),
    (["## Q", "- [ ] A #!", "- [ ] B"], "ticked"),
    (["## Q", "- [x] A", "- [ ] A #!", "- [ ] A #!"], "twice"),
    (["## Q", "- [x] A", "- [ ] B", "- C #!"], "does not fit"),
    (["## Q", "- [x] A", r"- [ ] $\Var X$ #!"], "Var"),
    (["## Q", "- [x] A", "- [ ] B", "", "So.", "- [x] C #!", "- [ ] D"], "another with ##"),
    (["## Q", "Answer: 1", "", "### R", "Answer: 2 #!"], "another with ##"),
    (["## Q", "Answer: 1,000 #!"], "such as 0.95"),
    (["## Q", "Answer: 1", "# Another #!"], "one title"),
    (["## Q", cell(STEP), "## R", "Now", "use << x >>. #!", "", "Answer: 1"], "shown("),
    ([DRAW, "One", "two << ss >> #!", "three", "## Q", cell(STEP)], "Did you mean 's'"),
    (["## Q", cell(STEP), "One", "two << x | fixd(2) >> #!", "three"], "fixd"),
    (["## Q", cell(STEP), "One", "two << x + >> #!", "three"], "between << and >>"),
    (["## Q", cell(STEP), "One $a$", r"two $\Var(<< x >>)$ #!", "three"], "Var"),
    (["One", "", "![It](gone.png) #!", "## Q", cell(STEP)], "no file gone.png"),
]


@pytest.mark.parametrize(("lines", "fix"), FAULTS, ids=[fix for _, fix in FAULTS])
def test_a_fault_names_its_line_and_the_fix(document, lines, fix):
    rows = "\n".join(lines).split("\n")
    number = max(number for number, row in enumerate(rows, 2) if row.endswith("#!"))
    with pytest.raises(AutograderError) as raised:
        solution(draw(document(*lines), 0))
    assert f"mine.md, line {number}:" in str(raised.value)
    assert fix in str(raised.value)


LINES = [line for path in sorted(DATA.glob("*.md")) for line in path.read_text(encoding="utf-8").splitlines()]
PIECES = [
    *"`~#[](){}<>|$^=*-_\\ \t\n\0\ufdd0\"'x1",
    "<<",
    ">>",
    "<%",
    "<!--",
    "---",
    "Answer: ",
    "[[mean]]",
    "![",
    "](a.png)",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(sorted(DATA.glob("*.md"))),
    st.lists(
        st.tuples(st.integers(0, 1600), st.integers(0, 30), st.sampled_from(PIECES + LINES)), max_size=3
    ),
)
def test_a_damaged_document_renders_or_names_a_line(folder, path, edits):
    text = path.read_text(encoding="utf-8")
    for place, cut, piece in edits:
        text = text[: place % len(text)] + piece + text[place % len(text) + cut :]
    try:
        solution(draw(load(folder.write("mine.md", text)), 0))
    except AutograderError as error:
        assert "mine.md, line " in str(error) or "draw" in str(error)


def test_issued_questions_may_be_reworded_but_not_moved(document):
    one, two, new = ("## One?", "Answer: true"), ("## Two?", "Answer: 2"), ("## New?", "Answer: true")
    frozen = draw(document(*one, *two), 0).freeze()
    assert Variant.thaw(document("## First?", "Answer: false", *two, *new), frozen).key["q1"] == "false"
    for moved in (*two, *one), (*new, *one, *two):
        with pytest.raises(AutograderError, match="q1 has moved to q2"):
            Variant.thaw(document(*moved), frozen)


def test_an_option_about_the_others_stays_last(document):
    problem = document("## Well?", "- [x] A", "- [ ] None of the above.", "- [ ] B", "- [ ] C")
    orders = {draw(problem, seed).kinds["q1"].options for seed in range(20)}
    assert len(orders) > 1
    assert {order[-1] for order in orders} == {"b"}


def test_a_draw_that_is_never_fair_names_the_line_of_its_step(document):
    cell = "```{python}", "half = step(2, Number())", 'same = mistake(2, "No.")', "```"
    with pytest.raises(AutograderError, match=r"mine\.md, line 4: no fair variant"):
        draw(document("## Halve 4.", *cell), 0)
