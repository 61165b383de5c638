"""Each way in which Canvas's importers go wrong without a word."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

AWKWARD = '[[problem]]\nid = "awkward"\ngiven = { x = 12 }\n'
CRABS = """[[problem]]
id = "lda-crabs"
name = "crabs"
given = { a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }
"""


@pytest.fixture
def ask(export):
    return lambda step: export.canvas(AWKWARD, f"awkward.{step}").items[0]


def test_each_problem_is_one_group_of_one_step_worth_its_points(export):
    package = export.canvas(CRABS + 'points = 2.5\n[[problem]]\nid = "knn"\n', count=3)
    assert [
        (g.findtext(".//selection_number"), g.findtext(".//points_per_item")) for g in package.groups
    ] == [
        ("1", "2.5"),
        ("1", "4"),
    ]
    assert [item.fields["points_possible"] for item in package.items] == ["2.5"] * 3 + ["4"] * 3
    assert len({node.get("ident") for node in package.groups + [item.node for item in package.items]}) == 8
    assert "crabs.variance, knn.probability" in export.said


def test_a_number_is_a_bare_range_with_full_credit_and_a_mistake_is_no_condition(ask, export):
    item = ask("negated")
    assert item.fields["question_type"] == "numerical_question"
    assert [box.get("fibtype") for box in item.node.iter("render_fib")] == ["Decimal"]
    assert [[node.tag for node in c] for c in item.node.iter("conditionvar")] == [
        ["other"],
        ["vargte", "varlte"],
    ]
    assert [condition.findtext("setvar") for condition in item.scored] == ["100"]
    assert [item.accepts(typed) for typed in ("-12.35", "-12.34", "-12.36", "12.35")] == [1, 1, 0, 0]
    assert "Mind the sign" in item.solution
    assert "no partial credit for a named mistake: awkward.negated" in export.said


def test_what_lies_between_two_routes_is_wrong(ask):
    item = ask("either")
    assert [item.accepts(typed) for typed in (1, 3, 5)] == [True, False, True]


def test_a_tiny_number_survives_rounding_to_four_places(ask, export):
    item = ask("tiny")
    assert "Multiply your rounded answer by 1000," in item.text
    assert item.accepts(round(1000 * 3.2e-05, 4)) and not item.accepts(0)
    assert "times a power of ten" in export.said


def test_several_numbers_become_multiple_choice_without_partial_credit(ask):
    item = ask("three")
    assert item.fields["question_type"] == "multiple_choice_question"
    assert item.right == [r"\((12.0, 2.0, 0.0)\)"] and len(item.options) == 5


def test_options_stay_html_and_feedback_does_not_undo_the_score(ask):
    item = ask("picked")
    assert item.right == ["case #3 ~ case #4"]
    assert "a &lt;b and c&gt; d &amp; &amp;lt; &amp;" in item.options.values()
    (ident,) = (ident for ident, text in item.options.items() if text == "=5")
    assert item.feedback[f"{ident}_fb"] == "Not } this ~ one #."
    assert item.node.findall(".//respcondition")[-1] in item.scored


def test_tick_boxes_name_every_option_and_the_credit_rule_is_reported(ask, export):
    item = ask("some")
    assert item.fields["question_type"] == "multiple_answers_question"
    assert (len(item.right), len(item.node.findall(".//and/not"))) == (2, 4)
    assert "its own rule: awkward.some" in export.said


def test_an_item_gives_the_results_and_the_wording_before_it_but_not_its_own(export):
    (item,) = export.canvas(CRABS, "crabs.posterior_b").items
    for given in "1.5 and 2.5", "A new crab weighs 2.5 kg", "-3.316 + 2.400 x", "-5.911 + 3.600 x":
        assert given in item.text
    assert "0.600" in item.solution and "0.600" not in item.text.partition("Your question")[2]


def test_the_range_holds_the_printed_values_result_and_little_else(export):
    (item,) = export.canvas(CRABS, "crabs.boundary").items
    assert item.accepts(round((5.911 - 3.316) / (3.6 - 2.4), 3)) and item.accepts(2.162)
    assert not item.accepts(2.165) and not item.accepts(2.159)


def test_figures_and_data_are_files_in_the_manifest(export):
    package = export.canvas(AWKWARD + CRABS, "crabs.boundary")
    html = "".join(item.text + item.solution for item in package.items)
    linked = set(re.findall(r'(?:src|href)="%24IMS-CC-FILEBASE%24/([^"]*)"', html))
    listed = {file.get("href") for file in package.manifest.findall(".//{*}resource[@type='webcontent']/*")}
    assert len(linked) == 3 and linked == listed <= package.members.keys()
    assert "<svg" not in html and '"data:' not in html


def test_settings_are_in_a_folder_named_as_the_quiz(export):
    export.course.write("course.toml", 'timezone = "America/New_York"\n')
    settings = 'instructions = "Let $x < 1$."\nopens = 2027-03-01\ndeadline = 2027-03-14\ntime_limit = 50\n'
    package = export.canvas(f"{settings}late_penalty = 0.1\n{CRABS}")
    path = f"{package.quiz.get('ident')}/assessment_meta.xml"
    assert package.manifest.find(f".//{{*}}file[@href='{path}']") is not None
    meta = {node.tag.partition("}")[2]: node.text for node in ElementTree.fromstring(package.members[path])}
    assert meta["title"].strip() == "Quiz <1> &"
    assert unescape(meta["description"]) == r'<p>Let <span class="unbroken">\(x < 1\).</span></p>'
    assert (meta["unlock_at"], meta["due_at"]) == ("2027-03-01T05:00:00+00:00", "2027-03-15T03:59:59+00:00")
    assert meta["lock_at"] == meta["show_correct_answers_at"] == meta["due_at"]
    assert meta["hide_results"] == "always"
    assert (meta["time_limit"], meta["points_possible"], meta["available"]) == ("50", "12", "false")
    assert "set them in the LMS: late_penalty." in export.said


def test_a_text_that_canvas_would_replace_is_refused(export):
    export.run("canvas", CRABS.replace("1.5, 2.5", "1.5, 2.5, " * 2000), 1, status=1)
    assert "crabs has" in export.said and "Canvas takes 15,000" in export.said
    assert not (export.course / "private/quiz/canvas.zip").exists()
