"""A long table that is searched, sorted and cut into pages by its address, for the macros of staff/parts.html."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from flask import request

from autograder.web.caller import address_with

Row = TypeVar("Row")

PAGE_LENGTH = 100


class Listing(Generic[Row]):
    """`words` gives the text of a row that is searched. `orders` has a sort key for each sortable column."""

    def __init__(
        self, rows: Iterable[Row], words: Callable[[Row], str], orders: Mapping[str, Callable[[Row], Any]]
    ) -> None:
        self.search, sort = request.args.get("q", "").strip(), request.args.get("sort", "")
        self.order, self.descending = sort.removeprefix("-"), sort.startswith("-")
        found = list(rows)
        if wanted := self.search.casefold().split():
            found = [row for row in found if all(map(words(row).casefold().__contains__, wanted))]
        if self.order in orders:
            found.sort(key=orders[self.order], reverse=self.descending)
        self.count, self.pages = len(found), max(math.ceil(len(found) / PAGE_LENGTH), 1)
        self.page = min(max(request.args.get("page", 1, int), 1), self.pages)
        self.rows = found[(self.page - 1) * PAGE_LENGTH :][:PAGE_LENGTH]

    def sorted_by(self, column: str) -> str:
        """The address that sorts by the column, or the other way if it is sorted by it."""
        return address_with(sort="-" * (self.order == column and not self.descending) + column, page="")

    def at_page(self, page: int) -> str:
        return address_with(page=str(page))
