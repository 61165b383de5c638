"""The unit of what a question asks for, found in the problem's text. Where it is unclear, there is none."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from autograder.answers.kind import Question
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import FUNCTION_WORDS, prose, terms
from autograder.answers.reading.units import KNOWN_UNIT, usual_spelling

_UNIT = (
    rf"(?:(?:thousand|[mb]illion)s? (?:of )?|square |cubic )?{KNOWN_UNIT}[²³]?(?:(?: per | an? |/)[^\W\d]+)?"
)
_MENTION = regex(
    rf"(?:\bin |\(|(?<=\d) (?!in\b)|(?=[a-z]{{4,}}s of ))(?P<known>{_UNIT})(?![\w'-]| ?[=(])"
    r"|(?P<sign>[$€£])(?=\d)"
    r"|(?<=\w )\((?:in )?(?P<bracketed>%|[^\W\d_]{2,}(?:(?:/| per )[^\W\d]+)?)\)"
    r"|\bin (?P<other>[^\W\d_]{2,}(?:(?:/| per )[^\W\d]+)?)(?=[,.:;)]| (?:is|are|was|were)\b)"
    r"|\bnumbers? of (?P<counted>[a-z]{2,}s)\b|\d, [\d.]+,? and [\d.]+ (?P<after_data>[a-z]{3,}s)(?=[,.;])"
)
_NO_UNIT_NAME = FUNCTION_WORDS | {
    "order",
    "turn",
    "total",
    "all",
    "advance",
    "general",
    "full",
    "them",
    "person",
}
_CLAUSE_START = regex(r"[.?;] |\n|\||,? (?:and|on|from|against) (?![\d-])|, (?=[^\W\d]\w* (?:is|be|its))")
_VARIABLE = regex(r"(?<![\w'])([xyXY])(?:hat|bar)?(?:_?(\d))?(?![a-zA-Z])")
_NAMED_AFTERWARDS = regex(r"\)?, [xyXY](?:_?\d)?[,.]")  # The height (mm), y, is measured.

_HAS_NO_PLAIN_UNIT = regex(
    r"(?i:probabilit|proportion|\b(?:ratio|share|fraction|odds|factor|prior|posterior|how many|[AB]IC)s?\b)"
    r"|p-value|risk difference|association|test error|kernel|\bK\(|\^T"
    r"|correlation|covariance|leverage|standardi[sz]ed|likelihood|densit|discriminant|critical|error rate"
    r"|Mahalanobis|Cook|\bR\^2|\bS_xy|degrees of freedom|\b(?:[tzF]|test|χ\S*|chi\S*)[ -](?:statistic|value|score)"
    r"|\| (?:[tzF]|χ\S*)$"
)
_SQUARED = regex(r"variance|squared|(?<!least[ -])squares|\b(?:MSE|RSS)\b|\^2")
_PER_UNIT = regex(r"slope|coefficient|β(?!(?:hat)?_0(?!,))")
_OF_THE_RESPONSE = regex(
    r"(?i)predict(?!or)|residual|intercept|fitted|effect|outcome|errors?\b|\b(?:MSE|RSS|[fy]hat)\b"
)
_RESPONSE_IN_THE_ASK = regex(rf"Predict the (?:[\w ]+ \(({_UNIT})\)|number of (?:\w+ )??(\w+s)) for")
_MEASURED = regex(
    r"(?i)\b(?:mean|median|average|expected|deviation|difference|boundary|margin|interval|range|total|effect"
    r"|bias|estimate|statistic|quartile|percentile|quantile|limit|width|distance|variance|how (?:much|long|far))"
)


class _Mention(NamedTuple):
    unit: str
    of: frozenset[str]
    """The words and variables beside the unit, which say what is measured in it."""
    is_known: bool


@lru_cache(maxsize=256)
def units_asked_for(question: Question) -> tuple[str, ...]:
    """The ways to write the unit of the answer."""
    ask = prose(question.ask)
    asked = f"{ask} | {prose(f'${question.symbol}$')}"
    if _HAS_NO_PLAIN_UNIT.search(asked):
        return ()
    if stated := re.search(rf"\bin ({_UNIT})(?=[,.?)])", ask):
        return (stated[1],)
    if response := _RESPONSE_IN_THE_ASK.match(ask):
        return (response[1] or response[2],)
    text = prose(question.text)
    if re.search("(?i)logistic|logit|log-odds", text) and (
        _PER_UNIT.search(asked) or _OF_THE_RESPONSE.search(asked)
    ):
        return ()
    mentions = list(_mentions(text))
    # In "predict y at x = 9", x is not what is asked for.
    subject = _topics(re.sub(r"\b(?:at|when|given|if|for(?= \w+ =))\b[^,|]*", "", asked))
    if _PER_UNIT.search(asked):
        above = _best([each for each in mentions if "y" in each.of], subject | {"y"})
        below = _best([each for each in mentions if "y" not in each.of], subject - {"y"})
        return (f"{above} per {below}",) if above and below else ()
    if _OF_THE_RESPONSE.search(asked) and not any(map(_VARIABLE.fullmatch, subject)):
        subject |= {"y"}
    unit = _best(mentions, subject)
    named = any(each.unit == unit and each.of & subject for each in mentions)
    if not unit or not (named or _MEASURED.search(asked) or _OF_THE_RESPONSE.search(asked)):
        return ()
    return (f"{unit}^2",) if _SQUARED.search(asked) else (unit,)


def _mentions(text: str) -> Iterator[_Mention]:
    position = 0
    for found in _MENTION.finditer(text):
        unit = next(filter(None, found.groups()))
        if unit in _NO_UNIT_NAME:
            continue
        of = _topics(_CLAUSE_START.split(text[position : found.start()])[-1][-80:])
        if named := _NAMED_AFTERWARDS.match(text, found.end()):
            of = frozenset(topic for topic in of if not _VARIABLE.fullmatch(topic)) | _topics(named[0])
        if "regress" in text and re.match(r"\)? on ", text[found.end() :]):
            of |= {"y"}
        position = found.end()
        yield _Mention(usual_spelling(unit), of, found.lastgroup in {"known", "sign", "bracketed"})


def _topics(text: str) -> frozenset[str]:
    variables = {letter.lower() + index for letter, index in _VARIABLE.findall(text)}
    return frozenset(variables | {term for term in terms(text) if term[2:] and term.isalpha()})


def _best(mentions: list[_Mention], subject: frozenset[str] | set[str]) -> str:
    """The one unit that is said of the subject, or else the only unit that is not another variable's."""
    variables = set(filter(_VARIABLE.fullmatch, subject))
    possible = [
        each
        for each in mentions
        if not variables or each.of & variables or not any(map(_VARIABLE.fullmatch, each.of))
    ]
    fit = {each: (len(each.of & variables), len(each.of & subject), each.is_known) for each in possible}
    units = {each.unit for each in possible if fit[each] == max(fit.values())}
    return units.pop() if len(units) == 1 else ""
