import pytest

from autograder import Number, Problem
from autograder.authoring import Variant, fill, names_in
from autograder.authoring.values import latex


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("$1 + << v >>$", -3, "$1 - {3}$"),
        ("$1 - << v >>$", -3, "$1 - {(-3)}$"),
        (r"$2 \cdot << v >>$", -3, r"$2 \cdot {(-3)}$"),
        ("$<< v >>^2$", -2, "${(-2)}^2$"),
        ("$1 + << v >>^2$", -2, "$1 + {(-2)}^2$"),
        ("$<< v >><< v >>$", -2, "${-2}{(-2)}$"),
        ("$x = << v >>$", -2, "$x = {-2}$"),
        (r"$x \le << v >>$", -2, r"$x \le {-2}$"),
        ("$e^{<< v >>}$", -2, "$e^{{-2}}$"),
        (r"$\frac<< v >><< v >>$", -2, r"$\frac{-2}{-2}$"),
        ("$x^<< v >>$", 12, "$x^{12}$"),
        ("$<< v | frac >>^2$", 5 / 6, r"${\left(\frac{5}{6}\right)}^2$"),
        ("$0.1 / << v >>$", 5e-5, r"$0.1 / {\left(5 \times 10^{-5}\right)}$"),
        (r"$1 \div \, << v >>$", 5e-5, r"$1 \div \, {\left(5 \times 10^{-5}\right)}$"),
        ("$1 / << v >>$", -5e-5, r"$1 / {\left(-5 \times 10^{-5}\right)}$"),
        ("$<< v >> / 2$", 5e-5, r"${\left(5 \times 10^{-5}\right)} / 2$"),
        (r"$\log << v >>$", 5e-5, r"$\log {\left(5 \times 10^{-5}\right)}$"),
        ("1/<< v >>", 5e-5, r"1/$\left(5 \times 10^{-5}\right)$"),
        ("$1 - << v >>$", 5e-5, r"$1 - {5 \times 10^{-5}}$"),
        ("$1 + << v >>$", -5e-5, r"$1 - {5 \times 10^{-5}}$"),
        (r"$\frac{1}{<< v >>}$", 5e-5, r"$\frac{1}{{5 \times 10^{-5}}}$"),
        ("$1 / << v | frac >>$", 5 / 6, r"$1 / {\frac{5}{6}}$"),
        ("$1 / << v >>$", latex("x^{2}"), "$1 / {x^{2}}$"),
        ("$1 / << v >>$", latex("2 x"), r"$1 / {\left(2 x\right)}$"),
        ("$1 - << v >>$", latex("x + 1"), r"$1 - {\left(x + 1\right)}$"),
        (r"$<< v >> \cdot 2$", latex("x - 1"), r"${\left(x - 1\right)} \cdot 2$"),
        ("$y = << v >> + 2$", latex("x - 1"), "$y = {x - 1} + 2$"),
        ("$2 << v >>$", latex("e^{x - 1}"), "$2 {e^{x - 1}}$"),
        ("<< v >> kg", -2.5, "−2.5 kg"),
        ("<< v >>", 0.1 + 0.2, "0.3"),
        ("<< v >>", 0.1 + 0.2 - 0.3, "0"),
        ("<< v >>", 3.7241234567e-20, r"$3.72412 \times 10^{-20}$"),
        ("<< v >>", 2 / 3, "0.666667"),
        ("<< v >>", 12345.678, "12345.678"),
        ("<< v >>", 3.0, "3"),
        ("<< v | fixed(2) >>", -0.001, "0.00"),
        ("<< v | fixed(2) >>", 1.115, "1.12"),
        ("<< v | percent >>%", 0.07, "7%"),
        ("<< v | listed >>", [1.5, 2, -3], "1.5, 2 and −3"),
        ("$<< v | join(' + ') >>$", [0.1 + 0.2, -3], "${0.3} - {3}$"),
    ],
)
def test_values_are_written_as_an_author_would(text, value, expected):
    assert fill(text, {"v": value}) == expected


def test_latex_braces_and_percent_signs_are_left_alone():
    assert fill(r"$\frac{{a}}{\%}$ {% x %} {# y #}", {}) == r"$\frac{{a}}{\%}$ {% x %} {# y #}"


@pytest.fixture
def scope():
    problem = Problem("spread", title="Spread", text="")

    @problem.step(Number(decimals=0), ask="")
    def range(data):
        return max(data) - min(data)

    @problem.derive
    def faulty(data):
        return undefined_helper(data)  # noqa: F821

    return Variant(problem, {"data": [1, 8], "table": 4, "zip": 5, "dict": 6}).scope


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes.<# a note #>", "Yes."),
        ("<# a note\non two lines #>", ""),
        ("<< range >>, << table >>, << zip >>, << dict >>", "7, 4, 5, 6"),
        ("<% for i in range(2) %><< i + range >> <% endfor %>", "7 8"),
        ("<< table([[table]]) >>", "|  |\n| --: |\n| 4 |"),
        ("<% macro table(x) %>(<< x >>)<% endmacro %><< table(1) >>", "(1)"),
        ("<< absent | default(3) >> << zip | default(3) >>", "3 5"),
        ("<% if zip > 9 %><< absent >><% else %>no<% endif %>", "no"),
        ("<< absent if absent is defined else 'none' >>", "none"),
        ("<% if zip %><% set half = zip / 2 %><% endif %><< half >>", "2.5"),
    ],
)
def test_texts_follow_jinja_whatever_the_values_are_called(scope, text, expected):
    assert fill(text, scope) == expected


@pytest.mark.parametrize(
    "use",
    ["dta", "dta + 1", "dta | fixed(2)", "dta | frac", "dta | round", "dta | listed", "range(dta)", "dta.x"],
)
def test_using_an_unknown_name_suggests_a_known_one(scope, use):
    with pytest.raises(NameError, match=r"'dta' is not given.*data"):
        fill(f"<< {use} >>", scope)


def test_a_default_does_not_hide_a_fault_in_the_value(scope):
    with pytest.raises(NameError, match="undefined_helper"):
        fill("<< faulty | default(3) >>", scope)


def test_a_step_named_for_a_function_counts_as_used_only_where_it_is_not_called():
    assert names_in("<< range >>") == ("range",)
    assert names_in("<% for i in range(n) %><< i >><% endfor %>") == ("n",)
