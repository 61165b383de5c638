"""The logo, the cover page, the formula sheet, the tables and appended pages."""

import io
import zipfile

import pypdfium2
import pytest
import typst
from PIL import Image
from pypdf import PdfReader
from scipy import stats

from autograder.paper.handwriting.printed import PrintedSheet
from autograder.paper.piles import read_piles
from autograder.rendering.statistical_tables import Distribution, tables_of

EXAM = """\
title = "Final"
versions = 1
{settings}
[[problem]]
id = "knn"
points = 10
"""
EVERYTHING = """\
logo = "images/crest.png"
cover_page = true
formula_sheet = "formulas.md"
tables = ["z", "χ²"]
append = "output.pdf"
"""


@pytest.fixture
def department(course):
    Image.new("RGB", (90, 30), "navy").save(course.write("images/crest.png", b""))
    course.write("formulas.md", "# Useful formulas\r\n\r\nThe pooled variance is $s_p^2$.\r\n")
    pages = "= Software output\n#lorem(200)\n#set page(flipped: true)\n= A wide page\n#lorem(200)"
    course.write("output.pdf", typst.compile(pages.encode()))
    return course


def generate(course, settings, *options, status=0):
    course.write("final.toml", EXAM.format(settings=settings))
    inside = type(course)(course / "problems")
    return inside.run("generate", "final.toml", *options, status=status)


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_a_sheet_has_them_all_in_order_from_any_folder_and_the_same_bytes_each_time(department):
    generate(department, EVERYTHING)
    path = department / "handouts/final/A.pdf"
    wanted = ["Total 10", "Problem 1", "Useful formulas", "0.9750", "3.841", "Software output", "A wide page"]
    pages = pages_of(path)
    assert [text in page for text, page in zip(wanted, pages, strict=True)] == [True] * 7
    assert "Problem 1." not in pages[0] and "Page 7 of 7" in pages[6]
    with pypdfium2.PdfDocument(first := path.read_bytes()) as pdf:
        assert (0, 0, 128) in pdf[0].render().to_pil().convert("RGB").get_flattened_data()
    generate(department, EVERYTHING)
    assert path.read_bytes() == first


def test_the_scanner_knows_every_page_and_finds_no_writing_on_it(department):
    generate(department, EVERYTHING)
    sheet = PrintedSheet.from_pdf((department / "handouts/final/A.pdf").read_bytes())
    with pypdfium2.PdfDocument(sheet.pdf) as pdf:
        scans = [page.render(scale=150 / 72, grayscale=True).to_pil() for page in pdf]
    first, *others = (scan.rotate(0.7, Image.BICUBIC, fillcolor=255) for scan in scans)
    first.save(path := department / "scan.tiff", save_all=True, append_images=others)
    [pile] = read_piles(lambda code: sheet, [(path, path.name)])
    assert [(page.number, page.is_unused) for page in pile.pages] == [(n, True) for n in range(1, 8)]
    assert sheet.pages[0].name and sheet.pages[0].id


def test_other_appended_pages_give_the_sheet_another_code(department):
    codes = set()
    for text in b"One", b"Another":
        department.write("output.pdf", typst.compile(text))
        generate(department, 'append = ["output.pdf"]')
        codes.add(PrintedSheet.from_pdf((department / "handouts/final/A.pdf").read_bytes()).code)
    assert len(codes) == 2


def test_html_and_exports_have_what_they_can_show(department):
    generate(department, EVERYTHING, "--format", "html")
    page = (department / "handouts/final/A.html").read_text(encoding="utf-8")
    for text in 'alt="Logo"', "<summary>Useful formulas", "0.9750", 'download="output.pdf"':
        assert text in page
    assert "LMS: append." in department.run("export", "final.toml", "--to", "canvas", "-n", 1).output
    with zipfile.ZipFile(next((department / "private/final").glob("*.zip"))) as package:
        [quiz] = (package.read(name).decode() for name in package.namelist() if "assessment_meta" in name)
    assert "Useful formulas" in quiz and "0.9750" in quiz
    notes = department.run("export", "final.toml", "--to", "moodle", "-n", 1).output
    assert "formula_sheet, tables, append" in notes


