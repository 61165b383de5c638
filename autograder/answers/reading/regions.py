"""Regions, as inequalities or intervals joined by 'or' and 'and'."""

import math
import re
from collections.abc import Callable
from functools import reduce
from itertools import combinations

from autograder.answers.formulas.expression import Expression
from autograder.answers.formulas.terms import Call, Terms
from autograder.answers.intervals import Intervals
from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.arithmetic import scalar
from autograder.answers.reading.functions import apply
from autograder.answers.reading.labels import is_label
from autograder.answers.reading.lexer import vocabulary
from autograder.answers.reading.names import EMPTY
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import inside, outline, split

MAX_SIGNS = 24

_EVERYTHING = regex(
    r"R|(?i:(?:all|any|every) (?:the )?(?:reals?|real numbers?|(?:real )?values?|(?:real )?\w)"
    r"|(?:the )?(?:whole |entire )?real line|everywhere|always)"
)
_OR = regex(
    r"(?i:,? ?\bor\b)|∪|(?<=[)\]}]) ?(?:[Uu]|union) ?(?=[(\[{])| U "
    r"|\|\|(?= )|(?<=[\d)] )\|(?= [^\W\d]\w* ?[<>])"
)
_AND = regex(r"(?i:,? ?\band\b)|∩|&&?")
_LIST = regex(r", |[;\n]|,(?!\d)")
_COMPARISON = regex(r"(<=?|>=?)")
_INFINITY = regex(r"([-+]?) ?(?:∞|inf(?:inity|ty)?|oo)", re.IGNORECASE)
_NAME = regex(r"(?i:(?:χ|chi)(?:\^[({]?2[)}]?|2|[- ]?squared?))|[^\W\d_]\w*(?:\*(?= ?[<>|]))?")
_KEYWORD = regex(r"(?i:or|and|in|u|union|inf(?:inity|ty)?|oo|e\d+)|R")
# Where x is in play, y is another variable. The rest are products, functions of x, or denials.
_NOT_THE_VARIABLE = regex(
    r"y(?:hat|bar|_?\d)?|[a-z]x|(?:ln|log|exp|sqrt|abs).*|nan|accept|retain|keep|no|none|nothing",
    re.IGNORECASE,
)
_IN_WORDS = [
    (regex(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"=<|\b(?:is )?(?:(?:less|smaller|lower) than(?: or equal to)?|below|at most)\b", "<"),
        (r"=>|\b(?:is )?(?:(?:greater|larger|more) than(?: or equal to)?|above|at least)\b", ">"),
        (r"\b(?:is )?between (\S+) and (\S+)", r"∈ (\1; \2)"),
        (r"^(?:(?:we )?reject(?: H_?0| the null)?,? )?(?:if|when|for|where) |^all (?=\w+ ?[<>])", ""),
        (r"(^|[∪U∈] ?)[][]([^][]*)[][](?=$| ?[∪U])", r"\1[\2]"),
    ]
]


def with_symbols(text: str) -> str:
    """Comparisons in words, as signs."""
    for pattern, replacement in _IN_WORDS:
        text = pattern.sub(replacement, text)
    return text


def read_region(text: str, variable: str) -> Intervals:
    """The region that a normalized text stands for."""
    if len(re.findall(r"[<>,;∈]|\bin\b", text)) > MAX_SIGNS:
        raise Refused(f"The region has more than {MAX_SIGNS} comparisons and commas.")
    return _region(_in_x(text) if variable == "x" else text, variable)


def _in_x(text: str) -> str:
    """The text with x for the student's own name for it, as in |z| > 1.96, if that is the only name."""
    names = set()
    for name in _NAME.findall(text):
        try:
            if ("LEAF", "x") in list(vocabulary(("x",), ()).tokens(name)):
                return text
        except Unreadable:
            if not _KEYWORD.fullmatch(name):
                names.add(name)
    if len(names) != 1 or not is_label(name := names.pop()) or _NOT_THE_VARIABLE.fullmatch(name):
        return text
    return _NAME.sub(lambda found: "x" if found[0] == name else found[0], text)


