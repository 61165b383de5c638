"""CSV that programs, spreadsheets and `read_tables` all read alike."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from autograder.tables.guards import guard

# The csv module would leave the other separators bare, and a reader could then pick one of them.
_NEEDS_QUOTES = re.compile(r'[,;|\t"\r\n]|^ ')


def write_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 without a byte-order mark, which a plain reader would take for part of the first heading.

    None is an empty cell, and any other value is written as `str` gives it.
    """
    return csv_lines(chain([header], rows))


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows that may be appended to what `write_csv` gives."""
    lines = (",".join(map(_cell, row)) + "\n" for row in rows)
    return "".join(lines).encode(errors="backslashreplace")


def _cell(value: object) -> str:
    return "" if value is None else _quoted(str(value))


@lru_cache(maxsize=4096)  # Most cells repeat.
def _quoted(text: str) -> str:
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
