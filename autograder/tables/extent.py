"""The rows and cells that a worksheet spans, found before it is loaded.

Calamine allocates the whole rectangle, so one far-off cell would end the process for lack of memory.
"""

import re
from functools import reduce
from xml.parsers import expat

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})([0-9]+)["'][^<>]{0,200}(?<!/)>""")


def xlsx_extent(worksheet: bytes) -> tuple[int, int]:
    height = 0
    columns = set()
    for cell in _FILLED_CELL.finditer(worksheet):
        columns.add(cell[1].upper())
        height = max(height, int(cell[2]))
    return height, height * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def ods_extent(content: bytes) -> tuple[int, int]:
    """The sum over all sheets, which are loaded together. Empty cells that end a sheet do not count."""
    sheets: list[tuple[int, int]] = []
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "table:table":
            sheets.append((0, 0))
            row = 0
        elif tag == "table:table-row":
            row += int(attributes.get("table:number-rows-repeated", 1))
            column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                sheets[-1] = row, max(column, sheets[-1][1])

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return sum(height for height, _ in sheets), sum(height * width for height, width in sheets)
