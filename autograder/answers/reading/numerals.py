"""The ways of writing one number: decimal commas, grouped thousands and mixed numbers."""

import re

from autograder.answers.kind import Refused, Unreadable
from autograder.answers.reading.patterns import regex

_IN_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
SMALL = {word: str(number) for number, word in enumerate(_IN_WORDS.split())}

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = regex(
    rf"\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?|\d{{4}}([-/.])\d\d?\2\d\d?(?:[ T].*)?|0\d[-/]\d\d"
    rf"|\d\d?[-/. ]+{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/. ]+\d+",
    re.IGNORECASE,
)
_BARE_DECIMALS = regex(r"-?,\d+")
_NEEDS_WORK = regex(r"\d[, '_]\d|\.\d*\.")
_SPACED = regex(r"(?<![\w.,^/])[1-9]\d{0,2}(?:[ '_]\d{3})+(?![\d/])|\.\d{3}(?: \d{3})+(?![\d/.,])")
_MIXED = regex(r"(?<![\w.,^/])(\d+) (\d+)/(\d+)(?![\d.,^!])")
_RUN = regex(
    r"(?P<call>(?<![A-Za-z])(?:choose|comb|binom(?:ial)?|nCr|[cC]|mean|var|sd|sum) ?\([^()]*\))"
    r"|(?P<base>log\(\d+,\d+\))|(?<![\d.])\.?\d+(?:[.,]\d+)+",
)
_MAY_BE_DECIMAL = regex(r"\d(?:[,·⋅∙]|\{,\})\d")
_RAISED_POINT = regex(r"(?<![\d.,^·⋅∙])(\d+)[·⋅∙](\d+)(?![\d·⋅∙]|[.,]\d)")
_ZERO_RAISED = regex(r"(?<![\d.,])0[·⋅∙]\d+(?![\d·⋅∙]|[.,]\d)")
_DECIMAL_COMMA = regex(r"(?<![\w.])(?<!\d,)(?<!log\()(\d+),(\d+)(?!\d|[.,]\d)")
_THOUSANDS = regex(r"(?<![\w.])(?<!\d,)(?<!log\()[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)")


def in_digits(text: str) -> str:
    """The digits of a small whole number in words. Any other text stays as it is."""
    return SMALL.get(text.lower(), text)


def plain_numerals(text: str) -> str:
    """The text with every number in it written as Python would."""
    if _DATE.fullmatch(text):
        raise Refused("This looks like a date, which a spreadsheet may have made of a fraction.")
    if _BARE_DECIMALS.fullmatch(text):
        return text.replace(",", ".")
    if not _NEEDS_WORK.search(text):
        return text
    text = _MIXED.sub(_mixed, text)
    text = _SPACED.sub(lambda found: re.sub("[ '_]", "", found[0]), text)
    return _RUN.sub(_numeral, text)


def _mixed(found: re.Match[str]) -> str:
    whole, numerator, denominator = found.groups()
    return f"({whole}+{numerator}/{denominator})" if int(numerator) < int(denominator) else found[0]


def _numeral(found: re.Match[str]) -> str:
    run = found[0]
    if found["call"] or re.fullmatch(r"\d+\.\d+", run):
        return run
    if found["base"]:
        raise Unreadable("The comma in log(…) could mark decimals or a base. Use a decimal point.")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", run):
        whole, decimal = run.replace(",", ""), run.replace(",", ".")
        raise Unreadable(f"{run} could mean {whole} or {decimal}. Write it without the comma.")
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", run):
        return run.replace(",", "")
    if re.fullmatch(r"\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", run):
        return run.replace(".", "").replace(",", ".")
    raise Unreadable(f"{run[:24]} has too many points or commas to be one number.")


def ordinary_spellings(text: str) -> list[str]:
    """The text under each convention that its writer may follow: `1,723` and `2·31` have two meanings."""
    if not _MAY_BE_DECIMAL.search(text):
        return [text]
    text = text.replace("{,}", ",")
    pointed = _RAISED_POINT.sub(r"\1.\2", text)
    spellings = []
    for each in [pointed] if _ZERO_RAISED.search(text) else [pointed, text]:  # Nobody multiplies by 0.
        grouped = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), each)
        separates = re.search(r"[)\]],[(\[]", each)  # As in [[1,2],[3,4]].
        spellings += [each] if separates else [each, _DECIMAL_COMMA.sub(r"\1.\2", each), grouped]
    return list(dict.fromkeys(spellings))
