"""What a header's cells mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from autograder.tables.vocabulary import HEADINGS, LAYOUTS, QUESTION_WORDS, Layout

_LONGEST_HEADING = 100
# A remark, as in "Name (Last, First)". Canvas's "Title (90211)" and Moodle's "Title (Real)" are grades.
_REMARK = re.compile(r"\((?!\d+\)|Real\))[^()]*\)")


def words(text: str) -> list[str]:
    """The text's runs of letters and digits, without case or accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def fold(text: str) -> str:
    return "".join(words(text))


def terms(listing: str) -> list[str]:
    """The folded entries of one of the vocabulary's lists."""
    return [fold(term) for term in listing.split(",") if term]


_MEANINGS = {
    heading: (role, rank)
    for role, groups in HEADINGS.items()
    for rank, group in enumerate(groups)
    for heading in terms(group)
}
_MARKS = [(layout, terms(layout.marks)) for layout in LAYOUTS]
_QUESTION_WORDS = terms(QUESTION_WORDS)


@lru_cache(maxsize=4096)
def recognise(heading: str) -> tuple[str, float] | None:
    """The heading's role, and its rank among that role's headings; the lowest is the best."""
    if len(heading) > _LONGEST_HEADING:
        return None
    heading = re.sub(r"(?<=\w) ?#\s*$", " number", heading)
    if meaning := _MEANINGS.get(fold(heading)):
        return meaning
    bare = "".join(word for word in words(_REMARK.sub("", heading)) if word not in _QUESTION_WORDS)
    if meaning := _MEANINGS.get(bare):
        return meaning[0], meaning[1] + 0.5
    return None


def find_layout(header: Sequence[str]) -> Layout:
    headings = [fold(cell) for cell in header if cell]
    return next(
        layout
        for layout, marks in _MARKS
        if (headings[: len(marks)] == marks if layout.leading else set(marks) <= set(headings))
    )


def candidates(header: Sequence[str], layout: Layout) -> dict[str, list[int]]:
    """For each role that the header has, the columns with the best claim to it."""
    claims: dict[str, dict[float, list[int]]] = {}
    own = {fold(heading): role for heading, role in layout.roles.items()}
    for index, cell in enumerate(header):
        role: str | None
        role, rank = recognise(cell) or (None, 0)
        if role := own.get(fold(cell), role):
            claims.setdefault(role, {}).setdefault(rank, []).append(index)
    return {role: by_rank[min(by_rank)] for role, by_rank in claims.items()}
