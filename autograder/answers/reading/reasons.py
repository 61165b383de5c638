"""A reason in brackets after a choice: "no (0.66 < 0.71)"."""

import re

from autograder.answers.reading.labels import DOUBT
from autograder.answers.reading.prose import terms
from autograder.answers.reading.text import outline

_BRACKET = re.compile(r"(?<=\S) ?[(\[](\0+)[)\]]$")
_AFTER_A_SIGN = re.compile(r"(?<=\S)(?: -{1,2}|[,;:]) (.+)$")
_HEDGE = re.compile(rf"{DOUBT.pattern}|\b(?:might|may|could|also|too close|really|kidding|idk|think)\b", re.I)
_COMPARES = re.compile(
    r"(?i)[<>]|\d\.\d|\d%|\b(?:because|since|than|more|less|most|least|m(?:in|ax)(?:imum)?|vs|majority|votes?"
    r"|(?:low|high|small|larg|great|bigg|near|clos|few|simpl|short|long|cheap|strong|weak)e(?:r|st)|better|best|above|below)\b"
)


def with_bracket(text: str) -> tuple[str, str] | None:
    """A normalized text as an answer and the remark in brackets at its end."""
    return _parted(text, _BRACKET)


def with_remark(text: str) -> tuple[str, str] | None:
    """The same, but the remark may also follow a dash, comma or colon."""
    return _parted(text, _AFTER_A_SIGN) or with_bracket(text)


def _parted(text: str, remark: re.Pattern[str]) -> tuple[str, str] | None:
    found = remark.search(outline(text))
    return (text[: found.start()].strip(), text[slice(*found.span(1))].strip()) if found else None


def is_hedge(remark: str) -> bool:
    return bool(_HEDGE.search(remark))


def is_reason(remark: str, *, coded: bool) -> bool:
    """Whether the remark argues. One word may be another option's name, and so may two if options are `coded`."""
    return bool(_COMPARES.search(remark)) or len(terms(remark)) > 1 + coded
