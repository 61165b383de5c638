"""A question's Markdown as plain text, spelled as a student's answer is once it is normalized."""

import re
from functools import lru_cache

from autograder.answers.kind import Unreadable
from autograder.answers.reading.names import Words, words
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import normalize

FUNCTION_WORDS = frozenset(
    words(
        """a an the its it their his her is are was were be been has have of in on at to for by with from as if
        and or that this these those each every one either whether when which what who then there let"""
    )
)

_MATHS = regex(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
_EMPHASIS = regex(r"[*`]|\\(?=\W)")
_WRAPPED = regex(r"(?<=[^\n|])\n(?![\n|]|- )")
_TERM = regex(r"[^\W\d_]+|\d*\.\d+|\d+")
_ACCENT = regex(r"(?<=\b\w)(?:hat|bar)")


@lru_cache(maxsize=256)
def prose(markdown: str) -> str:
    """Paragraphs, items of lists and rows of tables each stand on one line."""
    text = _WRAPPED.sub(" ", _EMPHASIS.sub("", _MATHS.sub(_formula, markdown)))
    return re.sub(r"[^\S\n]+", " ", text.replace("’", "'").replace("−", "-").replace("–", "-"))


def _formula(found: re.Match[str]) -> str:
    try:
        text = normalize(found[2])
    except Unreadable:
        text = found[2].replace("\\", " ")
    return re.sub("[{}]", "", " ".join(text.split())).replace("|", "∣")  # A bar would split a table's cell.


def tables(text: str) -> list[list[list[str]]]:
    """The tables in prose, as rows of cells."""
    blocks = re.findall(r"(?:^ ?\|.*\n?)+", text, re.MULTILINE)
    rows = ([row for row in block.splitlines() if row.strip("|:- ")] for block in blocks)
    return [[[cell.strip() for cell in row.strip()[1:-1].split("|")] for row in table] for table in rows]


def _one_word(text: str) -> str:
    """Joins what names one thing, so that "non-smoker" is no smoker and "SD" is the standard deviation."""
    return re.sub(r"(?i)\b(s)tandard ([de])(?:eviation|rror)s?\b|\b(non)-", r"\1\2\3", text)


def terms(text: str) -> Words:
    """The words and numerals that carry meaning, in the singular. Only a single letter keeps its case."""
    spelled = (word for term in _TERM.findall(_one_word(_ACCENT.sub(" ", text))) for word in words(term))
    folded = (word.casefold() if word[1:] else word for word in spelled)
    return tuple(
        word.removesuffix("s") if word[3:] else word for word in folded if word not in FUNCTION_WORDS
    )
