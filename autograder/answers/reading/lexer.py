"""Arithmetic as tokens, with names resolved and implicit products made explicit."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.functions import FUNCTIONS, ON_REQUEST
from autograder.answers.reading.labels import DOUBT
from autograder.answers.reading.latex import GREEK
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import CLOSING, OPENING, unknown

Token: TypeAlias = tuple[str, Any]

MAX_TOKENS = 300

_PIECE = regex(
    r"(\s*)(?:((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|([^\W\d_]\w*)|(\S))",
)
_SYMBOLS: dict[str, Token] = {
    "+": ("PLUS", "+"),
    "-": ("MINUS", "-"),
    "*": ("TIMES", "*"),
    "/": ("TIMES", "/"),
    "^": ("POWER", "^"),
    "!": ("SUFFIX", "!"),
    "%": ("SUFFIX", "%"),
    ",": ("_COMMA", ","),
    "√": ("FUNCTION", "sqrt"),
    "∛": ("FUNCTION", "cbrt"),
    **{bracket: ("_OPEN", bracket) for bracket in OPENING},
    **{bracket: ("_CLOSE", bracket) for bracket in CLOSING},
}
_SYNONYMS = {"ln": "log", "comb": "choose", "binom": "choose", "binomial": "choose", "ncr": "choose"}
_ENDS_OPERAND = {"LEAF", "_CLOSE", "SUFFIX"}
_STARTS_OPERAND = {"LEAF", "_OPEN", "FUNCTION"}
_TIMES: Token = ("TIMES", "*")


class Vocabulary:
    """The words that one answer may use."""

    def __init__(self, variables: tuple[str, ...], allowed: tuple[str, ...]) -> None:
        self.variables = variables
        functions = {name: name for name in (*FUNCTIONS, *allowed)} | _SYNONYMS
        words: dict[str, Token] = {
            spelling: ("FUNCTION", function)
            for name, function in functions.items()
            for spelling in (name, name.title(), name.upper())
        }
        words |= {"nCr": ("FUNCTION", "choose"), "e": ("LEAF", "e")}
        words |= dict.fromkeys(["pi", "Pi", "PI", "π"], ("LEAF", "pi"))
        if not variables:
            words |= {"x": _TIMES, "X": _TIMES, "C": ("FUNCTION", "choose")}
        # A variable's own name comes last, so that no other spelling takes its place.
        words |= {spelling: ("LEAF", name) for name in variables for spelling in _spellings(name)}
        words |= {name.replace("_", ""): ("LEAF", name) for name in variables}
        self.words = words
        self.word = re.compile("|".join(map(re.escape, sorted(words, key=len, reverse=True))))

    def tokens(self, word: str) -> Iterator[Token]:
        """A word as the names that stand side by side in it: `x1x2`. Neither `x2` nor `log_3` is a product."""
        rest = word.replace("_", "")
        while rest:
            found = self.word.match(rest)
            if not found:
                raise self._unknown(word)
            token, rest = self.words[found[0]], rest[found.end() :]
            yield token

    def _unknown(self, word: str) -> Unreadable:
        if DOUBT.fullmatch(word):
            return Unreadable("Give one answer only.")
        if word.lower() in {"inf", "infinity", "nan", "na"}:
            return Refused("The answer must be a finite number.")
        if word in ON_REQUEST:
            return Unreadable(f"{word} is not available here. Work out its value.")
        return unknown(word, f"Use only {', '.join(self.variables)}." if self.variables else "Give a number.")


vocabulary = lru_cache(maxsize=256)(Vocabulary)


def _spellings(variable: str) -> Iterator[str]:
    """`beta_1` is also `β1`, `lam` also `lambda` and `λ`, and `x` also `X`."""
    name = variable.replace("_", "")
    yield from {name.lower(), name.upper()} - {"e"}
    stem = re.sub(r"(?:hat|bar)?\d*$", "", name)
    for spelled, letter in GREEK.items():
        if stem in (letter, spelled) or (len(stem) > 2 and spelled.startswith(stem)):
            yield from (spelled + name[len(stem) :], letter + name[len(stem) :])


def tokenize(text: str, known: Vocabulary) -> list[Token]:
    tokens: list[Token] = []
    opened: list[str] = []
    last: Token = ("", None)
    found: list[Token]
    for space, numeral, word, symbol in _PIECE.findall(text):
        if numeral:
            found = [("LEAF", literal(numeral))]
        elif word:
            found = list(known.tokens(word))
        elif symbol == "|":
            closes = opened[-1:] == ["|"] and last[0] in _ENDS_OPERAND
            found = [("_CLOSE", "|")] if closes else [("FUNCTION", "abs"), ("_OPEN", "|")]
        elif symbol in _SYMBOLS:
            found = [_SYMBOLS[symbol]]
        else:
            raise _stray(symbol)
        for token in found:
            kind, value = token
            if kind == "_OPEN":
                opened.append(value)
            elif kind == "_CLOSE" and not (opened and opened.pop() + value in {"()", "[]", "{}", "||"}):
                raise Unreadable("The brackets do not pair up.")
            elif kind == "SUFFIX" and last == token:
                raise Unreadable(f"“{value}{value}” has more than one meaning.")
            if last[0] == "FUNCTION" and kind != "_OPEN":
                tokens[-1] = ("PREFIX", last[1])
            elif last[0] in _ENDS_OPERAND and kind in _STARTS_OPERAND:
                _check_product(tokens, token, touching=not space)
                tokens.append(_TIMES)
            tokens.append(token)
            last, space = token, ""
        if len(tokens) > MAX_TOKENS:
            raise Refused(f"The answer has more than {MAX_TOKENS} numbers, names and signs.")
    if opened:
        raise Unreadable("A bracket is not closed.")
    return tokens


def literal(numeral: str) -> float:
    number = float(numeral)
    if math.isinf(number):
        raise Refused("A number in the answer is too large.")
    if not number and numeral.lower().partition("e")[0].strip("-+0."):
        raise Refused("A number in the answer is too small.")
    return number


def _check_product(before: list[Token], token: Token, *, touching: bool) -> None:
    """Refuses what stands side by side without being clearly a product."""
    after_group = before[-1][1] == "!" or (touching and before[-1][0] == "_CLOSE")
    if isinstance(token[1], float) and not after_group:
        raise Unreadable("Two values stand side by side. Give one answer, or put a sign between them.")
    if touching and token[0] == "LEAF":
        lead = [earlier for earlier in before[-4:-1] if earlier[0] != "MINUS"]
        over_or_under = lead and (lead[-1][1] == "/" or lead[-1][0] == "PREFIX")
        if over_or_under or lead[-2:] == [("LEAF", "e"), ("POWER", "^")]:
            raise Unreadable("Add brackets: forms such as 1/2x, e^2x and √2x can be read in two ways.")


def _stray(symbol: str) -> Unreadable:
    if symbol == "±":
        return Unreadable("“±” gives two values. Give one.")
    if symbol in "<>":
        return Unreadable("Give the value itself, not a bound on it.")
    if symbol == "∞":
        return Refused("The answer must be a finite number.")
    return unknown(symbol, "Leave it out, or write it another way.")
