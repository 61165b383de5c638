"""Converts a fragment, reusing all that it can.

A fragment that differs from an earlier one only in its numbers fills that one's stencil. A new one has its
formulas and numbers cut out, and the skeleton that is left may still be known.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from math import inf
from typing import Literal

from autograder.markup import formulas, stencils, table_sizes
from autograder.markup.errors import MarkupError, Unrenderable
from autograder.markup.markdown import DISPLAY, INLINE, NUMBER, SLOT, render
from autograder.markup.syntax import MATH, UNPRINTABLE

MAX_LENGTH = 200_000

_LOST_BACKSLASH = re.compile(r"\t(?:heta|imes|ext(?=\{)|ilde|frac)(?![a-z])")
_RAW_STRING = 'In Python, write LaTeX in a raw string: r"\\beta".'
_CODE = r"""
    (?P<fence>```+(?=[^`\n]*\n)|~~~+(?=.*\n)) [\s\S]*? (?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
  | (?<![`\\]) (?P<ticks>`++) (?:[^\n]|\n(?![ \t]*\n))+? (?<!`)(?P=ticks)(?!`)
"""
_MATH_OR_CODE = re.compile(f"{MATH.pattern} | {_CODE}", re.VERBOSE | re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>)+", re.MULTILINE)
# Numbers, and the lone capitals that name variables. The first group is where Markdown reads those: list
# markers, entities, links, fences and inches.
_NUMBER = re.compile(
    r"""(?: ^ | (?=[&<\]`~−0-9A-Z]) ) (?:
        ( ^(?:[-+*> \t]*+[0-9]++[.)](?!\S))+ | &\#?\w+; | <[^\s<>]+> | \]\([\s\S]* | (?:```|~~~).* | [0-9]+" )
        | (?:(?<=[ ])−)? [0-9]+(?:\.[0-9]+)? | (?<=[ ]) [A-Z](?:,[ ][A-Z])* (?=[ ]) )""",
    re.VERBOSE | re.MULTILINE,
)

Output = Literal["html", "typst"]
FormulaWriter = Callable[[str, bool], str]
"""Takes LaTeX, and whether it is displayed."""


def to_html(markdown: str) -> str:
    """Blocks of HTML, with MathML."""
    return _convert(markdown, "html", False)


def to_html_inline(markdown: str) -> str:
    """A run of HTML with no paragraph around it."""
    return _convert(markdown, "html", True)


def to_html_with(write: FormulaWriter, markdown: str, *, inline: bool = False) -> str:
    """HTML with its formulas in another form than MathML."""
    return _convert(markdown, "html", inline, write)


def to_typst(markdown: str) -> str:
    """Typst markup that is safe between [ and ]. It needs the definitions in templates/markup.typ."""
    return _convert(markdown, "typst", False)


def to_typst_inline(markdown: str) -> str:
    """A run of Typst markup, with no lists, tables or paragraphs."""
    return _convert(markdown, "typst", True)


def _convert(markdown: str, output: Output, inline: bool, writer: FormulaWriter | None = None) -> str:
    write = writer or (formulas.to_html if output == "html" else formulas.to_typst)
    if len(markdown) <= MAX_LENGTH and len(pieces := stencils.NUMBER.split(markdown)) > 1:
        numbers = pieces[1::2]
        is_sized = output == "typst" and any(sign in markdown for sign in ("$$", "\\[", "|"))
        long = stencils.long_ones(numbers) if is_sized else ()
        if stencil := _stencil(tuple(pieces[::2]), long, output, inline, write):
            return stencil(numbers)
    return _convert_anew(markdown, output, inline, write)


@lru_cache(maxsize=4096)
def _stencil(
    between: tuple[str, ...], long: tuple[int, ...], output: Output, inline: bool, write: FormulaWriter
) -> stencils.Stencil | None:
    """None where the numbers' values matter, or the text has a fault, whose message must quote them."""
    expected = Counter(range(len(between) - 1))

    def write_if_general(latex: str, display: bool) -> str:
        own = write in (formulas.to_html, formulas.to_typst)
        if own and not formulas.takes_any_numbers(latex, display):
            raise Unrenderable("its numbers matter.")
        expected.subtract(stencils.stand_ins_in(latex))
        expected.update(stencils.stand_ins_in(written := write(latex, display)))
        return written

    if (markdown := stencils.with_stand_ins(between, long)) is None:
        return None
    try:
        converted = _convert_anew(markdown, output, inline, write_if_general)
    except MarkupError:
        return None
    # No stand-in may be lost, and nothing else may have come to look like one.
    return (
        stencils.stencil(converted)
        if stencils.stand_ins_in(converted) == sorted(expected.elements())
        else None
    )


def _convert_anew(markdown: str, output: Output, inline: bool, write: FormulaWriter) -> str:
    maths: list[str] = []
    latexes: list[str] = []
    numbers: list[str] = []

    def cut_formula(match: re.Match[str]) -> str:
        if match.lastgroup not in ("display", "inline"):
            return match[0]
        span, display = match[0], match.lastgroup == "display"
        latex = span[2:-2] if display or span[0] == "\\" else span[1:-1]
        if "\n" in latex and _QUOTE_MARKS.match(text, text.rfind("\n", 0, match.start()) + 1):
            latex = _QUOTE_MARKS.sub("", latex)
        maths.append(write(latex, display))
        latexes.append(latex)
        return DISPLAY if display else INLINE

    def cut_number(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        numbers.append(match[0])
        return NUMBER

    text = markdown.replace("\r\n", "\n")
    try:
        if len(text) > MAX_LENGTH:
            raise Unrenderable(f"it is longer than {MAX_LENGTH:,} characters. Split it up.")
        if found := UNPRINTABLE.search(text):
            raise Unrenderable(f"it holds the unprintable character U+{ord(found[0]):04X}. {_RAW_STRING}")
        if "\t" in text and _LOST_BACKSLASH.search(text):
            raise Unrenderable(f"a tab stands where a command was meant. {_RAW_STRING}")
        maths_and_code = _MATH_OR_CODE if "`" in text or "~~~" in text else MATH
        skeleton = _NUMBER.sub(cut_number, maths_and_code.sub(cut_formula, text))
        widths = _slot_widths(skeleton, latexes, numbers) if output == "typst" and "|" in skeleton else ()
        return _template(skeleton, output, inline, widths).format(*maths, *numbers)
    except Unrenderable as reason:
        raise reason.naming("text", markdown) from None


def _slot_widths(skeleton: str, latexes: list[str], numbers: list[str]) -> tuple[float, ...]:
    """All short numbers count alike, since they may be stand-ins, and no long one is guessed at."""

    def width(slot: str) -> float:
        source = numbers.pop() if slot == NUMBER else latexes.pop()
        if slot == DISPLAY or stencils.long_ones(found := re.findall("[−0-9.]+", source)):
            return inf
        if slot == INLINE:
            return formulas.width(source) + sum(1 for number in found if "." in number)
        return table_sizes.NUMBER_WIDTH if found else table_sizes.text_width(source)

    latexes, numbers = latexes[::-1], numbers[::-1]
    return tuple(map(width, SLOT.findall(skeleton)))


@lru_cache(maxsize=4096)
def _template(skeleton: str, output: Output, inline: bool, slot_widths: tuple[float, ...]) -> str:
    """The rendered skeleton as a format string, whose fields are the formulas and then the numbers."""
    rendered = render(skeleton, output, inline, slot_widths).replace("{", "{{").replace("}", "}}")
    slots = SLOT.findall(skeleton)
    if SLOT.findall(rendered) != slots:
        raise Unrenderable("a formula stands where none can be shown, such as in a link's address.")
    formula_count = len(slots) - slots.count(NUMBER)
    formula_fields, number_fields = iter(range(formula_count)), iter(range(formula_count, len(slots)))
    return SLOT.sub(lambda m: f"{{{next(number_fields if m[0] == NUMBER else formula_fields)}}}", rendered)
