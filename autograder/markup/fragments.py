"""Converts a fragment. Its formulas and numbers are cut out, since most students share the skeleton that is left."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from autograder.markup import formulas
from autograder.markup.errors import Unrenderable
from autograder.markup.markdown import DISPLAY, INLINE, NUMBER, SLOT, render
from autograder.markup.syntax import MATH, REFERENCE, UNPRINTABLE

MAX_LENGTH = 200_000

_LOST_BACKSLASH = re.compile(r"\t(?:heta|imes|ext(?=\{)|ilde|frac)(?![a-z])")
_RAW_STRING = 'In Python, write LaTeX in a raw string: r"\\beta".'
_CODE = r"""
    (?P<fence>```+(?=[^`\n]*\n)|~~~+(?=.*\n)) [\s\S]*? (?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
  | (?<![`\\]) (?P<ticks>`++) (?:[^\n]|\n(?![ \t]*\n))+? (?<!`)(?P=ticks)(?!`)
"""
_MATH_OR_CODE = re.compile(f"{MATH.pattern} | {_CODE}", re.VERBOSE | re.MULTILINE)
_MATH_CODE_OR_REFERENCE = re.compile(f"{_MATH_OR_CODE.pattern} | {REFERENCE.pattern}", _MATH_OR_CODE.flags)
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


class Reference(NamedTuple):
    """A picture or a link whose address is not on the web."""

    is_picture: bool
    label: str
    address: str
    share: float | None
    """Of the page's width."""


Embed = Callable[[Reference], str | None]
"""Writes what a reference stands for in the output's format, or gives None to leave it to Markdown."""


def to_html(markdown: str, embed: Embed | None = None) -> str:
    """Blocks of HTML, with MathML."""
    return _convert(markdown, "html", False, formulas.to_html, embed)


def to_html_inline(markdown: str, embed: Embed | None = None) -> str:
    """A run of HTML with no paragraph around it."""
    return _convert(markdown, "html", True, formulas.to_html, embed)


def to_html_with(
    write: FormulaWriter, markdown: str, embed: Embed | None = None, *, inline: bool = False
) -> str:
    """HTML with its formulas in another form than MathML."""
    return _convert(markdown, "html", inline, write, embed)


def to_typst(markdown: str, embed: Embed | None = None) -> str:
    """Typst markup that is safe between [ and ]. It needs the definitions in templates/markup.typ."""
    return _convert(markdown, "typst", False, formulas.to_typst, embed)


def to_typst_inline(markdown: str, embed: Embed | None = None) -> str:
    """A run of Typst markup, with no lists, tables or paragraphs."""
    return _convert(markdown, "typst", True, formulas.to_typst, embed)


def _convert(markdown: str, output: Output, inline: bool, write: FormulaWriter, embed: Embed | None) -> str:
    maths: list[str] = []

    def cut_formula(match: re.Match[str]) -> str:
        span, found = match[0], match.lastgroup
        if found not in ("display", "inline"):
            if found in ("address", "percent") and embed and (written := embed(_reference(match))):
                maths.append(written)
                return INLINE
            return span
        display = found == "display"
        latex = span[2:-2] if display or span[0] == "\\" else span[1:-1]
        if "\n" in latex and _QUOTE_MARKS.match(text, text.rfind("\n", 0, match.start()) + 1):
            latex = _QUOTE_MARKS.sub("", latex)
        maths.append(write(latex, display))
        return DISPLAY if display else INLINE

    text = markdown.replace("\r\n", "\n")
    try:
        if len(text) > MAX_LENGTH:
            raise Unrenderable(f"it is longer than {MAX_LENGTH:,} characters. Split it up.")
        if found := UNPRINTABLE.search(text):
            raise Unrenderable(f"it holds the unprintable character U+{ord(found[0]):04X}. {_RAW_STRING}")
        if "\t" in text and _LOST_BACKSLASH.search(text):
            raise Unrenderable(f"a tab stands where a command was meant. {_RAW_STRING}")
        maths_and_code = _MATH_OR_CODE if "`" in text or "~~~" in text else MATH
        if "](" in text:
            maths_and_code = _MATH_CODE_OR_REFERENCE
        skeleton, numbers = _without_numbers(maths_and_code.sub(cut_formula, text))
        return _template(skeleton, output, inline).format(*maths, *numbers)
    except Unrenderable as reason:
        raise reason.naming("text", markdown) from None


@lru_cache(maxsize=4096)
def _without_numbers(words: str) -> tuple[str, list[str]]:
    numbers: list[str] = []

    def cut_number(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        numbers.append(match[0])
        return NUMBER

    return _NUMBER.sub(cut_number, words), numbers


def _reference(match: re.Match[str]) -> Reference:
    share = int(match["percent"]) / 100 if match["percent"] else None
    return Reference(
        bool(match["picture"]), " ".join(match["label"].split()), unquote(match["address"]), share
    )


@lru_cache(maxsize=4096)
def _template(skeleton: str, output: Output, inline: bool) -> str:
    """The rendered skeleton as a format string, whose fields are the formulas and then the numbers."""
    rendered = render(skeleton, output, inline).replace("{", "{{").replace("}", "}}")
    slots = SLOT.findall(skeleton)
    if SLOT.findall(rendered) != slots:
        raise Unrenderable("a formula stands where none can be shown, such as in a link's address.")
    formula_count = len(slots) - slots.count(NUMBER)
    formula_fields, number_fields = iter(range(formula_count)), iter(range(formula_count, len(slots)))
    return SLOT.sub(lambda m: f"{{{next(number_fields if m[0] == NUMBER else formula_fields)}}}", rendered)
