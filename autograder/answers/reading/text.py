"""The one normalization that every kind reads through, and the limits on a text."""

import re
import unicodedata
from functools import lru_cache

from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.latex import without_latex
from autograder.answers.reading.patterns import regex

MAX_LENGTH = 2000
MAX_WORD = 100
MAX_DEPTH = 20
MAX_OPERATORS = 200

OPENING, CLOSING = "([{", ")]}"

_PLAIN = {
    character: plain
    for characters, plain in {
        "−–—‐‑‒―﹣➖": "-",
        "×·⋅∙∗•✕⨯": "*",
        "÷∕⁄": "/",
        "≈≃≅≐": "=",
        "≤⩽≦": "<=",
        "≥⩾≧": ">=",
        "∣│": "|",
        "‘’′´": "'",
        "“”": '"',
        "⟨〈": "[",
        "⟩〉": "]",
        "⌀": "∅",
        "⋃": "∪",
        "∨": " or ",
        "∧": " and ",
        "ˆ": "^",
        "ᵀ": "^T",
        "⊤": "T",
        "٫": ".",
        "。": ".",
        "…": "...",
        "、": ",",
        "\u0302": "hat",
        "\u0304\u0305": "bar",
        "\u2028\u2029\x85": "\n",
    }.items()
    for character in characters
}
_SUPERSCRIPTS = regex("[⁰¹²³⁴-ⁿⁱˣʰʲʳʷʸᵃᵇᵈᵉᵏᵐᵖᵗᵘᵛᵝᶜᶻᶿˢ]+")
_SUBSCRIPTS = regex("([₀-₉ₐ-ₜᵢⱼ]+)(?=([0-9]?))")
_VULGAR = regex(r"(?:(?<![\d_^])(\d+) ?)?([¼-¾⅐-⅞])")
_SMALL_FRACTION = regex("([⁰¹²³⁴-⁹]+)[⁄/]([₀-₉]+)")
_BRACKET = regex(r"[(\[{]|[)\]}]")
_OPERATOR = regex(r"[-+*/^!%√|=<>(\[{\\]")
_DELIMITED = regex(r"(?<!\\)(\$\$?|`{1,3})([^$`]+)(?<!\\)\1(?!\d)")
_BRACED_SUBSCRIPT = regex(r"_\{\s*(\w+)\s*\}(?=([0-9]?))")
_CONSOLE = regex(r"^(?:> [\w.$]+\n)?(?:#+>? *)?\[1\] +(?=[^\s\[*/^])|^Out\[\d+\]: *")
_NUMPY_SCALAR = regex(r"\b(?:np|numpy)\.(?:float|int|str_)\d*\(([^()]*)\)")
_DTYPE = regex(r",\s*dtype ?= ?[\w'<.]+(?=\))")
_MODULE = regex(r"\b(?:np|numpy|math)\.(?=[A-Za-z])")
_FROM_A_CONSOLE = regex(r"\]|dtype|[pyh]\.")
_QUOTED = regex(r"""(["']|\*\*)([^"'*]+)\1|'([^']+)""")  # A spreadsheet marks text with one apostrophe.
_FULL_STOP = regex(r"(?:(?<=\d)\.\.\.|(?<!\.)[.;,])$")
_PLAIN_NUMBER = regex(r"-?[0-9]{0,15}\.?[0-9]{1,20}")


def is_blank(text: str) -> bool:
    """Whether nothing visible was written."""
    return all(c.isspace() or unicodedata.category(c) == "Cf" for c in text.strip())


