"""Matches a handwritten name and id to the roster."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from autograder.paper.handwriting.results import Signature

_SAME_IN_AN_ID = str.maketrans("olisz", "01152")
_ALIKE = 0.6


class Match(NamedTuple):
    """The ids of the likeliest students, best first. Unless it is sure, a person confirms it."""

    ids: list[str]
    is_sure: bool


class Names:
    def __init__(self, students: Iterable[tuple[str, str]]) -> None:
        """Takes each student's id and name."""
        self._students = {id: (_id(id), _name(name)) for id, name in students}
        self._ids, self._names = ({own[part] for own in self._students.values()} for part in (0, 1))

    def match(self, signature: Signature) -> Match:
        """Sure only if the id is exactly one student's, and no classmate's name fits better than theirs."""
        id, name = _id(signature.id), _name(signature.name)
        ids, names = get_close_matches(id, self._ids, 5), get_close_matches(name, self._names, 5, 0.5)
        likeness = {
            student: (_likeness(id, own_id), _likeness(name, own_name))
            for student, (own_id, own_name) in self._students.items()
            if own_id in ids or own_name in names
        }
        # One close match says more than two loose ones.
        ranked = sorted(likeness, key=lambda student: -sum(share**4 for share in likeness[student]))
        exact = [student for student in ranked if likeness[student][0] == 1]
        best_name = max([_ALIKE, *(of_name for _, of_name in likeness.values())])
        return Match(ranked[:3], len(exact) == 1 and likeness[exact[0]][1] >= best_name)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio() if one else 0


def _id(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())).translate(_SAME_IN_AN_ID).lstrip("0")


def _name(text: str) -> str:
    """Without accents, and with its words in one order, since rosters may put the family name first."""
    words = unicodedata.normalize("NFKD", text.casefold()).replace(",", " ").split()
    return "".join(filter(str.isalpha, "".join(sorted(words))))
