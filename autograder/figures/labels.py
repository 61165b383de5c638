"""The markup of labels: x_1, x^2, x_{new}, and $…$ for italic variables."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from autograder.errors import AutograderError

FONT_SIZE = 9.0
SCRIPT_SCALE = 0.75

_SHIFTS = {"_": 0.2, "^": -0.38}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {
    **{name: chr(ord("α") + i) for i, name in enumerate(_GREEK.split())},
    **{name.title(): chr(ord("α") + i).upper() for i, name in enumerate(_GREEK.split())},
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "times": "×",
    "pm": "±",
    "mid": "|",
    "cdot": "·",
    "infty": "∞",
    "log": "log",
    "exp": "exp",
    ",": " ",
    "%": "%",
}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}

# Dollar signs are money in "$5 to $10" and in "cost ($) and gain ($)".
_MATHS = re.compile(r"(?<!\\)\$(?![\s)])([^$]+)(?<![\s\\])\$(?!\d)")
# A script is a group, a number or a lone character, so that body_mass stays as it is.
_SCRIPT = re.compile(r"(?<!\\)([_^])(\{[^{}]*\}|[-−]?\d+|[*+]|[^\W\d_](?![^\W\d_]))")
_MATHS_SCRIPT = re.compile(r"([_^])(\{[^{}]*\}|[-−]?\d+|\S)")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_ACCENTED = re.compile(r"\\(hat|bar|tilde) *(?:\{(\\?\w+)\}|(\\[A-Za-z]+|\w))")
_WORD = re.compile(r"((?:[A-Za-zα-ω][\u0300-\u036f]?)+)")
_OPERATOR = re.compile("(?!−)[\u2190-\u22ff]")
_MATHS_ITALIC = {
    **{
        ord(first) + i: ord(italic) + i
        for first, italic, count in (("A", "𝐴", 26), ("a", "𝑎", 26), ("α", "𝛼", 25))
        for i in range(count)
    },
    ord("h"): ord("ℎ"),
}
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Advances of Computer Modern in ems; the serif faces that browsers fall back on are narrower.
# Those of digits, the point and the minus sign are exact, and the others are rounded.
_ADVANCES = {
    character: advance
    for characters, advance in {
        " ()[]fjrstI-": 0.36,
        "il.,:;!|'·": 0.278,
        "cez?": 0.45,
        "0123456789agoJ/$*_": 0.5,
        "ABCDGHKNOQRUVXYw": 0.75,
        "EFLPTZ": 0.68,
        "+−=<>≤≥≠×±&": 0.778,
        "m%": 0.83,
        "MW∞→…": 1.0,
    }.items()
    for character in characters
}


class Run(NamedTuple):
    """Text in one style. Its baseline lies `shift` ems below the label's."""

    text: str
    italic: bool
    shift: float


class Label(NamedTuple):
    runs: tuple[Run, ...]
    ems: float


def clean(text: str) -> str:
    """One line without the characters that XML forbids."""
    return " ".join((text if text.isprintable() else _NOT_XML.sub("", text)).split())


@lru_cache(maxsize=1024)
def number(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "−")


@lru_cache(maxsize=4096)
def width(text: str, size: float = FONT_SIZE) -> float:
    """An estimate, in points, of the widest line."""
    return max(parse(line).ems for line in text.split("\n")) * size


@lru_cache(maxsize=4096)
def parse(text: str) -> Label:
    runs: list[Run] = []
    for i, part in enumerate(_MATHS.split(clean(text))):
        for run in _maths_runs(part) if i % 2 else _text_runs(part):
            if runs and runs[-1][1:] == run[1:]:
                runs[-1] = run._replace(text=runs[-1].text + run.text)
            elif run.text:
                runs.append(run)
    ems = sum(sum(map(advance, run.text)) * (SCRIPT_SCALE if run.shift else 1) for run in runs)
    if _OPERATOR.search("".join(run.text for run in runs)):
        # Typst sets such a line in its maths font, which has italic letters but no italic style.
        runs = [Run(t.translate(_MATHS_ITALIC) if italic else t, False, shift) for t, italic, shift in runs]
    return Label(tuple(runs), ems)


def advance(character: str) -> float:
    """A character's width in ems."""
    if unicodedata.combining(character):
        return 0
    return _ADVANCES.get(character, 1 if unicodedata.east_asian_width(character) in "WF" else 0.56)


def _scripts(text: str, script: re.Pattern[str]) -> Iterator[tuple[str, float]]:
    first, *rest = script.split(text)
    yield first, 0
    for sign, inner, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield re.sub(r"-(?=\d)", "−", inner.strip("{}")), _SHIFTS[sign]
        yield after, 0


def _text_runs(text: str) -> Iterator[Run]:
    for piece, shift in _scripts(text, _SCRIPT):
        yield Run(re.sub(r"\\([$_^])", r"\1", piece), False, shift)


def _maths_runs(formula: str) -> Iterator[Run]:
    def symbol(command: re.Match[str]) -> str:
        if command[1] not in _SYMBOLS:
            raise AutograderError(
                f"A figure's label cannot show {command[0]} in ${formula}$. Type the Unicode character."
            )
        return _SYMBOLS[command[1]]

    accented = _ACCENTED.sub(lambda match: (match[2] or match[3]) + _ACCENTS[match[1]], formula)
    for piece, shift in _scripts(_COMMAND.sub(symbol, accented).replace("-", "−"), _MATHS_SCRIPT):
        for i, word in enumerate(_WORD.split(piece)):
            # Three letters or more are a name such as log or RSS, not a product.
            yield Run(word, i % 2 == 1 and sum(map(str.isalpha, word)) < 3, shift)
