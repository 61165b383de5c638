import pytest

from autograder.authoring import fill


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
