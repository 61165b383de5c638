"""Vectors and matrices, as typed by hand or pasted from R, NumPy or a spreadsheet."""

import re
from collections.abc import Callable
from typing import TypeAlias

from autograder.answers.kind import Question, Refused, Unreadable
from autograder.answers.reading.arithmetic import DECIMAL, scalar
from autograder.answers.reading.functions import apply
from autograder.answers.reading.labels import is_label, reads
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import prose
from autograder.answers.reading.text import inside, outline, split

Rows: TypeAlias = list[list[float]]

MAX_ENTRIES = 64

_TRANSPOSED = regex(r"(?<=[)\]}]) ?(?:\^ ?(?:[Tt']|\([Tt]\)|\{[Tt']\})|'|\.?T)$")
_CALL = regex(r"(c|t|array|[mM]atrix|rbind|cbind|list|tensor) ?\(\0*\)")
_LIST = r"(?:\b(?:c|array|matrix|rbind|cbind))?[(\[{]\0*[)\]}]"
_SCALED = regex(rf"(?P<factor>.+?) ?\*? ?(?P<list>{_LIST})")
_DIVIDED = regex(rf"(?P<list>{_LIST}) ?(?P<sign>[*/]) ?(?P<factor>[\w.√]*(?:\(\0*\))?)")
_GROUPS = regex(rf"(?:{_LIST}[\s,;]*)+")
_SEPARATED = regex(r"[,;\t\n]|[\d.)] -?[\d.]")
_R_WRAPPED = regex(r"\n ?\[\d+\] (?=[^\s\[])")
_R_INDEX = regex(r"^ *\[\d+,\] +(?=[^\s\[])|^ *(?:\[,\d+\] *)+\n", re.MULTILINE)
_ROW_END = regex(r"\s*;\s*|\s*\n\s*")
_COMMA = regex(r",|,? and ")
_SPACED_COMMA = regex(r",\s")
_SPACE = regex(r"(?<![-+*/^√\s])\s+(?![*/^%\s]|[-+]\s)")
_ROW_NAME = regex(r"(?:^|(?:[,;\n]| and)? ?)\b([^\W\d_]+)[ _]?(\d) ?[:=] ?")
_ROW_WORDS = frozenset({"row", "r", "cluster", "centre", "center", "centroid"})
_TAB = regex(r"\s*\t\s*")


def read_rows(text: str, *, vector: bool) -> Rows:
    """The rows of a normalized text, all of one length. In a vector, `0,5; 1,5` has decimal commas."""
    if len(re.findall(r"[\s,;]+", text)) > 3 * MAX_ENTRIES:
        raise Refused(f"The answer has more than {MAX_ENTRIES} entries.")
    text = _R_INDEX.sub("", _R_WRAPPED.sub(" ", text))
    rows = _rows(_without_headings(text), vector)
    _check_rectangular(rows)
    if len(rows) * len(rows[0]) > MAX_ENTRIES:
        raise Refused(f"The answer has more than {MAX_ENTRIES} entries.")
    return rows


def without_row_names(text: str, question: Callable[[], Question]) -> str:
    """`row 1: 1 2, row 2: 3 4` as two rows, in the order of their numbers.

    `c1 = (1, 2)` could be a column, so it is a row only if the problem itself writes a point in that way.
    """
    start, *parts = _ROW_NAME.split(text)
    stems = set(parts[::3])
    if len(stems) != 1 or not (
        min(stems).lower() in _ROW_WORDS or f"{min(stems)}_1 = (" in prose(question().text)
    ):
        return text
    rows = sorted(zip(map(int, parts[1::3]), parts[2::3], strict=True))
    numbered = not start and [number for number, _ in rows] == list(range(1, len(rows) + 1))
    return "\n".join(inside(row) or row for _, row in rows) if numbered else text


def with_row_ends(text: str) -> str:
    """`1 1 / 0 10` as two rows. A slash counts only between rows of plain numbers, all of one length."""
    rows = [re.split(",? ", row) for row in text.split(" / ")]
    plain = all(re.fullmatch(DECIMAL, cell) for row in rows for cell in row)
    return text.replace(" / ", "; ") if plain and set(map(len, rows)) == {len(rows[0])} - {1} else text


def _check_rectangular(rows: Rows) -> None:
    if len({len(row) for row in rows}) != 1:
        raise Unreadable("The rows are not all of the same length.")


def _transposed(rows: Rows) -> Rows:
    _check_rectangular(rows)
    return [list(column) for column in zip(*rows, strict=True)]


def _without_headings(text: str) -> str:
    """Drops the column and row names of a printout from R."""
    heading, *lines = (line.split() for line in text.strip().split("\n"))
    if not lines or not all(re.fullmatch(r"\(Intercept\)|[A-Za-z][\w.]*", name) for name in heading):
        return text.strip()
    rows = [line[1:] if line and line[0][0].isalpha() else line for line in lines]
    numeric = all(len(row) == len(heading) and all(re.fullmatch(DECIMAL, c) for c in row) for row in rows)
    named = all(map(is_label, heading)) and not any(reads(name, scalar) for name in heading)
    return "\n".join(map(" ".join, rows)) if numeric and named else text.strip()


