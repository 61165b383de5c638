"""Any file that holds answers. Its content, not its extension, tells its format."""

import re
from dataclasses import dataclass, replace

from autograder.errors import AutograderError
from autograder.files import decode
from autograder.submissions import archives
from autograder.submissions.answers import unusable
from autograder.submissions.archives import Allowance, Archive
from autograder.submissions.saved import pdf_fault, read_saved, sheet_itself
from autograder.submissions.submission import Submission
from autograder.submissions.tabular import as_text, read_tabular
from autograder.submissions.times import TimeRules
from autograder.submissions.typed import html_text, read_typed
from autograder.submissions.uploaders import Uploader, uploader_of
from autograder.tables import MAX_BYTES, Table, read_tables
from autograder.tables.workbook import SIGNATURES as WORKBOOK_SIGNATURES

MAX_FILE_BYTES = 200_000_000
MAX_UPLOADED_TEXT = 1_000_000

_JSON = re.compile(r'\s*\{\s*("|\}|$)')
_PAGE = re.compile(r"\s*<(!|\?xml|html|head|meta|body|div|p\b|h1|table)", re.IGNORECASE)
_CANVAS_TITLE = re.compile(r"<h1>[^<]*</h1>")
_NOT_TEXT = re.compile(r"[\x00-\x08]|^\{\\rtf")
_OTHER_KIND = (
    "Answers can't be read from this kind of file. Ask for the file that the sheet saves, or type the answers "
    "into a table."
)


@dataclass(frozen=True)
class _Source:
    """Where a file came from."""

    rules: TimeRules
    allowance: Allowance
    uploader: Uploader | None = None
    depth: int = 0


def read_submissions(
    name: str, data: bytes, *, day_first: bool | None = None, times_matter: bool = False
) -> list[Submission]:
    """Everything that a file holds, in its order. What can't be used is there too, with its `fault`.

    `day_first` settles dates such as 05/06/2027. With `times_matter`, a time must be certain.
    """
    name = name.encode(errors="backslashreplace").decode()
    if len(data) > MAX_FILE_BYTES:
        raise AutograderError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit. Split it, or unpack it."
        )
    source = _Source(TimeRules(day_first, times_matter), Allowance())
    # A download that was unpacked into a folder still holds students' uploads.
    if uploader := uploader_of(name):
        return _read_upload(name, data, source, uploader)
    return _read(name, data, source)


def _read(place: str, data: bytes, source: _Source) -> list[Submission]:
    if data.startswith(archives.SIGNATURES):
        archive = Archive(place, data, source.allowance)
        if not archive.is_document:
            return _read_archive(place, archive, source)
    if data.startswith(b"%PDF-"):
        return [pdf_fault(place)]
    # The table reader refuses what is too large, without decoding it.
    text = "" if data.startswith(WORKBOOK_SIGNATURES) or len(data) > MAX_BYTES else decode(data) or ""
    if sheet := _PAGE.match(text) and sheet_itself(place, text):
        return [sheet]
    if source.uploader:
        return _read_own_answers(place, data, text, source.uploader)
    if _JSON.match(text):
        return [read_saved(place, text)]
    try:
        return read_tabular(_tables(place, data), source.rules)
    except AutograderError:
        typed = read_typed(place, text[:MAX_UPLOADED_TEXT])
        if typed.identifiers and len(text) <= MAX_UPLOADED_TEXT:
            return [typed]
        raise


def _tables(place: str, data: bytes) -> list[Table]:
    if tables := read_tables(place, data):
        return tables
    raise AutograderError(f"{place} is empty. Check that it was saved and downloaded in full.")


def _read_archive(place: str, archive: Archive, source: _Source) -> list[Submission]:
    if source.depth >= archives.MAX_DEPTH:
        raise AutograderError(
            f"{place} is nested in {archives.MAX_DEPTH} other archives, which is past the limit. Unpack it."
        )
    if not archive.files:
        raise AutograderError(f"{place} is an empty archive. Download it again.")
    inner = replace(source, depth=source.depth + 1)
    among_uploads = any(uploader_of(path) for path, _ in archive.files)
    found = []
    for path, part in archive.files:
        where = f"{place}, {path}"
        # Inside an upload, the student chose the names.
        uploader = None if source.uploader else uploader_of(path, among_uploads=among_uploads)
        try:
            data = archive.read(where, part)
            found += _read_upload(where, data, inner, uploader) if uploader else _read(where, data, inner)
        except AutograderError as error:
            fault = _fault(where, error)
            found.append(uploader.claim(fault) if uploader else fault)
    return found


def _read_upload(place: str, data: bytes, source: _Source, uploader: Uploader) -> list[Submission]:
    try:
        found = _read(
            place, data, replace(source, allowance=source.allowance.for_upload(), uploader=uploader)
        )
    except AutograderError as error:
        found = [_fault(place, error)]
    return list(map(uploader.claim, found))


def _read_own_answers(place: str, data: bytes, text: str, uploader: Uploader) -> list[Submission]:
    """What a file that one student made says about that student."""
    if len(text) > MAX_UPLOADED_TEXT:
        return [
            unusable(place, f"It has more than {MAX_UPLOADED_TEXT:,} characters, which is the limit.", text)
        ]
    if _NOT_TEXT.search(text):
        return [unusable(place, _OTHER_KIND)]
    if _PAGE.match(text):
        return [
            read_typed(place, html_text(_CANVAS_TITLE.sub("", text, count=1) if uploader.titled else text))
        ]
    tables: list[Table] = []
    try:
        if _JSON.match(text):
            return [read_saved(place, text)]
        tables = _tables(place, data)
        found = read_tabular(tables, TimeRules(day_first=False), anonymous=True)
    except AutograderError as error:
        if _JSON.match(text):
            return [_fault(place, error, text)]
        if not (text or tables):
            return [unusable(place, _OTHER_KIND) if data else _fault(place, error)]
        return [_read_lines(place, text, tables)]
    students = {tuple(each.identifiers.items()) for each in found if each.identifiers}
    if len(students) > 1 or not found or any(each.scores or each.comments for each in found):
        fault = (
            "By its name this is one student's upload, but the table does not hold one student's answers. "
            "If it is your own table, rename it."
        )
        return [unusable(place, fault, "\n".join(map(as_text, tables)))]
    return found


def _read_lines(place: str, text: str, tables: list[Table]) -> Submission:
    """Typed lines, or else two columns without a header."""
    typed = read_typed(place, text)
    if typed.fault and tables and all(not any(row.cells[2:]) for table in tables for row in table.rows):
        return read_typed(place, "\n".join(map(as_text, tables)))
    return typed if text else unusable(place, typed.fault, "\n".join(map(as_text, tables)))


def _fault(place: str, error: AutograderError, text: str = "") -> Submission:
    """The error as a fault, which is shown after its place."""
    rest = str(error).removeprefix(place)
    reason = f"It{rest}" if rest.startswith(" ") else rest.lstrip(",: ")
    return unusable(place, reason[:1].upper() + reason[1:], text)
