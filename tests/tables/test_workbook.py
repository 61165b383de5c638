import io
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from autograder.errors import AutograderError
from autograder.rosters import read_roster
from autograder.tables import read_tables

DATA = Path(__file__).parent / "data"
ODS_CELL = '<table:table-cell office:value-type="float" office:value="7"/>'


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def archive(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return data.getvalue()


def ods(*rows):
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        for times, cells in rows
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<sheets><table:table table:name="S">{body}</table:table></sheets>',
        }
    )


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (20481137, "20481137"),
        (204878123456789, "204878123456789"),
        (0.1 + 0.2, "0.3"),
        (5 / 6, "0.833333333333333"),
        ("007", "007"),
        (True, "TRUE"),
        (date(2026, 5, 6), "2026-05-06"),
        (datetime(2026, 9, 14, 18, 3, 22), "2026-09-14T18:03:22"),
        ("#DIV/0!", "#DIV/0!"),
        ("=5/6", "=5/6"),
        ("=a<b", "=a<b"),
        ('="007"', "007"),
    ],
)
def test_cells_become_text_in_their_place(value, text):
    (table,) = read_tables("t.xlsx", xlsx(One=[[], [None, value]]))
    assert [(row.number, row.cells) for row in table.rows] == [(2, ("", text))]


def test_a_calculated_formula_gives_its_result():
    with zipfile.ZipFile(io.BytesIO(xlsx(One=[["=1+1"]]))) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    sheet = "xl/worksheets/sheet2.xml"
    parts[sheet] = parts[sheet].replace(b"</f><v></v>", b"</f><v>2</v>").replace(b"<v />", b"<v>2</v>")
    assert read_tables("t.xlsx", archive(parts))[0].rows[0].cells == ("2",)


def test_ods_with_empty_rows_to_the_end_of_the_sheet():
    filler = '<table:table-cell table:number-columns-repeated="1024"/>'
    (table,) = read_tables("t.ods", ods((1, filler), (2, ODS_CELL + filler), (1_048_570, filler)))
    assert [(row.number, row.cells) for row in table.rows] == [(2, ("7",)), (3, ("7",))]


def test_xls():
    roster = read_roster("registrar.xls", (DATA / "registrar.xls").read_bytes())
    assert [student.label for student in roster.students] == ["20481137", "00731204"]


def test_far_off_cells_are_refused_before_they_are_loaded():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD400000"] = "x"
    book.save(data := io.BytesIO())
    for far in data.getvalue(), ods((400_000, ODS_CELL * 200)):
        with pytest.raises(AutograderError, match="5,000,000 cells"):
            read_tables("t", far)


def test_other_archives_and_bombs_are_refused(monkeypatch):
    with pytest.raises(AutograderError, match="zip archive"):
        read_tables("t.zip", archive({"a.csv": "id\n1"}))
    monkeypatch.setattr("autograder.tables.workbook.MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(AutograderError, match="unpacks to more than 1 MB"):
        read_tables("t.xlsx", archive({"xl/workbook.xml": bytes(10**6 + 1)}))


def test_a_roster_takes_every_sheet_with_its_headings_and_reports_the_others():
    header = ["ID", "Name"]
    data = xlsx(Notes=[["Read me"]], A=[header, [11, "Ann Lee", "repeats"]], B=[["B"], header, [12, "Bo Li"]])
    roster = read_roster("r.xlsx", data)
    assert [student.name for student in roster.students] == ["Ann Lee", "Bo Li"]
    assert roster.skipped == [(1, "all of r.xlsx, sheet 'Notes', which has other headings")]


def test_an_id_longer_than_a_number_cell_keeps_is_refused():
    with pytest.raises(AutograderError, match="row 2: a spreadsheet has rounded"):
        read_roster("r.xlsx", xlsx(A=[["ID", "Name"], [12345678901234567, "Ann Lee"]]))


@pytest.mark.parametrize(
    ("shown_as", "text"), [("0%", "7.25%"), ("0.00%", "7.25%"), ("0.0 %", "7.25%"), ('0"%"', "0.0725")]
)
def test_a_percentage_keeps_its_sign_and_all_its_digits(shown_as, text):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": shown_as})
        sheet.write_row(0, 0, [0.0725, "n/a"], style)
        sheet.write_formula(0, 2, "=A1", style, 0.0725)
        sheet.write(0, 3, 0.5)
    assert read_tables("t.xlsx", data.getvalue())[0].rows[0].cells == (text, "n/a", text, "0.5")


def test_a_percentage_in_xls():
    """The cells have the formats 0%, 0.00%, 0.0 %, 0"%", 0% and General."""
    (table,) = read_tables("t.xls", (DATA / "percentages.xls").read_bytes())
    assert table.rows[0].cells == ("", "30.5%", "7.25%", "100%", "0.0725", "n/a", "0.5")


def test_a_percentage_in_ods():
    value = 'office:value-type="percentage" office:value="0.75"'
    cell = f"<table:table-cell {value}><text:p>75 %</text:p></table:table-cell>"
    assert read_tables("t.ods", ods((1, cell + ODS_CELL)))[0].rows[0].cells == ("75%", "7")


def test_a_roster_skips_a_hidden_sheet_and_says_so():
    header = ["ID", "Name"]
    book = openpyxl.load_workbook(
        io.BytesIO(xlsx(Now=[header, [11, "Ann Lee"]], Old=[header, [12, "Bo Li"]]))
    )
    book["Old"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    roster = read_roster("r.xlsx", data.getvalue())
    assert [student.name for student in roster.students] == ["Ann Lee"]
    assert roster.skipped == [(1, "all of r.xlsx, sheet 'Old', which is hidden")]
