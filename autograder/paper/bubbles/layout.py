"""Sets fields on pages, in reading order."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.paper.bubbles.fields import GAP, Sizes
from autograder.paper.bubbles.page import HEIGHT, Field

_TOP, _BOTTOM = 134, HEIGHT - 56
_STACK = 356  # Short fields stand below each other, up to the height of a grid.


@dataclass
class _Filling:
    """A page that is being filled, row by row and from left to right."""

    sizes: Sizes
    fields: list[Field] = field(default_factory=list)
    row_top: int = _TOP
    row_bottom: int = _TOP
    slot: int = 0
    """Where the last field starts. It is `slots` wide, and ends at `below`."""
    slots: int = 0
    below: int = _TOP

    def add(self, new: Field) -> bool:
        slots = math.ceil(max(panel.x + panel.width for panel in new.panels) / self.sizes.slot)
        height = max(panel.y + panel.height for panel in new.panels)
        if slots <= self.slots and self.below + height <= min(self.row_top + _STACK, _BOTTOM):
            top = self.below
        elif self.slot + self.slots + slots <= self.sizes.across and self.row_top + height <= _BOTTOM:
            top, self.slot, self.slots = self.row_top, self.slot + self.slots, slots
        elif self.row_bottom + height <= _BOTTOM:
            top = self.row_top = self.row_bottom
            self.slot, self.slots = 0, slots
        else:
            return False
        self.fields.append(
            new._replace(panels=[p.moved(self.slot * self.sizes.slot, top) for p in new.panels])
        )
        self.below = top + height + GAP
        self.row_bottom = max(self.row_bottom, self.below)
        return True


def paginate(fields: Iterable[Field], sizes: Sizes, identity: Field | None) -> list[list[Field]]:
    """Every page starts with the identity, if there is one, so that no page depends on another."""
    pages: list[_Filling] = []
    for each in fields:
        if not (pages and pages[-1].add(each)):
            pages.append(_Filling(sizes))
            fits = all(pages[-1].add(first) for first in (identity, each) if first)
            assert fits, "No field is higher than two grids."
    return [page.fields for page in pages]