def _region(text: str, variable: str) -> Intervals:
    if EMPTY.fullmatch(text):
        return Intervals()
    if _EVERYTHING.fullmatch(text):
        return Intervals.everything()
    for separator, join in ((_OR, Intervals.__or__), (_AND, Intervals.__and__)):
        if len(parts := split(text, separator)) > 1:
            return _joined([_region(part, variable) for part in parts], join)
    if found := re.fullmatch(r"([^\W\d]\w*)? ?(?:∈|\bin\b) ?(.+)", text):
        if found[1] and not _is_variable(found[1], variable):
            raise Unreadable(f"Describe the values of {variable}.")
        return _region(found[2], variable)
    if not _COMPARISON.search(text) and len(split(text, _LIST)) == 1:
        return _interval(text)
    if (body := inside(text)) is not None:
        builder = re.match(r"([^\W\d]\w*)(?: ?∈ ?R)? ?[:|] ?(?=.)", body)
        start = builder.end() if builder and _is_variable(builder[1], variable) else 0
        return _region(body[start:], variable)
    if len(parts := split(text, _LIST)) > 1:
        # A comma could mean 'or' or 'and', but only one of them makes sense for the same pieces.
        regions = [_region(part, variable) for part in parts]
        apart = not all((a & b).pieces for a, b in combinations(regions, 2))
        return _joined(regions, Intervals.__or__ if apart else Intervals.__and__)
    return _inequalities(text, variable)


def _joined(regions: list[Intervals], join: Callable[[Intervals, Intervals], Intervals]) -> Intervals:
    """Refuses a piece that adds nothing or overlaps, for that is a second answer: 'x < 2 or x < 3'."""
    for a, b in combinations(regions, 2):
        overlap = (a & b).pieces and (a | b) != Intervals.everything() and join is Intervals.__or__
        if a & b in (a, b) or overlap:
            raise Unreadable("The pieces overlap, so this reads as two answers. Give one region.")
    return reduce(join, regions)


def _is_variable(name: str, variable: str) -> bool:
    return Expression.parsed(name, (variable,)) == Expression.parsed(variable, (variable,))


def _end(text: str) -> float:
    found = _INFINITY.fullmatch(text)
    return float(f"{found[1]}inf") if found else scalar(text)


def _interval(text: str) -> Intervals:
    if text[:1] in "([" and outline(text)[1:].strip("\0") in {")", "]"}:
        for separator in (";", ", ", ",(?!\\d)|(?<!\\d),", ","):
            if len(ends := split(text[1:-1], re.compile(separator))) == 2:
                low, high = map(_end, ends)
                if low >= high:
                    raise Unreadable("Write the lower end of an interval first.")
                return Intervals(((low, high),))
    raise Unreadable("Give an inequality or an interval, so that it is clear which side is meant.")


def _inequalities(text: str, variable: str) -> Intervals:
    parts = [part.strip() for part in _COMPARISON.split(text)]
    if not parts[0]:
        parts[0] = variable  # As in "x < -2 or > 2".
    if len(parts) > 5 or len({sign[0] for sign in parts[1::2]}) > 1:
        raise Unreadable("The inequality signs must point the same way, and there can be two at most.")
    ascending = parts[::2] if parts[1][0] == "<" else parts[::-2]
    sides = [_side(side, variable) for side in ascending]
    unknown = [(at, side) for at, side in enumerate(sides) if isinstance(side, Expression)]
    if len(unknown) != 1 or (len(sides) == 3 and unknown[0][0] != 1):
        raise Unreadable(f"Solve the inequality, so that {variable} is compared with numbers.")
    [(position, expression)] = unknown
    region = Intervals.everything()
    for at, bound in enumerate(sides):
        if isinstance(bound, float):
            below = _below(expression.terms, bound, variable)
            region &= below if position < at else ~below
    return region


def _side(text: str, variable: str) -> Expression | float:
    if _INFINITY.fullmatch(text):
        return _end(text)
    expression = Expression.parsed(text, (variable,))
    varies = any(monomial and number for monomial, number in expression.terms)
    return expression if varies else expression.constant + 0.0


def _below(terms: Terms, bound: float, variable: str) -> Intervals:
    """Where a line, a parabola or the absolute value of a line is below the bound."""
    if math.isinf(bound):
        return Intervals.everything() if bound > 0 else Intervals()
    numbers = {monomial: number for monomial, number in terms if number}
    room = apply("-", [bound, numbers.pop((), 0.0)])
    slope = numbers.pop(((variable, 1),), 0.0)
    if slope and not numbers:
        return (Intervals.below if slope > 0 else Intervals.above)(apply("/", [room, slope]))
    if len(numbers) == 1:
        [(monomial, factor)] = numbers.items()
        (base, power), *others = monomial
        room = apply("/", [room, factor])
        if monomial == ((variable, 2),):
            centre = apply("/", [-slope / 2, factor])
            radius = math.sqrt(max(apply("+", [room, centre * centre]), 0))
            near = Intervals.between(apply("-", [centre, radius]), apply("+", [centre, radius]))
            return near if factor > 0 else ~near
        if isinstance(base, Call) and base.name == "abs" and power == 1 and not (others or slope):
            near = _below(base.operands[0], room, variable) & ~_below(base.operands[0], -room, variable)
            return near if factor > 0 else ~near
    raise Unreadable(f"Solve the inequality for {variable}.")
