"""Moodle's grading worksheet, which says who each participant is and when they handed in."""

import re
from dataclasses import replace

from autograder.submissions import vocabulary
from autograder.submissions.columns import Columns
from autograder.submissions.rows import Entry, rejected, submission
from autograder.submissions.submission import Submission
from autograder.submissions.times import Stamp, TimeRules, read_times
from autograder.submissions.typed import html_text, is_page, read_typed
from autograder.tables import Table
from autograder.tables.headings import fold, terms, words

_LATE = set(terms(vocabulary.LATE))
_DRAFT = set(terms(vocabulary.DRAFT))
_GROUP = set(terms(vocabulary.GROUP))
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_PHRASE_BEFORE_DATE = re.compile(r"^[^\d:：]*[:：]")


def read_worksheet(
    table: Table, columns: Columns, entries: list[Entry], rules: TimeRules
) -> list[Submission]:
    stamps = [
        Stamp(f"{table.name}, row {entry.row.number}", entry.student.key, _extension(entry, columns))
        for entry in entries
    ]
    extensions = read_times([stamp for stamp in stamps if stamp.text], rules)
    found, of_group = [], not _GROUP.isdisjoint(map(fold, columns.header.cells))
    for entry, stamp in zip(entries, stamps, strict=True):
        text, status = columns.cell(entry.row, "online_text"), words(columns.text(entry.row, "status"))
        if entry.fault or (stamp.text and stamp.text not in extensions):
            fault = f"The extension's date {stamp.text[:100]!r} can't be read. Write it as 2027-01-31 17:05."
            found.append(rejected(table, columns, entry, fault))
        elif text.strip() or stamp.text or columns.text(entry.row, "time") not in ("", "-"):
            base = replace(
                submission(table, [entry]),
                participant=re.sub(r"\D", "", columns.text(entry.row, "participant")),
                late=not _LATE.isdisjoint(status),
                draft=not _DRAFT.isdisjoint(status[:1]),
                of_group=of_group,
                extension=extensions.get(stamp.text, ""),
            )
            typed = read_typed(base.place, html_text(text) if is_page(text) else text, flattened=True)
            # Text without answers, such as "see my file", must not cost the file its student and its time.
            if typed.fault:
                found.append(base)
            if text.strip():
                found.append(
                    replace(
                        base,
                        answers=typed.answers,
                        doubts=typed.doubts,
                        version=typed.version,
                        fault=typed.fault,
                    )
                )
    return found


def _extension(entry: Entry, columns: Columns) -> str:
    """In any language, the only date in a status is that of "Extension granted until: …"."""
    remarks = re.split(r" -(?: |$)|\n", columns.text(entry.row, "status"))
    return next((_PHRASE_BEFORE_DATE.sub("", each).strip() for each in remarks if _YEAR.search(each)), "")
