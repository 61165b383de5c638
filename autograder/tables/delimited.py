"""CSV and its relatives: the separator, and records with their line numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from autograder.errors import AutograderError
from autograder.files import decode
from autograder.tables.headings import recognise
from autograder.tables.table import HEADER_SEARCH_ROWS, Row, build_rows

_SEPARATORS = ",;\t|"  # In order of preference.

_SAMPLE_CHARACTERS = 200_000
_SAMPLE_RECORDS = 200
_DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_MARKUP = re.compile(r"\s*<(!doctype|html|head|meta|table|\?xml)", re.IGNORECASE)
_NUMBER = re.compile(r"[\s\d.,+-]+")


def read_delimited(name: str, data: bytes) -> list[Row]:
    text = _decode(name, data)
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
    return build_rows(name, _records(name, text, separator))


def _decode(name: str, data: bytes) -> str:
    text = decode(data)
    start = (text or "")[:4096]
    if data.startswith(b"%PDF-"):
        kind = "a PDF"
    elif text is None or len(_CONTROL.findall(start)) > 4 + len(start) / 20:
        kind = "a binary file, or text in an unusual encoding"
    elif _MARKUP.match(start):
        kind = "a web page or XML"
    else:
        return text
    raise AutograderError(f'{name} is {kind}. Save the table from a spreadsheet as XLSX or "CSV UTF-8".')


def _records(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = "a cell opens with a quote that is not closed at the cell's end"
        if "limit" in str(error):
            fault += f", or is longer than the limit of {csv.field_size_limit():,} characters"
        raise AutograderError(
            f'{name}, line {line}: {fault}. Put quotes around the whole cell, and write "" for a quote in it.'
        ) from None


def _fit(sample: str, separator: str) -> tuple[int, bool, int, int]:
    """How well a separator splits the text into a table; larger is better.

    Answers such as P(A|B,C) can split as evenly as the real columns do, so the header counts first:
    its known headings, then that it holds words, and only then how many rows are of one width.
    """
    records = []
    with suppress(AutograderError):
        for _, cells in islice(_records("", sample, separator), _SAMPLE_RECORDS):
            if len(cells) > 1 and "".join(cells).strip():
                records.append(cells)
    whole = [cells for cells in records if not any(map(_is_fragment, cells))]
    known = max(
        (len(set(filter(None, map(recognise, cells)))) for cells in records[:HEADER_SEARCH_ROWS]), default=0
    )
    if not whole:
        return known, False, 0, 0
    count, width = max((count, width) for width, count in Counter(map(len, whole)).items())
    header = next(cells for cells in whole if len(cells) >= width)
    return known, not any(map(_NUMBER.fullmatch, header)), count, width


def _is_fragment(cell: str) -> bool:
    """Whether the cell looks cut out of the middle of quotes or brackets."""
    return cell.count('"') % 2 == 1 or sum(map(cell.count, "([{")) > sum(map(cell.count, ")]}"))
