"""Cells that show a percentage, rewritten as that text.

Calamine reads no number formats, so 75% would come out as 0.75, which is another number of points.
"""

import re
from io import StringIO
from typing import Any
from xml.etree import ElementTree

_BUILT_IN_FORMATS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\[\]]*\]')  # A percent sign in these scales nothing.
_NUMBER = rb"(-?[0-9.]+(?:[eE][+-]?[0-9]+)?)"
_XLSX_NUMBER = re.compile(
    rb'<c (?=[^<>]*\bs="([0-9]+)")(?![^<>]*\bt="[^n])([^<>]*)>(?:<f\b[^<>]*>(?:[^<>]*</f>)?)?<v>%b</v></c>'
    % _NUMBER
)
_ODS_PERCENTAGE = re.compile(rb'office:value-type="percentage"\s+office:value="%b"' % _NUMBER)


def percent_styles(styles: bytes) -> set[bytes]:
    """The numbers of an XLSX workbook's cell styles that show a percentage."""
    root = ElementTree.fromstring(styles)
    formats = _BUILT_IN_FORMATS | {
        each.get("numFmtId")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
        if _shows_percent(each.get("formatCode", ""))
    }
    cell_styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number for number, style in cell_styles if style.get("numFmtId") in formats}


def in_xlsx(worksheet: bytes, styles: set[bytes]) -> bytes:
    def rewritten(cell: re.Match[bytes]) -> bytes:
        style, attributes, number = cell.groups()
        if style not in styles:
            return cell[0]
        attributes = attributes.replace(b't="n"', b"")
        return b'<c %b t="inlineStr"><is><t>%b</t></is></c>' % (attributes, _percentage(number))

    return _XLSX_NUMBER.sub(rewritten, worksheet) if styles else worksheet


def in_ods(content: bytes) -> bytes:
    text = b'office:value-type="string" office:string-value="%b"'
    return _ODS_PERCENTAGE.sub(lambda cell: text % _percentage(cell[1]), content)


class XlsFormats:
    """An XLS file is not text that could be rewritten, so its formats are read beside its values."""

    def __init__(self, data: bytes) -> None:
        import xlrd

        self._book = book = xlrd.open_workbook(
            file_contents=data,
            logfile=StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # Some web applications write a sloppy container.
        )
        formats = {key for key, each in book.format_map.items() if _shows_percent(each.format_str or "")}
        self._styles = {style.xf_index for style in book.xf_list if style.format_key in formats}

    def rewrite(self, sheet: str, rows: list[list[Any]]) -> None:
        """The rows are the worksheet's values, from its first cell on."""
        if not self._styles:
            return
        cells = self._book.sheet_by_name(sheet)
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                if type(value) in (int, float) and cells.cell_xf_index(y, x) in self._styles:
                    row[x] = _percentage(value).decode()
        self._book.unload_sheet(sheet)


def _shows_percent(format: str) -> bool:
    return "%" in _LITERAL.sub("", format)


def _percentage(number: bytes | float) -> bytes:
    return b"%.15g%%" % (100 * float(number))
