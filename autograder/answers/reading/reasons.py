"""A remark after an answer: "no (0.66 < 0.71)", "175 (rounded up)"."""

import re

from autograder.answers.reading.labels import DOUBT, NEGATION, NUMBER_WORD
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import terms
from autograder.answers.reading.text import outline
from autograder.answers.reading.units import KNOWN_UNIT

_BRACKET = regex(r"(?<=\S) ?[(\[](\0+)[)\]]$")
_AFTER_A_SIGN = regex(r"(?<=\S)(?: -{1,2}|[,;:]) (.+)$")
_HEDGE = regex(rf"{DOUBT.pattern}|\b(?:might|may|could|also|too close|really|kidding|idk|think)\b", re.I)
_COMPARES = regex(
    r"(?i)[<>]|\d\.\d|\d%|\b(?:because|since|than|more|less|most|least|m(?:in|ax)(?:imum)?|vs|majority|votes?"
    r"|(?:low|high|small|larg|great|bigg|near|clos|few|simpl|short|long|cheap|strong|weak)e(?:r|st)|better|best|above|below)\b"
)
_AFTER_A_NUMBER = regex(r"(?<=\S)(?:,? (?:because|since)| -{1,2}|,) (.+)$")
_IN_WORDS = regex(r"(?=.*[^\W\d_]{4})(?:[^\W\d_]|[ ,'-])+")
_IDLE_PHRASE = regex(
    r"(?i)\b(?:one|two)[ -](?:sided|tailed)|\bthird(?= (?!of)\w)|\bnot significant|\bround(?:ed|ing) (?:up|down)"
)
# A second value, a unit, a scale, a bound or a direction could each make the number stand for another.
_CHANGES_A_NUMBER = regex(
    rf"(?i){NEGATION.pattern}|\b(?:{NUMBER_WORD}|(?!in )(?:{KNOWN_UNIT})\b)"
    r"|\b(?:per|cent|times|twice|half|halved|doubled?|squared?|cubed?|root|log|ln|exp|inverse|reciprocal|complement"
    r"|minus|plus|negative|sign|absolute|least|most|over|under|up|down|more|less|fewer|above|below|against|and|to"
    r"|(?:low|high|small|larg)er|(?:de|in)creas\w+|drops?|falls?|rises?|loss|gain|max\w*|min\w*)\b"
)


def with_bracket(text: str) -> tuple[str, str] | None:
    """A normalized text as an answer and the remark in brackets at its end."""
    return _parted(text, _BRACKET)


def with_remark(text: str) -> tuple[str, str] | None:
    """The same, but the remark may also follow a dash, comma or colon."""
    return _parted(text, _AFTER_A_SIGN) or with_bracket(text)


def without_idle_remark(text: str) -> str | None:
    """A normalized number without a remark in words that leaves its value as it is."""
    answer, remark = _parted(text, _AFTER_A_NUMBER) or with_bracket(text) or ("", "")
    changes = _CHANGES_A_NUMBER.search(_IDLE_PHRASE.sub("", remark))
    return answer if _IN_WORDS.fullmatch(remark) and not changes and not is_hedge(remark) else None


def _parted(text: str, remark: re.Pattern[str]) -> tuple[str, str] | None:
    found = remark.search(outline(text))
    return (text[: found.start()].strip(), text[slice(*found.span(1))].strip()) if found else None


def is_hedge(remark: str) -> bool:
    return bool(_HEDGE.search(remark))


def is_reason(remark: str, *, coded: bool) -> bool:
    """Whether the remark argues. One word may be another option's name, and so may two if options are `coded`."""
    return bool(_COMPARES.search(remark)) or len(terms(remark)) > 1 + coded
