"""Labels and chains: `b1 = Sxy/Sxx = 5/8 ≈ 0.63` stands for its last value, if its values agree."""

import re
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import outline, split

V = TypeVar("V")

MAX_SIDES = 10

DOUBT = regex(
    r"\b(?:or|either|maybe|perhaps|possibly|probably|guess|unsure|sure|idea|know|but|unless|except|else|"
    r"otherwise|instead|actually|wait|wrong|incorrect|opposite|depends)\b|\?",
    re.IGNORECASE,
)
NEGATION = regex(r"\b(?:not|never|neither|nor|cannot|isnt)\b|n't|[≠¬]", re.IGNORECASE)

_EQUALS = regex(
    r"(?<![<>!=/~])(?:~=|=~|==?)(?![<>=])|:=?|\b(?:is|are|equals)\b(?: equal to\b)?"
    r"|(?<=[A-Za-z]t)'s(?= [^=]+$)|<-(?= )| ~(?= ?-?[\d.]+$)"
)
_SOFTENER = regex(
    r"^(?:(?:about|approx(?:imately|\.)?|roughly|around|ca\.|exactly|I g[eo]t)(?![a-z])|~)\s*"
    r"| ?\((?:approx(?:imately|\.)?|rounded)\)$| approx(?:imately)?$"
    r"|(?: ?\((?:to )?| to )\d+ ?(?:d\.?p\.?|s\.?f\.?|decimals?(?: places?)?)\)?$",
    re.IGNORECASE,
)
_GAP = regex(r"(?<![-+*/^])\s(?![-+*/^])")
# The start of 95% CI, 90th percentile, 5-fold error and 1 - p.
_PART = regex(
    r"^(?:\d{1,2}(?:\.\d+)? ?%|\d+(?:st |nd |rd |th |-(?=fold|sided|tailed|NN|step|year))|1 ?- ?)\s*(?=[^\W\d])"
)
_ARGUMENTS = regex(r"(?<=[^\W\d])(\w* ?)[(\[{]\0*[)\]}]")
_NOT_A_LABEL = regex(
    r"[,;<>±!\n\"&]|^[-+]|[-+/]$|^lambda [^\W\d]$"
    r"|^\(?[\d.]+\)? ?[^\W\d]|\d\.\d+ ?[^\W\d]|[^\W\d] [-+]?\d*\.\d"
    r"|\b(?:than|minus|negative|twice|half)\b(?! predictive| rate| like)"
)
_FREE_NUMBER = regex(r"(?<![\w^(.])(?<![^\W\d] )(?<![\w^]-)\d|\d\.\d")
# The y of x = 1/3 y = 2, and of x = 3 / y = 2.
_NEXT_LABEL = regex(r"(?:(?<![\w^])\d+|\)) ?[^\W\d]\w*$|^[-\d(][^A-Za-z]* / [^\W\d]\w*$")
NUMBER_WORD = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|hundred|thousand|[mb]illion"
    r"|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:teen|ty)|third|quarter|(?:four|fif|six|eigh|ten)th)s?\b"
)
_IN_WORDS = regex(rf"(?:a |point )?{NUMBER_WORD}(?:[ -](?:and a |and |point )?{NUMBER_WORD})*", re.I)
_SYMBOL = regex(r"(?![e\d_π])\w(?:hat|bar)?(?:_?\d)?")


def unchain(
    text: str,
    read: Callable[[str], V],
    agree: Callable[[V, V], bool],
    is_name: Callable[[str], object] = lambda side: False,
) -> V:
    """The last value of a chain. `is_name` picks out a first side that is a label although it would read."""
    *earlier, last = sides(text)
    if earlier and is_name(earlier[0]):
        del earlier[0]
    if len(earlier) == 1 and _SYMBOL.fullmatch(last) and re.match(r"-?\.?\d", earlier[0]):
        earlier, last = (earlier, last) if reads(last, read) else ([], earlier[0])  # 2.16 = x
    values = []
    for index, side in enumerate(earlier):
        try:
            values.append(read(side))
        except Refused:
            raise
        except Unreadable:
            if not is_label(side, working=index > 0) or (index and _is_answer(side, earlier[0], read)):
                raise Unreadable(
                    "What stands before the last value is not just a name. Give one answer."
                ) from None
    value = read(last)
    if not all(agree(value, other) for other in values):
        raise Unreadable("This gives values that are not equal, so it is unclear which is the answer.")
    return value


def reads(text: str, read: Callable[[str], V]) -> bool:
    try:
        read(text)
    except Unreadable:
        return False
    return True


def _is_answer(side: str, label: str, read: Callable[[str], V]) -> bool:
    """Whether a middle side holds an answer of its own, as in `x = 3 so y = 2` and `x = 3/x = 2`."""
    if side.endswith(label) and reads(side.removesuffix(label).rstrip()[:-1].rstrip(), read):
        return True
    return any(reads(side[: gap.start()], read) for gap in islice(_GAP.finditer(outline(side)), 3))


def sides(text: str) -> list[str]:
    """The sides of the equals signs, without words such as 'about'. There is at least one."""
    *earlier, last = (_SOFTENER.sub("", side) for side in split(text, _EQUALS))
    if len(earlier) >= MAX_SIDES:
        raise Refused(f"The answer has more than {MAX_SIDES} labels and values in a chain.")
    return [*filter(None, earlier), last]


def is_label(side: str, *, working: bool = False) -> bool:
    """Whether the side only names the answer, or gives working in symbols, and so hides no other answer."""
    if _IN_WORDS.fullmatch(side) or (working and (_NEXT_LABEL.search(side) or _IN_WORDS.match(side))):
        return False
    if side == "OR":  # An odds ratio.
        return True
    side = re.sub(r"_\d*\.\d+", "", _PART.sub("", side))
    # What is in the brackets of P(X > 2 or Y < 1) belongs to the name.
    masked = outline(side)
    for found in reversed(list(_ARGUMENTS.finditer(masked))):
        side = side[: found.end(1)].rstrip() + side[found.end() :]
    if re.fullmatch(r"\([^\W\d]\w*(?:, ?[^\W\d]\w*)+\)", side):  # (b0, b1)
        return True
    return (
        any(map(str.isalpha, side))
        and not (DOUBT.search(side) or NEGATION.search(side) or _NOT_A_LABEL.search(side))
        and (working or not _FREE_NUMBER.search(outline(side)))
    )
