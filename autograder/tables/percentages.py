"""Cells that show a percentage, rewritten as that text.

Calamine reads no number formats, so 75% would come out as 0.75, which is another number of points.
"""

import re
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
        if "%" in _LITERAL.sub("", each.get("formatCode", ""))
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


def _percentage(number: bytes) -> bytes:
    return b"%.15g%%" % (100 * float(number))
