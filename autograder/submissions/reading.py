"""Any file that holds answers. Its content, not its extension, tells its format."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo

from autograder.errors import AutograderError
from autograder.files import decode
from autograder.submissions import archives
from autograder.submissions.answers import refused
from autograder.submissions.archives import Allowance, Archive
from autograder.submissions.saved import is_json, pdf_fault, read_saved, sheet_itself
from autograder.submissions.submission import Submission
from autograder.submissions.tabular import read_tabular
from autograder.submissions.times import TimeRules
from autograder.submissions.typed import MAX_CHARACTERS, is_page, read_typed
from autograder.submissions.uploaders import Uploader, uploader_of
from autograder.submissions.uploads import read_own_answers
from autograder.tables import MAX_BYTES, read_tables
from autograder.tables.workbook import SIGNATURES as WORKBOOK_SIGNATURES

MAX_FILE_BYTES = 200_000_000
_HIDDEN = "{}, sheet {!r} is hidden, so it was skipped. If it should count, unhide it."


@dataclass(frozen=True)
class _Source:
    """Where a file came from."""

    rules: TimeRules
    allowance: Allowance
    note: Callable[[str], None]
    skip: Container[str]
    uploader: Uploader | None = None
    depth: int = 0


def read_submissions(
    name: str,
    data: bytes,
    *,
    day_first: bool | None = None,
    times_matter: bool = False,
    zone: tzinfo = UTC,
    note: Callable[[str], None] = lambda text: None,
    skip: Container[str] = (),
) -> list[Submission]:
    """Everything that a file holds, in its order. What can't be used is there too, with its `fault`.

    `day_first` settles dates such as 05/06/2027. With `times_matter`, a time must be certain. `zone` is the
    course's. `note` hears what was skipped. `skip` has the places in a zip that the caller reads itself.
    """
    name = name.encode(errors="backslashreplace").decode()
    if len(data) > MAX_FILE_BYTES:
        raise AutograderError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit. Split it, or unpack it."
        )
    source = _Source(TimeRules(day_first, times_matter, zone), Allowance(), note, skip)
    # A download that was unpacked into a folder still holds students' uploads.
    uploader = uploader_of(name)
    return _read_upload(name, data, source, uploader) if uploader else _read(name, data, source)


def _read(place: str, data: bytes, source: _Source) -> list[Submission]:
    if data.startswith(archives.SIGNATURES):
        archive = Archive(place, data, source.allowance)
        if not archive.is_document:
            return _read_archive(place, archive, source)
    if data.startswith(b"%PDF-"):
        return [pdf_fault(place)]
    # The table reader refuses what is too large, without decoding it.
    text = "" if data.startswith(WORKBOOK_SIGNATURES) or len(data) > MAX_BYTES else decode(data) or ""
    if sheet := is_page(text) and sheet_itself(place, text):
        return [sheet]
    if source.uploader:
        return read_own_answers(place, data, text, titled=source.uploader.titled)
    if is_json(text):
        return [read_saved(place, text)]
    try:
        if not (tables := read_tables(place, data, lambda sheet: source.note(_HIDDEN.format(place, sheet)))):
            raise AutograderError(f"{place} is empty. Check that it was saved and downloaded in full.")
        return read_tabular(tables, source.rules)
    except AutograderError:
        # Typed answers count without an LMS if a line says whose they are. Tabs would make it a table.
        if (
            len(text) <= MAX_CHARACTERS
            and "\t" not in text
            and (typed := read_typed(place, text)).identifiers
        ):
            return [typed]
        raise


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
        if (where := f"{place}, {path}") in source.skip:
            continue
        # Inside an upload, the student chose the names.
        uploader = None if source.uploader else uploader_of(path, among_uploads=among_uploads)
        try:
            data = archive.read(where, part)
            found += _read_upload(where, data, inner, uploader) if uploader else _read(where, data, inner)
        except AutograderError as error:
            fault = refused(where, error)
            found.append(uploader.claim(fault) if uploader else fault)
    return found


def _read_upload(place: str, data: bytes, source: _Source, uploader: Uploader) -> list[Submission]:
    try:
        found = _read(
            place, data, replace(source, allowance=source.allowance.for_upload(), uploader=uploader)
        )
    except AutograderError as error:
        found = [refused(place, error)]
    return list(map(uploader.claim, found))