def test_the_courses_logo_is_the_default(department):
    department.write("course.toml", 'logo = "images\\\\crest.png"')
    for settings, shown in ("", True), ('logo = ""', False):
        generate(department, settings, "--format", "html")
        assert ('alt="Logo"' in (department / "handouts/final/A.html").read_text(encoding="utf-8")) == shown
    department.write("course.toml", 'logo = "crest.png"')
    assert "course.toml, line 1 (logo): There is no file" in generate(department, "", status=1).output


def test_a_templates_picture_is_found_from_any_folder(department):
    department.write("templates/rules.txt", '#box(image("images/crest.png", alt: "Crest"))')
    generate(department, "")
    assert len(PdfReader(department / "handouts/final/A.pdf").pages[0].images) == 1


def test_appended_pages_never_cover_the_questions_of_a_courses_own_template(department):
    department.write("templates/sheet.typ", '{## Template edition 2 #}{% extends "base.typ" %}')
    assert "leaves no pages" in generate(department, 'append = "output.pdf"', status=1).output


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('logo = "output.pdf"', "(logo): output.pdf can't be read as a picture"),
        ('formula_sheet = "output.pdf"', "under `append`"),
        ('formula_sheet = "broken.md"', "line 3 (formula_sheet)"),
        ('append = ["formulas.md"]', "(append): formulas.md can't be read as a PDF"),
        ('append = ["long.pdf"]', "41 pages"),
        ('append = ["images"]', "relative to the course's folder"),
        ('tables = ["binomial"]', "'z', 't', 'chi2' or 'f'"),
    ],
)
def test_a_fault_names_its_setting_and_issues_nothing(department, settings, message):
    department.write("broken.md", r"$\nosuch$")
    with pypdfium2.PdfDocument.new() as pdf, io.BytesIO() as file:
        for _ in range(41):
            pdf.new_page(100, 100)
        pdf.save(file)
        department.write("long.pdf", file.getvalue())
    assert message in generate(department, settings, status=1).output
    assert "has not been issued" in department.run("score-sheet", "final.toml", status=1).output


def entries(table):
    header, _, *rows = (line.strip("| ").split(" | ") for line in table.text.splitlines() if line[:1] == "|")
    for first, *cells in rows:
        row = 1e9 if "infty" in first else float(first.strip("*"))
        yield from ((row, float(column), cell) for column, cell in zip(header[1:], cells, strict=True))


@pytest.mark.parametrize(
    ("distribution", "number", "row", "column", "printed"),
    [
        ("z", 0, 1.9, 0.06, "0.9750"),
        ("t", 0, 10, 0.025, "2.228"),
        ("t", 0, 1e9, 0.005, "2.576"),
        ("chi2", 0, 5, 0.05, "11.070"),
        ("chi2", 0, 10, 0.975, "3.247"),
        ("f", 0, 10, 3, "3.71"),
        ("f", 0, 1e9, 2, "3.00"),
        ("f", 1, 20, 5, "3.29"),
        ("f", 2, 1, 1, "4052"),
    ],
)
def test_the_tables_agree_with_printed_ones(distribution, number, row, column, printed):
    assert (row, column, printed) in entries(tables_of(Distribution(distribution))[number])


def test_each_critical_value_brackets_its_area():
    tails = [
        (tables_of(Distribution.T)[0], lambda x, df, area: stats.t.sf(x, df) - area),
        (tables_of(Distribution.CHI2)[0], lambda x, df, area: stats.chi2.sf(x, df) - area),
        (tables_of(Distribution.F)[0], lambda x, below, above: stats.f.sf(x, above, below) - 0.05),
    ]
    for table, excess in tails:
        for row, column, cell in entries(table):
            half = 0.501 * 10 ** -len(cell.partition(".")[2])
            assert excess(float(cell) - half, row, column) > 0 > excess(float(cell) + half, row, column)
