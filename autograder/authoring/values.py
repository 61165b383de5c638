"""How a value is written into a problem's text: as a careful author would have typed it."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from inspect import isroutine
from math import remainder
from typing import Any

from autograder.authoring.forms import as_rows, is_pandas
from autograder.markup import MATH

# A value travels through the template as LaTeX between these marks. Its final form depends on its
# surroundings, which are known only afterwards.
_OPEN, _CLOSE = "\x02", "\x03"
_VALUE = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
_PLAIN_VALUE = re.compile(f"{_OPEN}(-?)([0-9.]+){_CLOSE}")
_ANY_DIGITS = "\ufdd3"  # Markdown refuses this character, so no text holds it.
_PLAIN = re.compile(rf"-?[\d.{_ANY_DIGITS}]+")
_ENDS_IN_OPERAND = re.compile(r"(?:[-\d*)}]|\\cdot|\\times|\\div|\\pm|\\mp|/|(?<![\\a-zA-Z])[a-zA-Z]+)$")
_ENDS_IN_ARGUMENT = re.compile(r"\\(?:[dt]?frac|binom)(?:\{[^{}]*\})$|\\(?:text|mathrm)\{[^{}]*\}$")
_SPACE = r"(?:\s|\\[,;:! ]|~)*"
_ENDS_IN_DIVISION = re.compile(rf"(?:/|\\div|\\log|\\ln|\\exp|\\sin|\\cos|\\tan){_SPACE}$")
_STARTS_WITH_DIVISION = re.compile(rf"{_SPACE}(?:/|\\div)")
_STARTS_WITH_FACTOR = re.compile(rf"{_SPACE}(?:[\w(*]|\\(?:cdot|times|left|[dt]?frac|sqrt)(?![a-z]))")
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\\left\|[^|]*\\right\|")
_SUM = re.compile(r".[-+]")
_ONE_FACTOR = re.compile(rf"-?(?:[\d.{_ANY_DIGITS}]+|\\[a-zA-Z]+|[a-zA-Z])?(?:[_^]\w?|\\right|\s)*")
_BAR = re.compile(rf"{MATH.pattern} | {_OPEN}[^{_CLOSE}]* | (?<!\\)\|", re.VERBOSE)

DIGITS = 6
# What 0.1 + 0.2 - 0.3 leaves behind is tiny and has few binary digits. A far tail probability has them all.
_NOISE = 1e-13
_WIDE = Context(prec=400)


def latex(source: str) -> str:
    """A piece of LaTeX that fits in wherever it is put, inside or outside maths."""
    return _OPEN + source + _CLOSE


def fixed(number: float, decimals: int) -> str:
    """The number with so many decimals. Ties go away from zero, as by hand."""
    rounded = Decimal(f"{number:.14g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, _WIDE)
    return latex(f"{rounded if rounded else abs(rounded):f}")


def as_fraction(number: float, largest: int = 100) -> str | None:
    """LaTeX for a number that is a simple fraction and no whole number."""
    size = abs(number)
    # Only the denominators of its continued fraction can come so close.
    earlier, denominator, rest = 0, 1, size % 1
    while denominator <= largest:
        if abs(remainder(size * denominator, 1)) <= 1e-12 * size * denominator:
            fraction = rf"\frac{{{round(size * denominator)}}}{{{denominator}}}"
            return None if denominator == 1 else "-" * bool(number < 0) + fraction
        if not rest > 1 / (largest + 1):
            break
        whole, rest = divmod(1 / rest, 1)
        earlier, denominator = denominator, int(whole) * denominator + earlier
    return None


def frac(number: float) -> str:
    """The number as a simple fraction if it is one."""
    return latex(as_fraction(number) or _digits(number))


def percent(share: float, decimals: int | None = None) -> str:
    """A proportion as the number in front of a percent sign."""
    return written(100 * share) if decimals is None else fixed(100 * share, decimals)


def join(values: Iterable[Any], separator: str = ", ") -> str:
    return separator.join(map(written, values))


def listed(values: Iterable[Any], conjunction: str = "and") -> str:
    """'1, 2 and 3'."""
    *most, last = [written(value) for value in values] or ["none"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def matrix(rows: Iterable[Iterable[Any]]) -> str:
    body = r" \\ ".join(" & ".join(_VALUE.sub(r"{\1}", written(cell)) for cell in row) for row in rows)
    return latex(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")


def column(values: Iterable[Any]) -> str:
    return matrix([value] for value in values)


def table(rows: Iterable[Sequence[Any]], header: Sequence[Any] | None = None) -> str:
    """A Markdown table. Columns of words are set flush left, the others flush right."""
    if is_pandas(rows):
        names, rows = as_rows(rows)
        header = header or names
    body = [list(map(_cell, row)) for row in rows]
    rule = ["--:" if _OPEN in "".join(cells) else ":--" for cells in zip(*body, strict=True)]
    top = [_cell(cell) for cell in header] if header else [""] * len(rule)
    return "\n" + "".join(f"\n| {' | '.join(line)} |" for line in [top, rule, *body]) + "\n\n"


def _cell(value: Any) -> str:
    """A bar or a line break in the data must not end the cell."""
    text = "" if value is None else written(value)
    if "|" in text or "\n" in text:
        return _BAR.sub(lambda found: r"\|" if found[0] == "|" else found[0], text).replace("\n", " ")
    return text


def written(value: Any) -> str:
    """Any value that a template prints. Strings are the author's own Markdown."""
    if type(value) is float or type(value) is int:
        return latex(_digits(value))
    if isinstance(value, str):
        return value
    if is_pandas(value) and value.ndim == 2:
        return table(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return latex(_digits(value))
    if isinstance(value, Fraction):
        return frac(float(value))
    if isinstance(value, list | tuple):
        return matrix(value) if value and isinstance(value[0], list | tuple) else join(value)
    if isinstance(value, set | frozenset):
        return join(sorted(value))
    if hasattr(value, "latex"):
        return latex(value.latex())
    if isroutine(value):
        raise ValueError(f"{value.__name__} is a function. Call it: {value.__name__}().")
    return str(value)


def settle(text: str) -> str:
    """Give each value its final form, now that it is known what stands around it."""
    if _OPEN not in text:
        return text
    pieces = _PLAIN_VALUE.split(text)
    digits = pieces[2::3]
    del pieces[2::3]
    settled = _settled(*pieces).copy()
    settled[1::2] = digits
    return "".join(settled)


@lru_cache(maxsize=4096)
def _settled(first: str, *rest: str) -> list[str]:
    """The final text, with every other piece to be replaced by digits. `rest` alternates signs and texts."""
    values = (
        f"{_OPEN}{sign}{_ANY_DIGITS}{_CLOSE}{after}"
        for sign, after in zip(rest[::2], rest[1::2], strict=True)
    )
    text, pieces, start = first + "".join(values), [], 0
    for span in MATH.finditer(text):
        pieces += [_VALUE.sub(_in_words, text[start : span.start()]), _in_maths(span.group())]
        start = span.end()
    return re.split(f"({_ANY_DIGITS})", "".join(pieces) + _VALUE.sub(_in_words, text[start:]))


@lru_cache(maxsize=4096, typed=True)
def _digits(number: float) -> str:
    """Data as short as it was typed stays whole; a computed value gets six significant digits."""
    if isinstance(number, int):
        return str(number)
    if abs(number) < _NOISE and (number * 2**62).is_integer():
        return "0"
    text = f"{number + 0.0:.13g}"
    if len(text.partition("e")[0].lstrip("-0.")) > DIGITS + 4:
        text = f"{number:.{DIGITS}g}" if abs(number) < 10**DIGITS else f"{number:.0f}"
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else text


def _in_words(value: re.Match[str]) -> str:
    source = value[1]
    if _PLAIN.fullmatch(source):
        return source.replace("-", "−")
    before, after = value.string[: value.start()].rstrip(), value.string[value.end() :].lstrip()
    divided = (before.endswith("/") or after.startswith("/")) and _would_split(source, "/", "")
    return rf"$\left({source}\right)$" if divided else f"${source}$"


def _in_maths(formula: str) -> str:
    if _OPEN not in formula:
        return formula
    text, *rest = _VALUE.split(formula)
    for source, after in zip(rest[::2], rest[1::2], strict=True):
        raised = after.lstrip().startswith(("^", "!"))
        compound = not _PLAIN.fullmatch(source) and not source.startswith(r"\begin")
        bracket = compound and (raised or _would_split(source, text[-40:], after))
        if source.startswith("-") and not bracket:
            before = text.rstrip()
            if before.endswith("+") and not raised:
                text, source = before[:-1] + "- ", source[1:]
            else:
                bracket = raised or _follows_operand(before[-40:])
        if not bracket:
            text += f"{{{source}}}{after}"
        elif _PLAIN.fullmatch(source):
            text += f"{{({source})}}{after}"
        else:
            text += rf"{{\left({source}\right)}}{after}"
    return text


def _would_split(source: str, before: str, after: str) -> bool:
    """Whether an operator beside the value would take only a part of it, as / does in 1/5 × 10⁻⁵."""
    while _GROUP.search(source):
        source = _GROUP.sub("", source)
    if _ONE_FACTOR.fullmatch(source):
        return False
    if _ENDS_IN_DIVISION.search(before) or _STARTS_WITH_DIVISION.match(after):
        return True
    return bool(_SUM.search(source) and (_follows_operand(before) or _STARTS_WITH_FACTOR.match(after)))


def _follows_operand(before: str) -> bool:
    """Whether a bare minus sign here would read as a subtraction, or as a second operator."""
    before = before.removesuffix(r"\,").rstrip()
    return bool(_ENDS_IN_OPERAND.search(before)) and not _ENDS_IN_ARGUMENT.search(before)
