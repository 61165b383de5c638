"""What a department puts around the questions: a logo, a cover page, formulas, tables and pages of its own."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from autograder.authoring.beside import files_beside
from autograder.errors import AutograderError
from autograder.files import read_text, state_of
from autograder.rendering.appending import Appended, read_appended
from autograder.rendering.pictures import Picture, read_picture
from autograder.rendering.statistical_tables import Distribution, tables_of
from autograder.rendering.typesetter import Typesetter

Loaded = TypeVar("Loaded")

_TITLE = re.compile(r"\s*# +(.+)\n")


@dataclass(frozen=True, eq=False)
class FormulaSheet:
    title: str
    text: str
    path: Path
    files: Mapping[str, str]


@dataclass(frozen=True)
class Extras:
    """Only the files' paths travel with each document. Each is read once, and again when it has changed."""

    logo: Path | None = None
    cover_page: bool = False
    formula_sheet: Path | None = None
    tables: tuple[Distribution, ...] = ()
    append: tuple[Path, ...] = ()

    @property
    def picture(self) -> Picture | None:
        return _loaded(read_picture, self.logo) if self.logo else None

    @property
    def appended(self) -> list[Appended]:
        return [_loaded(read_appended, path) for path in self.append]

    @property
    def stamps(self) -> tuple[object, ...]:
        """Differs once one of the files has changed."""
        return tuple(map(state_of, self.paths))

    @property
    def paths(self) -> list[Path]:
        """The files that the settings name, and the formula sheet's pictures."""
        named = [path for path in (self.logo, self.formula_sheet, *self.append) if path]
        if (sheet := self.formula_sheet) and sheet.is_file() and _is_markdown(sheet):
            return [*named, *(sheet.parent / name for name in files_beside(sheet, read_text(sheet)))]
        return named

    def references(self, setter: Typesetter) -> list[dict[str, Any]]:
        """The formula sheet and the tables, as their templates print them."""
        found = [(setter, table.title, table.text, True) for each in self.tables for table in tables_of(each)]
        if self.formula_sheet:
            sheet = _remembered(_read_formulas, self.formula_sheet, self.stamps)
            found.insert(0, (setter.of(sheet), sheet.title, sheet.text, False))
        return [
            {"title": own.inline(title), "text": own.block(text), "is_table": is_table}
            for own, title, text, is_table in found
        ]


def _is_markdown(path: Path) -> bool:
    return path.suffix.casefold() in (".md", ".txt")


def _read_formulas(path: Path) -> FormulaSheet:
    if not _is_markdown(path):
        raise AutograderError(
            f"{path.name} must be a Markdown file, named .md. List a PDF under `append` instead."
        )
    text = read_text(path).replace("\r\n", "\n")
    title = _TITLE.match(text)
    body = text[title.end() :] if title else text
    return FormulaSheet(title[1] if title else "Formulas", body, path, files_beside(path, text))


def _loaded(read: Callable[[Path], Loaded], path: Path) -> Loaded:
    found: Loaded = _remembered(read, path, state_of(path))
    return found


@lru_cache(maxsize=32)
def _remembered(read: Callable[[Path], Any], path: Path, stamp: object) -> Any:
    return read(path)
