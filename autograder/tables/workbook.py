"""XLSX, XLS and ODS workbooks, with every cell as text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import date, time

from autograder.errors import AutograderError
from autograder.tables import percentages
from autograder.tables.extent import ods_extent, xlsx_extent
from autograder.tables.table import MAX_UNPACKED_BYTES, Row, build_rows, check_size

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _COMPOUND_FILE)
_STYLES = "xl/styles.xml"

# A formula that nothing has calculated, or whose result is an error. An empty text result is neither.
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c (?![^<>]*t="str")(r="\w+")[^<>]*><f(?: [^<>]*)?>([^<]+)</f>(?:<v ?/>|<v>(?:#[^<]*)?</v>)?</c>'
)


def read_workbook(name: str, data: bytes, hidden: Callable[[str], None]) -> dict[str, list[Row]]:
    """The rows of each visible worksheet, by its name. `hidden` hears the names of the others."""
    try:
        return dict(_sheets(name, _prepare_archive(name, data) if data.startswith(_ZIP) else data, hidden))
    except (AutograderError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the library's Rust code is not an Exception.
        raise AutograderError(
            f"{name} is damaged, has a password or is not a workbook. "
            'Open it in a spreadsheet and save it as XLSX or "CSV UTF-8", without a password.'
        ) from error


def _sheets(name: str, data: bytes, hidden: Callable[[str], None]) -> Iterator[tuple[str, list[Row]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    rows = cells = 0
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        formats = percentages.XlsFormats(data) if data.startswith(_COMPOUND_FILE) else None
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                hidden(about.name)
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            rows += last_row + 1
            cells += (last_row + 1) * (last_column + 1)
            check_size(name, rows, cells)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            if formats:
                formats.rewrite(about.name, values)
            yield about.name, build_rows(name, enumerate((list(map(_text, row)) for row in values), 1))


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case date() | time():
            return value.isoformat()
        case _:
            return str(getattr(value, "value", value))  # An error cell's value is its text, such as #N/A.


def _prepare_archive(name: str, data: bytes) -> bytes:
    """The workbook, checked for size, with percentages and formulas that have no result turned into their text.

    Calamine would read such formulas as empty, and Moodle stores a name that starts with "=" as one.
    """
    prepared = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(prepared, "w") as copy:
        parts = {part.filename: part for part in archive.infolist()}
        if not {"xl/workbook.xml", "content.xml"} & set(parts):
            raise AutograderError(
                f"{name} is a zip archive or a document, not a workbook. Give the table as XLSX, ODS or CSV."
            )
        if sum(part.file_size for part in parts.values()) > MAX_UNPACKED_BYTES:
            raise AutograderError(
                f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit. "
                "Split it, or save the table as CSV."
            )
        styles = percentages.percent_styles(_part(archive, parts[_STYLES])) if _STYLES in parts else set()
        for path, part in parts.items():
            content = _part(archive, part)
            if b"sheetData" in content:
                check_size(name, *xlsx_extent(content))
                content = _FORMULA_WITHOUT_RESULT.sub(
                    rb'<c \1 t="inlineStr"><is><t>=\2</t></is></c>', content
                )
                content = percentages.in_xlsx(content, styles)
            if path == "content.xml":
                check_size(name, *ods_extent(content))
                content = percentages.in_ods(content)
            copy.writestr(path, content)
    return prepared.getvalue()


def _part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    with archive.open(part) as file:
        return file.read(part.file_size)
