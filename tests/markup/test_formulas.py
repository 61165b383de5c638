import re
import unicodedata
from collections import Counter
from html import unescape
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.markup import MarkupError, formulas, to_html, to_typst
from autograder.markup.errors import Unrenderable

FORMULAS = (Path(__file__).parent / "data/formulas.txt").read_text(encoding="utf-8").splitlines()


def shown(html):
    return unescape(re.sub("<[^>]*>", "", html)).replace("\xa0", " ")


def letters(text):
    return Counter(re.findall("[0-9A-Za-zα-ωΑ-Ω]", unicodedata.normalize("NFKD", text).replace("ı", "i")))


@pytest.mark.parametrize("latex", FORMULAS)
def test_the_pdf_prints_the_letters_and_digits_of_the_page(latex, printed):
    both = rf"\({latex}\) $${latex}$$"
    visible = re.sub("<mphantom>.*?</mphantom>", "", to_html(both))
    assert letters(printed(to_typst(both))) == letters(shown(visible))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\text{5\% of R\&D}", "5% of R&D"),
        (r"X \perp\!\!\!\perp Y", "X⫫Y"),
        (r"X \not\perp\!\!\!\perp_d Y", "X⫫\u0338dY"),
        (r"X \not\!\perp\!\!\!\perp Y", "X⫫\u0338Y"),
        (r"\mbox{if $x \le 2$ holds}", "if x≤2 holds"),
        (r"\boldsymbol{1} \bm 0", "𝟏𝟎"),
        (r"\begin{align} a \\[4pt] b \end{align}", "ab"),
        (r"y \tag{3}", "y(3)"),
        (r"1, \dots, n + \dots + m", "1,…,n+⋯+m"),
    ],
)
def test_spellings(latex, text):
    assert shown(to_html(f"$${latex}$$")) == text


def test_a_line_break_is_kept():
    assert to_html(r"$$a \\ b$$").count("<mtr>") == 2


def test_a_sign_in_a_matrix_is_unary_and_in_an_alignment_binary():
    assert '<mo lspace="0" rspace="0">−' in to_html(r"$\begin{matrix} 4 & -1 \end{matrix}$")
    assert 'class("binary"' in to_typst(r"$$\begin{aligned} a \\ & -1 \end{aligned}$$")


@pytest.mark.parametrize("convert", [to_html, to_typst])
@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\Var(X)", "Unknown command"),
        (r"\frac{1}{2", "closing"),
        ("95% CI", "per cent"),
        (r"\frac{a \\ b}{c}", "inside braces"),
        (r"\text{a \\ b}", "inside text"),
        (r"\sideset{}{'}\sum", "cannot show"),
        (r"\begin{array}{c:c} a & b \end{array}", "solid"),
        (r"\hspace{900em}", "50em"),
        ("{" * 99 + "x" + "}" * 99, "nested"),
        (r"\sqrt" * 3000 + " x", "nested"),
        ("x" * 30_000, "longer"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_formula_and_the_reason(convert, latex, reason):
    with pytest.raises(MarkupError, match=reason) as refusal:
        convert(f"$${latex}$$")
    assert latex[:20] in str(refusal.value)


@pytest.mark.parametrize(
    "latex",
    [
        " + ".join(["1.25 x"] * 40),
        r"\frac{1}{" + "1.25 + " * 40 + "1}",
        "a &= " + "1.25 + " * 40 + r"1 \\ &= 2",
    ],
    ids=["sum", "fraction", "aligned"],
)
def test_a_long_display_stays_within_the_margins(latex, pdf):
    page = pypdfium2.PdfDocument(pdf(to_typst(f"$${latex}$$"), width="400pt"))[0]
    text = page.get_textpage()
    boxes = [text.get_charbox(i) for i in range(text.count_chars()) if text.get_text_range(i, 1).strip()]
    assert len(boxes) > 160
    assert all(left > 27 and right < 373 for left, _, right, _ in boxes)


PIECES = r"""
x y 1 23 4.5 {6} {-7.25} 7301 . , ; + - = < | ( ) [ ] { } {} ^ _ ' & \\ ~ " # / ! * : \, \! \{ \} \| \%
\# \frac \sqrt \hat \bar \vec \text \mathbf \mathrm \texttt \textbf \operatorname \sum \int \lim \left(
\right) \left. \right| \middle| \big \not \binom \over \choose \boxed \cancel \phantom \vphantom
\overline \underbrace \overset \xrightarrow \limits \displaystyle \scriptstyle \color{red} \mathop
\mathrel \quad \hspace{1em} \dots \hline \substack \begin{matrix} \end{matrix} \begin{aligned}
\end{aligned} \begin{array}{c|c} \end{array} \begin{cases} \end{cases}
"""
atoms = st.sampled_from([*PIECES.split(), " "])
WRAPPERS = [
    "{%s}",
    r"\left(%s\right.",
    r"\begin{cases}%s\end{cases}",
    r"\begin{array}{|c|c}%s\end{array}",
    "%s",
    "%s",
]
soup = st.recursive(
    atoms,
    lambda inner: st.builds(
        lambda wrapper, parts: wrapper % " ".join(parts),
        st.sampled_from(WRAPPERS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=8,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(soup, st.booleans())
def test_any_formula_compiles_or_is_refused(pdf, latex, display):
    try:
        markup = formulas.to_typst(latex, display)
    except MarkupError:
        with pytest.raises(MarkupError):
            formulas.to_html(latex, display)
    else:
        assert pdf(markup).startswith(b"%PDF")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(soup | st.sampled_from(FORMULAS))
def test_filling_in_numbers_equals_converting_afresh(latex):
    try:
        html, typst = formulas._convert(latex, False)
    except Unrenderable:
        with pytest.raises(MarkupError):
            formulas.to_html(latex, False)
    else:
        assert formulas.to_html(latex, False) == html
        assert formulas.to_typst(latex, False).startswith(typst)


def test_new_numbers_need_no_new_conversion(monkeypatch):
    to_html(r"$\frac{{1.5}}{{2}} = {-0.75} \cdot 10^2$")
    monkeypatch.delattr(formulas, "_convert")
    assert shown(to_html(r"$\frac{{31.25}}{{7}} = {-4} \cdot 10^2$")) == "31.257=−4⋅102"
    assert shown(to_html(r"$\frac{{0.568021}}{{7}} = {-4} \cdot 10^2$")) == "0.5680217=−4⋅102"


def test_long_numbers_count_in_a_displays_width():
    assert "fitted(" not in formulas.to_typst(" + ".join(["0.51"] * 5), True)
    assert "fitted(" in formulas.to_typst(" + ".join(["0.568021"] * 5), True)
