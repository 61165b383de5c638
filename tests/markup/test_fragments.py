import contextlib
import re
import subprocess
import sys
import time
from html import unescape
from itertools import pairwise
from unicodedata import normalize

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from autograder.markup import (
    MATH,
    MarkupError,
    escape,
    to_html,
    to_html_inline,
    to_typst,
    to_typst_inline,
    typst_string,
)

fuzz = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def shown(html):
    return "".join(unescape(re.sub("<[^>]*>", "", html)).split())


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("costs $5 and $10", []),
        ("from $5-$10, or 5 $ and 6 $ more", []),
        (r"\$x\$ and \\(y\\)", []),
        ("costs $5, so $x$ and $2x$", ["$x$", "$2x$"]),
        ("in $ (n = 5) and $x$", ["$x$"]),
        (r"$ \alpha $, $ x $ and $y = $ 3", [r"$ \alpha $", "$ x $", "$y = $"]),
        (r"$\$5$ \(a\) \[b\] $$c$$", [r"$\$5$", r"\(a\)", r"\[b\]", "$$c$$"]),
        (r"$\text{if $x$ is} y$", [r"$\text{if $x$ is} y$"]),
        (r"\[a \\[2pt] b\]", [r"\[a \\[2pt] b\]"]),
        ("$a\n\nb$", []),
        ("$a$$b$", ["$a$", "$b$"]),
    ],
)
def test_where_maths_is(text, spans):
    assert [match[0] for match in MATH.finditer(text)] == spans


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("*a* **b** `$c$ 1`", "<p><em>a</em> <strong>b</strong> <code>$c$ 1</code></p>"),
        ('"It\'s" 1--2 --- (c)...', "<p>“It’s” 1–2 — (c)…</p>"),
        ("<b>x</b>", "<p>&lt;b&gt;x&lt;/b&gt;</p>"),
        ("## Part 2", "<p><strong>Part 2</strong></p>"),
        ("3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'),
        ("a\\\nb", "<p>a<br>b</p>"),
        ("    indented", "<p>indented</p>"),
        ("```r\nd$x + d$y\n\n 2.5\n```", '<pre class="output"><code>d$x + d$y\n\n 2.5</code></pre>'),
        ("[p 1](https://example.org/2) 3", '<p><a href="https://example.org/2">p 1</a> 3</p>'),
        ("$x$'s", "<p><math><mi>x</mi></math>’s</p>"),
        ("> $$\n> x\n> $$", '<blockquote><p><math display="block"><mi>x</mi></math></p></blockquote>'),
    ],
)
def test_html(markdown, html):
    assert to_html(markdown) == html


def test_inline_has_no_blocks(printed):
    assert to_html_inline("1. *a*") == "1. <em>a</em>"
    assert printed(to_typst_inline("- *a*") + "(b)") == "-a(b)"


def test_table_with_an_empty_corner_and_bars_in_maths(printed):
    table = "| | $P(A|B)$ |\n|:--|--:|\n| a | 0.25 |"
    assert '<td class="left"></td><th class="right"><math>' in to_html(table)
    assert printed(to_typst(table)) == "𝑃(𝐴|𝐵)a0.25"


def test_an_empty_header_is_omitted():
    table = "| | |\n|-|-|\n| a | b |"
    assert "<thead>" not in to_html(table)
    assert to_typst(table).startswith("#booktabs((left,left,),(),")


