"""Tables with one answer a row."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache

from autograder.submissions.columns import Columns, role_of
from autograder.submissions.points import doubt_about_mark
from autograder.submissions.rows import Entry, item_of, rejected, submission
from autograder.submissions.submission import Submission
from autograder.tables import Table
from autograder.tables.headings import fold

_TWO_COLUMNS = "The row has different answers in two columns of one heading. Leave one column."


def read_long(table: Table, columns: Columns, entries: list[Entry]) -> list[Submission]:
    """A student's rows make one submission, until an item comes again or the time changes."""
    groups: list[tuple[list[Entry], dict[str, str]]] = []
    latest: dict[Hashable, tuple[list[Entry], dict[str, str]]] = {}
    versions: dict[Hashable, dict[str, str]] = {}
    faults = []
    role_of_item = cache(role_of)
    headings = list(map(fold, columns.header.cells))
    rivals = [
        index for index, heading in enumerate(headings) if heading == headings[columns.roles["answer"]]
    ][1:]
    for entry in entries:
        item, answer = item_of(entry.row, columns), columns.cell(entry.row, "answer")
        if entry.overlong or (answer.strip() and not item):
            faults.append(rejected(table, columns, entry, "The answer has no item beside it."))
            continue
        if rivals and any(entry.row.cells[index].strip() not in ("", answer.strip()) for index in rivals):
            faults.append(rejected(table, columns, entry, _TWO_COLUMNS))
            continue
        if entry.fault:
            kept, version = {item: answer} if answer.strip() else {}, columns.text(entry.row, "version")
            faults.append(replace(submission(table, [entry]), answers=kept, version=version))
            continue
        student = entry.student.key
        is_version = role_of_item(item) == "version"
        for version in columns.text(entry.row, "version"), answer.strip() if is_version else "":
            if version:
                versions.setdefault(student, {}).setdefault(version.casefold(), version)
        group, answers = latest.get(student) or ([], {})
        if not group or group[0].time != entry.time or (item in answers and answer.strip()):
            group, answers = latest[student] = [], {}
            groups.append(latest[student])
        group.append(entry)
        if answer.strip() and not is_version:
            answers[item] = answer
    return [
        _with_version(
            replace(submission(table, group), answers=answers, doubts=_doubts(group, columns)),
            list(versions.get(group[0].student.key, {}).values()),
        )
        for group, answers in groups
    ] + faults


def _doubts(group: list[Entry], columns: Columns) -> dict[str, str]:
    rows = (entry.row for entry in group) if "verdict" in columns.roles else ()
    return {item_of(row, columns): doubt for row in rows if (doubt := doubt_about_mark(row, columns))}


def _with_version(found: Submission, versions: list[str]) -> Submission:
    if len(versions) > 1:
        listed = " and ".join(map(repr, versions[:5]))
        return replace(found, fault=f"The student's rows give the versions {listed}. Leave the right one.")
    return replace(found, version=versions[0]) if versions else found
