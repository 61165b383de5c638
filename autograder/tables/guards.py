"""The marks that keep a spreadsheet from running text as a formula."""

import re

# Text that already looks guarded is guarded again, so that removing one mark always restores it.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"-|-([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_TEXT_FORMULA = re.compile(r'="((?:[^"]|"")*+)"')


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguard(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith('="') and (match := _TEXT_FORMULA.fullmatch(cell)):
        return match[1].replace('""', '"')
    return cell
