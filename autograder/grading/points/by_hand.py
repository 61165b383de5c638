"""The points that people gave, in score sheets and decisions. Where they disagree, a person decides."""

import re
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from autograder.answers import Number, Unreadable
from autograder.authoring import exact
from autograder.grading.work.counting import Work
from autograder.grading.work.placing import Placed
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import HandMark, of_kind
from autograder.record.items import NO_ITEM, Item
from autograder.record.results import total
from autograder.rendering import show_points

_SHOWN_ROUNDED = Fraction(1, 200)
_OUT_OF = re.compile(r"\s*(\d{1,6}(?:[.,]\d{1,6})?)\s*(/|of|out of)\s*(\d{1,6}(?:[.,]\d{1,6})?)\s*")
_PARTS_OF_A_POINT: set[tuple[Fraction | int, Fraction | int]] = {(1, 2), (1, 3), (2, 3), (1, 4), (3, 4)}


class Given(NamedTuple):
    """A share of the points of an item or a whole problem, from a score sheet's row or a decision."""

    item: Item
    share: Fraction
    marker: str
    row: Placed | None = None
    decision: HandMark | None = None


def read_points(text: str, most: Fraction) -> Fraction:
    """Points as a person typed them. The maximum counts as that when it is rounded as it was shown."""
    try:
        points = exact(Number(exact=True).read(_without_maximum(text, most)))
    except Unreadable as error:
        raise ValueError(f"{text!r} is no number of points.") from error
    if "%" in text:
        points *= most
    if not 0 <= points <= most + _SHOWN_ROUNDED:
        raise ValueError(f"{text} points is not between 0 and {show_points(most)}.")
    return most if points >= most - _SHOWN_ROUNDED and points else points


def _without_maximum(text: str, most: Fraction) -> str:
    """Markers write 12/15 for 12 points of 15, and 1/2 for half a point."""
    if not (found := _OUT_OF.fullmatch(text)):
        return text
    earned, out_of = (Fraction(found[place].replace(",", ".")) for place in (1, 3))
    is_part = found[2] == "/" and (earned, out_of) in _PARTS_OF_A_POINT
    if abs(out_of - most) <= _SHOWN_ROUNDED:
        if is_part:
            raise ValueError(
                f"{text} could be {earned} of {out_of} points, or a part of one. Write a decimal."
            )
        return found[1]
    if found[2] != "/" or out_of not in (2, 3, 4) or earned % out_of == 0 < earned:
        raise ValueError(f"{text} is not out of {show_points(most)} points.")
    return text


