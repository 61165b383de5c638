"""Tables with one attempt a row: plain ones, forms, and the quiz reports of Canvas and Moodle."""

import re
from dataclasses import replace

from autograder.errors import AutograderError
from autograder.submissions import vocabulary
from autograder.submissions.answers import gather
from autograder.submissions.columns import Columns, identity_role, role_of
from autograder.submissions.points import is_beside_points, points_columns
from autograder.submissions.rows import Entry, rejected, submission
from autograder.submissions.submission import Submission
from autograder.tables import Row, Table
from autograder.tables.headings import fold, terms

_NOT_ANSWERS = set(terms(vocabulary.NOT_ANSWERS))
_QUESTION_EXTRAS = set(terms(vocabulary.QUESTION_EXTRAS))
_RESPONSE = re.compile(rf"({'|'.join(terms(vocabulary.RESPONSE))})\d+")
_BESIDE_RESPONSE = re.compile(rf"({'|'.join(terms(f'{vocabulary.BESIDE_RESPONSE},{vocabulary.GRADE}'))})\d+")
_CANVAS_QUESTION = re.compile(r"\d+: (.+)", re.DOTALL)
_CANVAS_POINTS = re.compile(r"\d+([.,]\d+)?")
_CLOZE_PART = re.compile(r"(?:^|; )([^\W\d]{1,12} (\d{1,3})):(?: |$)")
_UNFINISHED = (
    "Moodle shows that this attempt was never handed in. Close it there, and download the file again."
)


def read_wide(table: Table, columns: Columns, entries: list[Entry]) -> list[Submission]:
    folded = [fold(cell) for cell in columns.header.cells]
    moodle = "status" in columns.roles and "time" in columns.roles and any(map(_RESPONSE.fullmatch, folded))
    questions = _canvas_questions(columns)
    headings = questions or _answer_headings(columns, entries)
    if moodle:
        headings = {at: text for at, text in headings.items() if not _BESIDE_RESPONSE.fullmatch(folded[at])}
    if not headings or "item" in columns.roles:
        raise AutograderError(
            f"{table.name}, row {columns.header.number}: there is no column of answers. "
            "Head each with an item's name or a label such as 2c, or use the columns student,item,answer."
        )
    points = {} if questions or moodle else points_columns(columns, headings, entries)
    if points:
        headings = {
            at: text for at, text in headings.items() if at not in points and not is_beside_points(text)
        }
    found = []
    for entry in entries:
        cells = [(heading, entry.row.cells[index]) for index, heading in headings.items()]
        fault = entry.fault
        if questions:
            cells = [(heading, _without_escapes(text)) for heading, text in cells]
        elif moodle:
            cells = [part for heading, text in cells if text != "-" for part in _cloze_parts(heading, text)]
            if columns.text(entry.row, "status") == "-" and not cells:
                continue  # Listed without an attempt.
            fault = _UNFINISHED if columns.text(entry.row, "time") == "-" else fault
        if entry.overlong:
            found.append(rejected(table, columns, entry))
            continue
        answers, doubts = gather(cells)
        version = columns.text(entry.row, "version")
        read = replace(
            submission(table, [entry]), answers=answers, doubts=doubts, version=version, fault=fault
        )
        found.append(_with_points(read, entry.row, columns, points) if points else read)
    return found


def _with_points(found: Submission, row: Row, columns: Columns, points: dict[int, str]) -> Submission:
    scores, _ = gather((item, row.cells[index]) for index, item in points.items())
    comment = columns.text(row, "comment")
    return replace(
        found,
        scores=scores,
        cleared=[item for item in points.values() if item not in scores],
        # A comment on the whole row belongs to no item, so a person is asked where it goes.
        comments={columns.header.cells[columns.roles["comment"]]: comment} if comment else {},
        marker=columns.text(row, "marker"),
    )


def _answer_headings(columns: Columns, entries: list[Entry]) -> dict[int, str]:
    header = columns.header.cells
    known = {cell.strip() for cell in header}
    headings = {
        index: heading if heading.strip() else f"column without a heading ({index + 1})"
        for index, heading in enumerate(header)
        if index not in columns.identity.used and not _is_extra(heading.strip(), known)
    }
    # R and pandas number the rows in a first column without a heading.
    if not header[0].strip() and all(entry.row.cells[0].isdigit() for entry in entries):
        del headings[0]
    return headings


def _is_extra(heading: str, headings: set[str]) -> bool:
    """Whether the column is known to hold no answer."""
    if role_of(heading) in ("time", "date", "edited", "version", "status", "points"):
        return True
    if identity_role(heading) or fold(heading) in _NOT_ANSWERS:
        return True
    before, _, suffix = heading.rpartition(" [")
    prefix, after = [*re.split(" [-–] ", heading, maxsplit=1), ""][:2]
    return any(
        question and question.strip() in headings and fold(extra) in _QUESTION_EXTRAS
        for question, extra in ((before, suffix), (after, prefix))
    )


def _canvas_questions(columns: Columns) -> dict[int, str]:
    """Each question's text, without Canvas's number. The column after it holds its points."""
    header = columns.header.cells
    return {
        index: question[1]
        for index, heading in enumerate(header[:-1])
        if "lms_id" in columns.identity.kinds
        and (question := _CANVAS_QUESTION.fullmatch(heading))
        and _CANVAS_POINTS.fullmatch(header[index + 1])
    }


def _without_escapes(cell: str) -> str:
    """Canvas escapes a typed comma. Beside commas that join several blanks, the escape has to stay."""
    return cell if re.search(r"(?<!\\),", cell) else cell.replace("\\,", ",")


def _cloze_parts(heading: str, cell: str) -> list[tuple[str, str]]:
    """The gaps of "part 1: -12.35; part 2: reject", each under its own heading."""
    before, *pieces = _CLOZE_PART.split(cell)
    names, numbers, texts = pieces[::3], pieces[1::3], pieces[2::3]
    if before or not numbers or list(map(int, numbers)) != list(range(1, len(numbers) + 1)):
        return [(heading, cell)]
    return [(f"{heading}, {name}", text) for name, text in zip(names, texts, strict=True)]
