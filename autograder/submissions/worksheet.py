"""Moodle's grading worksheet, which says who each participant is and when they handed in."""

import re
from dataclasses import replace

from autograder.submissions import vocabulary
from autograder.submissions.columns import Columns
from autograder.submissions.rows import Entry, rejected, submission
from autograder.submissions.submission import Submission
from autograder.submissions.typed import html_text, is_page, read_typed
from autograder.tables import Table
from autograder.tables.headings import terms, words

_LATE = set(terms(vocabulary.LATE))


def read_worksheet(table: Table, columns: Columns, entries: list[Entry]) -> list[Submission]:
    found = []
    for entry in entries:
        text = columns.cell(entry.row, "online_text")
        if entry.fault:
            found.append(rejected(table, columns, entry))
        elif text.strip() or columns.text(entry.row, "time") not in ("", "-"):
            base = replace(
                submission(table, [entry]),
                participant=re.sub(r"\D", "", columns.text(entry.row, "participant")),
                late=not _LATE.isdisjoint(words(columns.text(entry.row, "status"))),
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
