"""Whose each submission is. Only this needs the roster and all imports at once, so it is kept on record."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from autograder.course.directory import Directory, NoMatch
from autograder.course.exam import Exam
from autograder.record import changes, decisions, issued, received
from autograder.record.decisions import Extension, of_kind
from autograder.record.issued import Sheet
from autograder.record.received import Received, Sender
from autograder.record.students import Student
from autograder.submissions import Submission
from autograder.submissions.uploaders import named_for_groups, same_name


def identify_senders(exam: Exam) -> None:
    """Try every submission again, since the roster may have changed, and store what differs."""
    record, directory = exam.record, exam.course.directory()
    handed_in, voided = received.to_identify(record, exam.key), decisions.voided(record, exam.key)
    sheets = {sheet.code: sheet for own in issued.sheets(record, exam.key).values() for sheet in own}
    counted = [each for each in handed_in if each.source not in voided]
    worksheets = _worksheets(counted)
    whole = {
        each.key: completed(each.submission, worksheets[each.key].submission)
        if each.key in worksheets
        else each.submission
        for each in handed_in
    }
    originals, known, new = _originals(counted, whole), received.senders(record, exam.key), {}
    for each in handed_in:
        submission, original, worksheet = whole[each.key], originals.get(each.key), worksheets.get(each.key)
        # A form's or an LMS's later download repeats the earlier rows, which must not reopen what was decided.
        counts = each.source not in voided and not (original and (submission.time or submission.late))
        about = counts, original.newest_sheet if original else None, worksheet.key if worksheet else None
        try:
            sender = Sender(_student(exam, directory, sheets, submission).key, "", *about)
        except NoMatch as error:
            sender = Sender(None, str(error), *about)
        if sender != known.get(each.key):
            new[each.key] = sender
    if new:
        with record.transaction():
            received.set_senders(record, key := exam.register(), new)
            changes.touch(
                record, key, {old.student for each in new if (old := known.get(each)) and old.student}
            )
            for each in counted:
                if each.submission.extension and each.key in new and (student := new[each.key].student):
                    _extend(exam, directory.person(directory.students[student]), each)


def completed(upload: Submission, row: Submission) -> Submission:
    """Moodle's zip only numbers the students. Its worksheet says who they are, and when they handed in."""
    return replace(upload, identifiers=row.identifiers, time=row.time, late=row.late, draft=row.draft)


def _student(
    exam: Exam, directory: Directory, sheets: Mapping[str, Sheet], submission: Submission
) -> Student:
    if submission.fault:
        raise NoMatch(submission.fault)
    sheet = sheets.get(submission.sheet)
    if submission.sheet and sheet is None:
        raise NoMatch(_whence(exam, submission.sheet))
    if sheet is None or sheet.student is None or submission.is_signed:
        return directory.match(submission.identifiers, submission.name)
    owner = directory.students[sheet.student]
    senders = [student for each in submission.identifiers.items() for student in directory.holders(*each)]
    senders = [directory.person(student) for student in senders or directory.named(submission.name)]
    if senders and directory.person(owner) not in senders:
        raise NoMatch(f"It came from {senders[0]}, but this sheet was issued to {owner}.")
    return owner


def _whence(exam: Exam, code: str) -> str:
    if code == "draft":
        return "It was saved from a draft, which was never issued."
    other = issued.assessment_of(exam.record, code) or "another course"
    return f"This sheet was issued for {other}, not for {exam.name}."


def _extend(exam: Exam, student: Student, row: Received) -> None:
    """An LMS's extension is recorded once, so it can be undone like any other. It never shortens the time."""
    until, voided = exam.course.moment(row.submission.extension), decisions.voided(exam.record, exam.key)
    told = of_kind(decisions.load(exam.record, exam.key, [student.key]), Extension)
    deadline = exam.deadline(exam.decisions_in_force([student.key]))
    is_known = any(each.until == until and each.source not in voided for each in told)
    if not is_known and (deadline is None or until > deadline):
        extension = Extension(student=student.key, until=until, source=row.source, author="the LMS")
        decisions.add(exam.record, exam.register(), extension)
        changes.touch(exam.record, exam.register(), [student.key])


def _originals(counted: list[Received], whole: Mapping[int, Submission]) -> dict[int, Received]:
    """For each submission that an earlier import held too, the first of its kind."""
    imported = [each for each in counted if each.source is not None]
    if len({each.source for each in imported}) < 2:
        return {}
    seen: dict[str, Received] = {}
    firsts = ((each, seen.setdefault(repr(vars(whole[each.key]) | {"place": ""}), each)) for each in imported)
    return {each.key: first for each, first in firsts if first.source != each.source}


def _worksheets(counted: list[Received]) -> dict[int, Received]:
    """For each upload to Moodle, its row in the worksheet that was imported nearest to it."""
    rows: dict[str, list[Received]] = defaultdict(list)
    for each in counted:
        if each.submission.participant and each.submission.identifiers and each.submission.time:
            rows[each.submission.participant].append(each)
    found: dict[int, Received] = {}
    names: dict[int | None, dict[str, tuple[str, bool]]] = defaultdict(dict)
    for each in counted:
        if not (upload := each.submission).time and (own := rows.get(upload.participant)):
            row = found[each.key] = min(own, key=lambda row: abs((row.source or 0) - (each.source or 0)))
            names[each.source][upload.participant] = upload.name, same_name(upload.name, row.submission.name)
    # A group's folder bears the group's number, which is also that of some participant.
    of_groups = {source for source, own in names.items() if named_for_groups(own.values())}
    return {
        each.key: found[each.key] for each in counted if each.key in found and each.source not in of_groups
    }
