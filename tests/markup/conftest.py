import io
from importlib.resources import files

import pytest
import typst
from pypdf import PdfReader

DEFINITIONS = files("autograder.templates").joinpath("markup.typ").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def pdf():
    """Compiles Typst markup as a sheet would, and returns the PDF."""
    compiler = typst.Compiler(ignore_system_fonts=True)

    def compile_markup(markup, width="16cm"):
        setup = f'#set document(title: "Test")\n#set page(width: {width}, margin: 1cm)\n'
        source = f'{DEFINITIONS}\n{setup}#set text(font: "New Computer Modern")\n#[{markup}]'
        return compiler.compile(source.encode(), format="pdf", pdf_standards="ua-1")

    return compile_markup


@pytest.fixture(scope="session")
def printed(pdf):
    """The text that Typst markup prints, without its white space."""
    return lambda markup: "".join(
        "".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf(markup))).pages
    )