def normalize(text: str) -> str:
    """The text with one spelling for each symbol, and without what LaTeX or a console put around it."""
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    check_length(text)
    if len(text) > MAX_WORD and max(map(len, re.split(r"\W+", text))) > MAX_WORD:
        raise Refused(f"A word or number is longer than {MAX_WORD} characters.")
    if not text.isascii():
        text = _without_typography(text)
    _check_size(text)
    if "$" in text or "`" in text:
        text = _DELIMITED.sub(r"\2", text)
    if "\\" in text:
        text = without_latex(text)
    if "{" in text:
        text = _BRACED_SUBSCRIPT.sub(_subscript, text).replace("{,}", ",")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("+/-", "±")
    text = (re.sub("  +", " ", text) if "  " in text else text).strip()
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2] or quoted[3]
    text = text.replace("**", "^")
    if _FROM_A_CONSOLE.search(text):
        text = _MODULE.sub("", _NUMPY_SCALAR.sub(r"\1", _CONSOLE.sub("", _DTYPE.sub("", text))))
    return _FULL_STOP.sub("", text).rstrip() if text.endswith((".", ";", ",")) else text


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise Refused(f"The answer is longer than {MAX_LENGTH} characters.")


def _check_size(text: str) -> None:
    if len(text) <= MAX_DEPTH:
        return
    depth = 0
    for bracket in _BRACKET.findall(text):
        depth = depth + 1 if bracket in OPENING else max(depth - 1, 0)
        if depth > MAX_DEPTH:
            raise Refused(f"Brackets are nested more than {MAX_DEPTH} deep.")
    if len(_OPERATOR.findall(text)) > MAX_OPERATORS:
        raise Refused(f"The answer has more than {MAX_OPERATORS} operations and brackets.")


def _without_typography(text: str) -> str:
    # Compatibility folding alone would turn 0.3² into 0.32 and 2½ into 21/2.
    text = _SMALL_FRACTION.sub(lambda found: f" {_fold(found[1])}/{_fold(found[2])}", text)
    text = _SUPERSCRIPTS.sub(lambda found: f"^({_fold(found[0])})", text)
    text = _SUBSCRIPTS.sub(_subscript, text)
    text = _VULGAR.sub(lambda f: f"{f[1]} {_fold(f[2])}" if f[1] else f"({_fold(f[2])})", text)
    return "".join(map(_plain, unicodedata.normalize("NFC", text)))


def _subscript(found: re.Match[str]) -> str:
    """A digit that follows stays apart, as in log₁₀3."""
    return f"_{_fold(found[1])}{' ' if found[2] else ''}"


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    parts = unicodedata.normalize("NFD", character)
    if parts[1:] in _PLAIN:
        return parts[0] + _PLAIN[parts[1]]
    return _fold(character) if category in {"Zs", "Lu", "Ll"} or "！" <= character <= "～" else character


def outline(text: str) -> str:
    """The text with all that is inside brackets masked, so that patterns see its top level only."""
    parts, depth, position = [], 0, 0
    for found in _BRACKET.finditer(text):
        if found[0] in OPENING:
            depth += 1
            if depth == 1:
                parts.append(text[position : found.end()])
                position = found.end()
        elif depth:
            depth -= 1
            if not depth:
                parts.append("\0" * (found.start() - position))
                position = found.start()
    return "".join(parts) + text[position:]


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """The parts between separators that are outside all brackets."""
    parts, position = [], 0
    if separator.search(text):
        for found in separator.finditer(outline(text)):
            parts.append(text[position : found.start()].strip())
            position = found.end()
    return [*parts, text[position:].strip()]


def inside(text: str) -> str | None:
    """What one pair of brackets around the whole text holds."""
    if text[:1] + text[-1:] in {"()", "[]", "{}"} and not outline(text)[1:-1].strip("\0"):
        return text[1:-1].strip()
    return None


def unknown(word: str, advice: str) -> Unreadable:
    """The refusal of one word or symbol."""
    if word == "=":  # It may have been typed as ≈ or ≤.
        return Unreadable(f"A sign is out of place. {advice}")
    shown = "".join(c if c.isprintable() else "?" for c in word[:24])
    return Unreadable(f"“{shown}” is not understood here. {advice}")
