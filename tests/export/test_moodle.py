"""Each way in which Moodle's importer goes wrong without a word."""

import re
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree
from xml.parsers import expat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.export.to_moodle import whole_weights

AWKWARD = '[[problem]]\nid = "awkward"\ngiven = { x = 12 }\n'
CRABS = '[[problem]]\nid = "lda-crabs"\ngiven = { a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }\n'


@pytest.fixture
def awkward(export):
    return export.moodle(AWKWARD)[0]


def test_half_points_become_whole_weights_and_no_answer_stays_in_the_text(awkward):
    weights = {letter: sum(gap.weight for gap in gaps) for letter, gaps in awkward.parts.items()}
    assert weights == dict.fromkeys("bcdefghijkl", 6) | {"a": 3}
    assert "12.3" not in awkward.visible


@given(st.lists(st.fractions(0, 50, max_denominator=1000), min_size=1, max_size=40).filter(any))
def test_weights_keep_the_proportions_and_fit_a_questions_mark(points):
    weights = whole_weights(points)
    assert sum(weights) < 10**5
    for weight, share in zip(weights, points, strict=True):
        assert bool(weight) == bool(share)
        assert abs(Fraction(weight, sum(weights)) - share / sum(points)) < 0.005


def test_text_that_looks_like_a_gap_is_none(awkward):
    assert "{#1}" not in awkward.visible
    assert "Neither {1:NUMERICAL:=7:0} nor {#1} is a gap, and ]]> ends" in unescape(awkward.visible)


def test_no_brace_lets_the_maths_filter_escape_the_tags_after_it(awkward):
    assert r"\left\{ 1 \right." in unescape(awkward.visible)
    assert not re.search(r"\{[^}]*<", awkward.visible)


def test_maths_is_written_for_mathjax(awkward):
    assert r"\(x &lt; 1\)" in awkward.visible
    assert r"\(X \mathrel{\perp\!\!\!\perp} Y\)" in awkward.visible
    assert r"\text{50% of days}" in awkward.visible


def test_options_survive_the_gap_syntax_and_only_the_right_one_is_right(awkward):
    (gap,) = awkward.parts["g"]
    assert gap.percents() == {
        r"\(\frac{a}{b} \in \{1\}\)": 0,
        "case #3 ~ case #4": 100,
        "a <b and c> d & &lt; &": 0,
        "=5": 0,
        "%50% of “a/b” \\": 0,
    }
    assert not any("<" in answer.text for answer in gap.answers)
    assert [unescape(a.feedback) for a in gap.answers if a.feedback] == ["Not } this ~ one #."]


def test_options_are_radio_buttons_since_a_drop_down_shows_no_maths(awkward):
    assert {gap.kind for gap in awkward.gaps} == {"NUMERICAL", "MULTICHOICE_V", "MULTIRESPONSE"}


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        ("a", ["-12.35", "-12.34", "-12.345"], ["-12.351", "-12.339"]),
        ("b", ["3.2e-05", "0.00003204"], ["0", "0.0000321"]),
        ("c", ["4.57e30"], ["4.58e30"]),
        ("d", ["0.3333", "0.333333"], ["0.333"]),
        ("e", ["0.3"], ["0.3001"]),
        ("f", ["1", "5", "5.04"], ["3"]),
    ],
)
def test_tolerances_are_absolute_and_hold_their_ends(awkward, part, right, wrong):
    (gap,) = awkward.parts[part]
    assert [gap.answer_for(typed).percent for typed in right + wrong] == [100] * len(right) + [0] * len(wrong)


def test_the_key_comes_first_as_it_is_printed(awkward):
    assert awkward.parts["a"][0].answers[0].text == "-12.35:0"


def test_a_named_mistake_has_its_feedback_and_a_whole_percentage(awkward):
    answer = awkward.parts["a"][0].answer_for("12.35")
    assert (answer.percent, unescape(answer.feedback)) == (33, r"Mind the sign: \(\{-\}\) ~ #1 <b>")


def test_a_mistake_in_one_entry_earns_its_credit_in_all(awkward):
    answers = [gap.answer_for(typed) for gap, typed in zip(awkward.parts["j"], [24, 2, 0], strict=True)]
    assert sum(answer.percent for answer in answers) == 3 * 75
    assert [answer.feedback for answer in answers] == ["The first is doubled.", "", ""]


def test_ticking_everything_earns_nothing(awkward):
    percents = awkward.parts["h"][0].percents()
    assert percents.pop("None of these") == -100
    assert sorted(percents.values()) == [-34, -34, -34, 100, 100]


def test_an_empty_set_has_a_box_to_tick(awkward):
    assert awkward.parts["i"][0].percents() == {"A": -100, "B": -100, "C": -100, "None of these": 100}


def test_what_moodle_cannot_mark_becomes_multiple_choice_or_is_left_out(export, awkward):
    for part, right in ("k", r"\((0.60, 0.80)\)"), ("l", r"\(\exp\left(-12 t\right)\)"):
        percents = awkward.parts[part][0].percents()
        assert percents.pop(right) == 100 and list(percents.values()) == [0] * 4
    assert "Explain." not in awkward.visible
    assert "multiple choice: awkward.direction, awkward.curve." in export.said
    assert re.search("Left out.*: awkward.explained", export.said)
    assert re.search("4 significant figures.*: awkward.third\\.", export.said)


def test_figures_and_data_go_as_files_beside_their_text(awkward):
    assert re.findall(r'"@@PLUGINFILE@@/([^"]*)"', awkward.visible) == list(awkward.files)
    figure, data = awkward.files.values()
    assert ElementTree.fromstring(figure).tag == "{http://www.w3.org/2000/svg}svg"
    assert data.decode("utf-8-sig").split() == ["größe", "12", "13"]
    assert 'alt="A &#34;rising&#34; &lt;line&gt;. "' in awkward.visible


def test_the_solution_and_its_figures_stay_out_of_the_question(export):
    (crabs,) = export.moodle(CRABS)
    assert not crabs.files
    assert re.findall(r'"@@PLUGINFILE@@/([^"]*)"', crabs.solution) == list(crabs.solution_files) != []
    assert "Two means were estimated" in crabs.solution and "Two means" not in crabs.visible


def test_a_formula_and_a_region_are_asked_by_their_numbers(export):
    (crabs,) = export.moodle(CRABS)
    constant, slope = crabs.parts["f"]
    assert constant.answer_for(-3.316).percent == slope.answer_for(2.4).percent == 100
    assert "is missing" in constant.answer_for(-2.4).feedback
    side, boundary = crabs.parts["i"]
    assert side.percents() == {r"\(x < c\)": 100, r"\(x > c\)": 0}
    assert boundary.answer_for(2.162).percent == 100


def test_a_mistake_that_meets_the_key_costs_nothing(export):
    (crabs,) = export.moodle(CRABS.replace("2.0, 3.0, 4.0", "3.0, 4.0"))
    assert {answer.percent for answer in crabs.parts["a"][0].answers} == {100}


def test_a_space_between_two_tags_survives_a_parser_that_drops_blank_pieces(export):
    export.course.write("templates/export/solution.html", "<b>one</b> <i>two</i> [[x]]> <b>three</b>")
    export.moodle(CRABS)
    parser, pieces = expat.ParserCreate(), []
    parser.CharacterDataHandler = pieces.append
    parser.Parse((export.course / "private/quiz/moodle.xml").read_bytes(), True)
    assert "<b>one</b> <i>two</i> [[x]]> <b>three</b>" in "".join(filter(str.strip, pieces))
