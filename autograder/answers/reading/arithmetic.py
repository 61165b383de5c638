"""The one grammar of arithmetic, for numbers, entries, boundaries and formulas."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from autograder.answers.kind import Unreadable
from autograder.answers.reading.functions import Tree, evaluate
from autograder.answers.reading.lexer import Token, literal, tokenize, vocabulary
from autograder.answers.reading.numerals import plain_numerals
from autograder.answers.reading.patterns import regex

DECIMAL = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_DECIMAL = regex(DECIMAL)
_SIMPLE = regex(rf"({DECIMAL})(?: ?(?P<percent>%)| ?/ ?(?P<divisor>{DECIMAL}))?")
_WITH_ERROR = regex(rf"{DECIMAL}%?(?: \( ?{DECIMAL}%? ?\)| ?\+- ?[\d.]+%?)|(?:\+-|-\+).*")
_REWRITES = [
    (regex(pattern), replacement)
    for pattern, replacement in [
        (r"log_e", "ln "),
        (r"log_(10|2)(?![\d.])", r"log\1 "),
        (r"log(10|2)(?! *[(\[{\w])", r"log \1"),
        (r"(?<![A-Za-z])(ln|sqrt|exp|log(?!10\b|2\b))(?=\d)", r"\1 "),
        (r"(?<![\w.])_?(\d+) ?(?:C|choose) ?_?(\d+)(?![\d.])", r"choose(\1, \2)"),
        (r", ?base ?= ?", ", "),
        (r"\b(mean|var|sd|sum)\((?:c\(([^()]*)\)|\[([^\[\]]*)\])\)", r"\1(\2\3)"),
        (r"(?i) ?(?:per ?cent|pct)\b", "%"),
        (r"(?i)^(?:minus|negative) ", "-"),
        (r"^(\d+) (?:out of|over) (\d+)$", r"\1/\2"),
        (r"(?<=\d[eE])\{([-+]?\d+)\}", r"\1"),
        (r"^(-?[\d.]+) ([eE]) ?([-+]?\d+)$", r"\1\2\3"),
    ]
]
_NEEDS_REWRITING = regex(
    r"log|ln|sqrt\d|exp\d|C|choose|mean|var|sd|sum|cent|pct|minus|negative|\d [oe]|e\{", re.IGNORECASE
)
_CODE = regex(r"\]\[-?\d+\]|^0[xX]\d")  # An index, or a hexadecimal number.
_BEFORE_POWER = regex(r"([)}]|\^\d+) (?=[\d.]+\^)")  # 0.3^2 0.7^3
_TIMES_LETTER = regex(r"(?<=[\d)]) ?[xX] ?(?=[\d.(])")


def parse(text: str, variables: tuple[str, ...] = (), allowed: tuple[str, ...] = ()) -> Tree:
    """The tree of a normalized text."""
    text = plain_numerals(text)
    if _NEEDS_REWRITING.search(text):
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
    if not variables:
        if _WITH_ERROR.fullmatch(text):
            raise Unreadable("This gives two values. Give one, or write a product with “*”.")
        if _CODE.search(text):
            raise Unreadable("This looks like code. Give a number, or write a product with “*”.")
        if found := _SIMPLE.fullmatch(text):  # Most are, and the parser takes several times as long.
            divisor = found["divisor"] or (found["percent"] and "100")
            return ("/", (literal(found[1]), literal(divisor))) if divisor else literal(found[1])
        text = _TIMES_LETTER.sub("*", text)
        if "^" in text:
            text = _BEFORE_POWER.sub(r"\1*", text)
    return _parser()(tokenize(text, vocabulary(variables, allowed)))


def scalar(text: str, allowed: tuple[str, ...] = ()) -> float:
    """The value of a normalized text without variables."""
    return (literal(text) if _DECIMAL.fullmatch(text) else evaluate(parse(text, (), allowed))) + 0.0


@cache
def _parser() -> Callable[[list[Token]], Tree]:
    import lark

    class Builder(lark.Transformer[Any, Any]):
        def leaf(self, parts: list[Any]) -> Any:
            return parts[0].value

        def last(self, parts: list[Any]) -> Any:
            return parts[-1]

        def binary(self, parts: list[Any]) -> Tree:
            return parts[1].value, (parts[0], parts[2])

        def negate(self, parts: list[Any]) -> Tree:
            return "negate", (parts[1],)

        def suffix(self, parts: list[Any]) -> Tree:
            return ("factorial", (parts[0],)) if parts[1] == "!" else ("/", (parts[0], 100.0))

        def call(self, parts: list[Any]) -> Tree:
            name, operands = parts[0].value, tuple(parts[1:])
            if name == "log" and len(operands) == 2:
                return "/", (("log", operands[:1]), ("log", operands[1:]))
            return name, operands

    grammar = Path(__file__).with_suffix(".lark").read_text(encoding="utf-8")
    parser = lark.Lark(grammar, parser="lalr", lexer="basic", transformer=Builder())

    def build(tokens: list[Token]) -> Tree:
        state = parser.parse_interactive("")
        try:
            for kind, value in tokens:
                state.feed_token(lark.Token(kind, value))
            tree: Tree = state.feed_eof()  # type: ignore[no-untyped-call]
        except lark.UnexpectedToken as error:
            if error.token.type == "_COMMA":
                raise Unreadable("This lists several values. Give one.") from None
            raise Unreadable("The answer is not finished, or has a sign out of place.") from None
        return tree

    return build