@pytest.mark.parametrize("convert", [to_html, to_typst])
@pytest.mark.parametrize(
    ("markdown", "reason"),
    [
        ("![plot](a.png)", "beside the document"),
        ("[a](notes.txt)", "https://"),
        ("[](https://example.org)", "text"),
        ("[a](https://example.org/$x$)", "address"),
        ("| a |\n|-|\n| b | c |", "more cells"),
        (">" * 40 + " a", "nested"),
        ("*" * 999 + "a" + "*" * 999, "nested"),
        ("$\beta$", "raw string"),
        ("$x = \frac12$", "raw string"),
        ("$\theta$", "raw string"),
        ("$$x = 1", "not closed"),
        ("a" * 300_000, "longer"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_refusals(convert, markdown, reason):
    with pytest.raises(MarkupError, match=reason):
        convert(markdown)


SYNTAX = (
    "a b 1 23 4.5 1. 2) * ** _ ` ``` ~~~ # - + > | [ ] ( ) < & ; \\ \" ' -- ... // /* @ = : { } &#35; &amp;"
)
PIECES = [
    *SYNTAX.split(),
    *[
        "\n",
        "\n\n",
        " ",
        "  ",
        "\n|-|-|\n",
        "#panic()",
        "](https://example.org/1)",
        "<https://example.org/2>",
    ],
]


def soup(*extra):
    return st.lists(st.sampled_from([*PIECES, *extra]), max_size=14).map("".join)


@fuzz
@given(soup("$", "$$", "$x$", "$$y^2$$", r"\(", r"\)"))
def test_any_markdown_prints_what_the_page_shows_or_is_refused(printed, markdown):
    try:
        html = to_html(markdown)
    except MarkupError:
        with pytest.raises(MarkupError):
            to_typst(markdown)
        return
    text = iter(normalize("NFKD", printed(to_typst(markdown))))
    assert all(char in text for char in normalize("NFKD", shown(html)))  # The PDF adds list markers.


@fuzz
@given(soup().filter(lambda text: not re.search(r"""["']|--|\.\.\.|\\[(\[]""", text)))
def test_cutting_out_numbers_does_not_change_the_parse(markdown):
    oracle = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
    try:
        html = to_html(markdown)
    except MarkupError:
        return
    assert shown(html) == shown(oracle.render(markdown))


@fuzz
@given(soup("$", "$x$", r"\(", r"\[", "![", "==="))
def test_escaped_text_shows_literally(text):
    html = to_html(escape(text))
    assert re.fullmatch("(<p>[^<]*</p>)?", html)
    assert shown(html) == "".join(text.split())


def test_the_font_makes_no_ligatures_of_literal_punctuation(pdf):
    page = pypdfium2.PdfDocument(pdf(to_typst(escape("--"))))[0].get_textpage()
    assert page.get_charbox(0)[2] <= page.get_charbox(page.count_chars() - 1)[0]


def test_typst_string(printed):
    text = '"\\#[$\n\\u{41}'
    assert printed(f"#{typst_string(text)}") == text.replace("\n", "")


@pytest.mark.parametrize("unit", ["$a ", r"\(", r"$\text{", "` ``", "1 ", "<", "[", "$ = "])
def test_unclosed_delimiters_take_little_time(unit):
    start = time.process_time()
    with contextlib.suppress(MarkupError):
        to_html(unit * 4000)
    assert time.process_time() - start < 3


def test_importing_loads_no_parser():
    check = "import sys, autograder.markup; assert not {'markdown_it', 'math_core'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_punctuation_stays_on_the_line_of_its_formula():
    assert re.fullmatch(r'<p>By <span class="unbroken"><math>.*</math>\.</span></p>', to_html("By $n$."))


@pytest.mark.parametrize("cell", ["1234.567", "$-1234.567$"])
def test_a_table_wider_than_the_page_shrinks_so_that_no_cell_overprints(pdf, cell):
    row = f"| {cell} " * 16 + "|\n"
    document = pypdfium2.PdfDocument(pdf(to_typst("| " * 17 + "\n" + "|-" * 16 + "|\n" + row)))
    text = document[0].get_textpage()
    digits = [text.get_charbox(i) for i in range(text.count_chars()) if text.get_text_range(i, 1).isdigit()]
    assert len(digits) == 16 * 7
    assert all(one[2] <= next_one[0] + 0.1 for one, next_one in pairwise(digits))
    assert digits[-1][2] < document[0].get_width() - 28


@pytest.mark.parametrize(
    "cell",
    ["8", "−12345", "−1234567.891", "$−12345$", "$0.1234 + 0.5678$", "WWW, MMM", "A, B, C", "*Welcome home*"],
)
def test_columns_hold_their_cells_on_one_line_and_apart(pdf, cell):
    table = "| 1 | 2 | 3 |\n|--|--|--|\n" + f"| {cell} " * 3 + "|"
    text = pypdfium2.PdfDocument(pdf(to_typst(table)))[0].get_textpage()
    boxes = [text.get_charbox(i) for i in range(text.count_chars()) if text.get_text_range(i, 1).strip()][3:]
    assert max(box[3] for box in boxes) - min(box[1] for box in boxes) < 12
    assert sum(after[0] - before[2] > 9 for before, after in pairwise(boxes)) == 2
