import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.figures import Plot, labels


def styled(text):
    def show(run):
        inner = f"*{run.text}*" if run.italic else run.text
        return f"[{inner}]" if run.shift > 0 else f"<{inner}>" if run.shift else inner

    return "".join(map(show, labels.parse(text).runs))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x_1", "x[1]"),
        ("δ_A(x)", "δ[A](x)"),
        ("10^-12 cm^2", "10<−12> cm<2>"),
        ("$x_{new}$", "*x*[new]"),
        (r"$\hat\beta_1 - \log \omega$", "*β̂*[1] − log *ω*"),
        (r"$\Sigma \sigma$", "Σ *σ*"),
        (r"$x_1 \le h$", "𝑥[1] ≤ ℎ"),
        ("body_mass", "body_mass"),
        (r"plan\_B", "plan_B"),
        ("$5 to $10", "$5 to $10"),
        ("cost ($) and gain ($)", "cost ($) and gain ($)"),
    ],
)
def test_markup(text, expected):
    assert styled(text) == expected


def test_unknown_command_is_named():
    with pytest.raises(AutograderError, match=r"\\frac"):
        labels.parse(r"$\frac{1}{2}$")


def test_text_stays_text(look):
    text = '<b> & "{{ 1 }}"'
    picture = look(Plot(text, x_label=text))
    assert text in picture.words
    assert picture.root.get("aria-label") == text


@given(st.text("$_^{}\\ax1<&\n\x00\ud800 -≤") | st.text())
def test_any_label_gives_well_formed_svg_or_a_clear_error(look, text):
    try:
        picture = look(Plot("A" + text).text(0, 0, text))
    except AutograderError as error:
        assert "cannot show" in str(error)
    else:
        assert {element.tag.split("}")[1] for element in picture.root.iter()} <= {
            "svg",
            "path",
            "text",
            "tspan",
        }