class ByHand:
    """Goes through what people entered for one student, in order. `worth` is each item's points."""

    def __init__(self, work: Work, worth: Mapping[Item, Fraction]) -> None:
        self.work, self.worth = work, worth
        self.comments: dict[Item, str] = {}
        self.faults: dict[Item, Finding] = {}
        self._unusable: dict[Item, Placed] = {}
        """The rows whose points could not be read."""
        self._rivals: dict[Item, list[Given]] = defaultdict(list)
        self._said: dict[Item, list[Given]] = defaultdict(list)
        marks = of_kind(work.decisions, HandMark)
        for placed in work.placed:
            while marks and marks[0].through < placed.key:
                self._decide(marks.pop(0))
            self._enter(placed)
        for mark in marks:
            self._decide(mark)
        self.given = {item: rivals[-1] for item, rivals in self._rivals.items() if rivals}
        """The last word on each item."""

    def findings(self) -> list[Finding]:
        conflicts = {
            rivals[-1].item: rivals
            for rivals in self._rivals.values()
            if len({each.share for each in rivals}) > 1
        }
        return [*self.faults.values(), *map(self._conflict, conflicts.values())]

    def _covered(self, name: Item) -> list[Item]:
        return [item for item in self.worth if name.covers(item)]

    def _most(self, name: Item) -> Fraction:
        return total(self.worth[item] for item in self._covered(name))

    def _decide(self, mark: HandMark) -> None:
        """A decision settles all that was entered before it. A later reading takes its place."""
        readings = self.work.readings()
        for item in self._covered(mark.item):
            if item not in readings or readings[item].key < mark.key:
                self._rivals[item] = [Given(mark.item, mark.share, mark.author, decision=mark)]
        for name in list(self.faults):
            if all(self._rivals[item] and self._rivals[item][-1].decision for item in self._covered(name)):
                del self.faults[name]

    def _enter(self, row: Placed) -> None:
        for name in row.cleared:
            self._clear(name, row)
        self.comments |= row.comments
        for name in sorted(row.scores, key=lambda name: bool(name.step)):
            try:
                share = read_points(row.scores[name], most := self._most(name)) / (most or 1)
            except ValueError as error:
                self._unusable[name] = row
                self.faults[name] = self._finding(
                    CaseKind.POINTS, f"{error} Correct the table and import it again.", name, row
                )
            else:
                self.faults.pop(name, None)
                self._unusable.pop(name, None)
                self._score(Given(name, share, row.submission.marker, row))

    def _score(self, new: Given) -> None:
        said = [each for each in self._said[new.item] if each.marker == new.marker]
        same_file = [each for each in said if _is_edit(new.row, each.row)]
        # A table that is imported again with more rows must not undo the regrades made since.
        if any(each.share == new.share for each in (*said[-1:], *same_file[-1:])):
            return
        # Going back to an earlier value is as likely a stale copy as a correction.
        corrected = [] if any(each.share == new.share for each in same_file) else same_file
        self._said[new.item].append(new)
        for item in self._covered(new.item):
            others = [
                each for each in self._rivals[item] if each.row is not new.row and each not in corrected
            ]
            self._rivals[item] = [*others, new]

    def _clear(self, name: Item, row: Placed) -> None:
        """An empty row says nothing about the points in another marker's file."""
        assert row.source
        if name in self.faults and _is_edit(row, self._unusable.get(name)):
            del self.faults[name], self._unusable[name]
        standing = [each for item in self._covered(name) for each in self._rivals[item] if each.item == name]
        if erased := [each for each in standing if _is_edit(row, each.row)]:
            for item in self._covered(name):
                self._rivals[item] = [each for each in self._rivals[item] if each not in erased]
            self._said[name] = [each for each in self._said[name] if not _is_edit(row, each.row)]
            self.comments.pop(name, None)
            reason = (
                "Points that this file held when it was last imported are gone from it, and no longer count."
            )
        elif any(
            each.row and each.row.source and each.row.source.key in row.source.revises for each in standing
        ):
            reason = (
                "It lacks points that an earlier copy of it held. Those count, unless you void that copy."
            )
        else:
            return
        self.faults.setdefault(
            name, self._finding(CaseKind.CLEARED, reason, NO_ITEM, row)._replace(text=row.source.name)
        )

    def _conflict(self, rivals: list[Given]) -> Finding:
        def described(each: Given) -> str:
            where = each.row.submission.place if each.row else "a mark by hand"
            points = show_points(each.share * self._most(each.item))
            return f"{points} for {each.item} in {where}" + f" by {each.marker}" * bool(each.marker)

        last = rivals[-1]
        assert last.row
        reason = f"Different points were given: {'; '.join(map(described, rivals))}. The last counts until you decide."
        return self._finding(CaseKind.CONFLICT, reason, last.item, last.row)

    def _finding(self, kind: CaseKind, reason: str, item: Item, row: Placed) -> Finding:
        return Finding(kind, reason, item, row.submission.place, self.work.student, row.key)


def _is_edit(row: Placed | None, earlier: Placed | None) -> bool:
    """Whether the two come from one file, imported again after it was edited."""
    new, old = row and row.source, earlier and earlier.source
    return bool(new and old and new.origin == old.origin and new.key != old.key)