def _rows(text: str, vector: bool) -> Rows:
    if found := _TRANSPOSED.search(text):
        return _transposed(_rows(text[: found.start()], vector))
    masked = outline(text)
    if found := _CALL.fullmatch(masked):
        return _call(found[1], text[text.index("(") + 1 : -1], vector)
    if (body := inside(text)) is not None:
        return _rows(body, vector)
    if masked[:1] + masked[-1:] == "<>":
        return _rows(text[1:-1].strip(), vector)
    if _GROUPS.fullmatch(masked) and not re.fullmatch(_LIST, masked):
        groups = [text[found.start() : found.end()] for found in re.finditer(_LIST, masked)]
        if all(map(_SEPARATED.search, groups)) or all(group[0] == "[" for group in groups):
            return [_flat(_rows(group, vector=True)) for group in groups]
    for pattern in (_DIVIDED, _SCALED):
        if (found := pattern.fullmatch(masked)) and (scaled := _scaled(text, found, vector)):
            return scaled
    lines = split(text.strip("; \n"), _ROW_END)
    if vector and all(line.endswith(",") for line in lines[:-1]):
        lines = [" ".join(lines)]
    if vector and len(lines) > 1 and all(re.fullmatch(r"[-+]?\d+,\d+|[^,\s]+", line) for line in lines):
        return [[scalar(line)] for line in lines]
    if vector and ";" in masked:
        return [[scalar(line)] for line in lines]
    return [[scalar(cell) for cell in _cells(line.removesuffix(","))] for line in lines]


def _scaled(text: str, found: re.Match[str], vector: bool) -> Rows | None:
    """A list with a common factor before or after it."""
    entries, factor = (text[slice(*found.span(part))] for part in ("list", "factor"))
    if not _SEPARATED.search(entries) or re.search(r"[,;\n]|[\w)] ?[-+]|choose$", outline(factor)):
        return None
    number = -1.0 if factor == "-" else scalar(factor)
    sign = found.groupdict().get("sign", "*")
    return [[apply(sign, [entry, number]) + 0.0 for entry in row] for row in _rows(entries, vector)]


def _cells(line: str) -> list[str]:
    masked = outline(line)
    if "\t" in masked and not _SPACED_COMMA.search(masked):
        return split(line, _TAB)
    if not _COMMA.search(masked):
        return split(line, _SPACE)
    if "." not in masked and re.search(r"\d,\d", masked):
        if not _SPACED_COMMA.search(masked):
            if len(cells := split(line, _SPACE)) > 1:
                return cells
        elif re.search(r"(?<!\d)0,\d\d", masked):
            return split(line, _SPACED_COMMA)
        else:
            raise Unreadable("It is unclear which commas separate entries. Use decimal points.")
    return split(line.replace(", and ", ", "), _COMMA)


def _flat(rows: Rows) -> list[float]:
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        raise Unreadable("The lists are nested too deeply.")
    return [entry for row in rows for entry in row]


def _call(name: str, arguments: str, vector: bool) -> Rows:
    parts = split(arguments, re.compile(","))
    if name == "c":
        return [[scalar(part) for part in parts]]
    if name in {"rbind", "cbind"}:
        rows = [_flat(_rows(part, vector=True)) for part in parts]
        return rows if name == "rbind" else _transposed(rows)
    if name == "matrix" and re.match(r"(?:data ?= ?)?c\(", parts[0]):
        return _r_matrix(_flat(_rows(parts[0][parts[0].index("c(") :], vector=True)), parts[1:])
    rows = _rows(arguments.strip(), vector)
    # R's c(…) is a column, so its transpose is the row that it was read as.
    return _transposed(rows) if name == "t" and not arguments.startswith("c(") else rows


def _r_matrix(entries: list[float], arguments: list[str]) -> Rows:
    """R's matrix(data, nrow, ncol, byrow), which fills by column unless told otherwise."""
    pairs = [argument.replace(" ", "").rpartition("=") for argument in arguments]
    given = {name: value for name, _, value in pairs if name}
    free = [name for name in ("nrow", "ncol", "byrow") if name not in given]
    given |= zip(free, [value for name, _, value in pairs if not name], strict=False)
    complete = len(given) == len(arguments)
    by_row = {"TRUE": True, "T": True, "FALSE": False, "F": False}.get(given.pop("byrow", "F"))
    if complete and by_row is not None:
        for height in range(len(entries), 0, -1):
            width, left_over = divmod(len(entries), height)
            if not left_over and given.items() <= {"nrow": str(height), "ncol": str(width)}.items():
                if by_row:
                    return [entries[row * width : (row + 1) * width] for row in range(height)]
                return [entries[row::height] for row in range(height)]
    raise Unreadable("The arguments of matrix(…) do not fit its entries.")
