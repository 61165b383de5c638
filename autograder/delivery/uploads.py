"""The uploads in an LMS's downloads on record, and whose they are according to that LMS."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading.work.placing import Placer
from autograder.importing import identify_senders
from autograder.record import decisions, received
from autograder.record.students import Student
from autograder.submissions import Submission
from autograder.submissions.uploaders import named_for_groups, same_name, uploader_of
from autograder.tables.headings import fold


@dataclass
class Account:
    """One user of the LMS, who will get whatever the zip holds under `stem`."""

    stem: str = ""
    order: int = -1
    submissions: list[int] = field(default_factory=list)
    fits: list[set[Student]] = field(default_factory=list)
    """For each thing that the LMS says of this user, the students whom it fits."""
    by_name_only: bool = True
    name: str = ""
    """The name in the names of its uploads, if it has any."""
    listed_as: str = ""
    """Its name in Moodle's worksheet."""
    is_shared: bool = False
    """The LMS says that its work is a group's."""

    @property
    def has_own_name(self) -> bool:
        """A group's upload bears the group's name, with the number of the group or of one member."""
        names = [name for fit in self.fits for each in fit for name in (each.name, each.sort_name)]
        return any(same_name(self.name, name) for name in [*names, self.listed_as])


def owners(exam: Exam, to: str, directory: Directory) -> tuple[dict[str, Student], dict[Student, str]]:
    """The student for each file's stem in the zip, and why others who handed in there get none."""
    identify_senders(exam)
    placer, voided = Placer(exam), decisions.voided(exam.record, exam.key)
    placed = {
        each.key: student
        for student in directory.students.values()
        if student.merged_into is None
        for each in placer.place(
            [directory.students[key] for key in directory.records(student)], [], everything=True
        )
    }
    counted = [
        each for each in received.submissions(exam.record, exam.key) if each.source not in (None, *voided)
    ]
    claims: dict[Student, list[Account]] = defaultdict(list)
    doubts: dict[Student, str] = {}
    doubt = f"it is not certain which upload is theirs; {_REMEDIES[to]}"
    accounts = list(ACCOUNTS[to](counted, directory))
    _refuse_groups(accounts, to)
    names = Counter(account.name for account in accounts)
    for account in accounts:
        graded = {placed[key] for key in account.submissions if key in placed}
        assigned = {placed[key] for key in account.submissions if key in placed and key in placer.assigned}
        # A sheet's code says whose numbers these are, but not who uploaded them, so it is no evidence.
        evidence = [fit for fit in [*account.fits, assigned] if fit]
        sure = set.intersection(*evidence) if evidence else set()
        if sure and account.name and names[account.name] == 1 and not account.has_own_name:
            doubts |= dict.fromkeys(graded.union(*evidence), f"{_OTHER_NAME}, {_REMEDIES[to]}")
        elif len(sure) == 1 and (graded == sure or not (graded or account.by_name_only)):
            claims[sure.pop()].append(account)
        else:
            doubts |= dict.fromkeys(graded.union(*evidence), doubt)
    for student, own in list(claims.items()):
        if len(own) > 1 and any(account.by_name_only for account in own):
            doubts[student] = doubt
            del claims[student]
    return {account.stem: student for student, own in claims.items() for account in own}, doubts


def _refuse_groups(accounts: list[Account], to: str) -> None:
    """Both LMSes give a file to every member of the group."""
    if any(account.is_shared for account in accounts):
        sign = f"{to.title()}'s files show that this is a group assignment"
    elif named_for_groups([(each.name, each.has_own_name) for each in accounts if each.name]):
        example = next(each.name for each in accounts if each.name and not each.has_own_name)
        sign = f"Most uploads bear a name that is no student's, such as {example!r}, as in a group assignment"
    else:
        return
    raise AutograderError(
        f"{sign}. {to.title()} would show one student's feedback to a whole group, so no zip is written. "
        f"Send the feedback by email. If it is no group assignment, {_REMEDIES[to]}."
    )


def _canvas(handed_in: list[received.Received], directory: Directory) -> Iterator[Account]:
    """Canvas takes a name's first two numbers for the user and a file of their current submission."""
    accounts: dict[str, Account] = defaultdict(Account)
    spelled, uploaders = defaultdict(set), dict[int, str]()
    for student in directory.students.values():
        if not (person := directory.person(student)).identifier("lms_id"):
            spelled[fold(student.sort_name)].add(person)
    for each in handed_in:
        user = each.submission.identifiers.get("lms_id", "")
        if upload := _canvas_upload(each.submission, user):
            account, (name, file) = accounts[user], upload
            account.submissions.append(each.key)
            account.name = name
            account.is_shared |= uploaders.setdefault(file, user) != user  # Each member has the group's file.
            if file > account.order:
                account.stem, account.order = f"{_plain(name).replace(' ', '')}_{user}_{file}", file
            holders = set(map(directory.person, directory.holders("lms_id", user)))
            account.fits.append(holders or spelled[fold(name)])
            account.by_name_only = not holders
    yield from accounts.values()


def _canvas_upload(submission: Submission, user: str) -> tuple[str, int] | None:
    """The name and the file's number. Only the outermost name counts: a student chose those inside it."""
    for part in re.split(r", |[/\\]", submission.place):
        uploader = uploader_of(part, among_uploads=True)
        if uploader and uploader.identifiers == {"lms_id": user}:
            found = re.match(rf"(.*?)(?:_LATE|_late)?_{user}_([0-9]{{1,20}})_", part)
            return (found[1], int(found[2])) if found else None
    return None


def _moodle(handed_in: list[received.Received], directory: Directory) -> Iterator[Account]:
    """Moodle splits a name at underscores, and takes the second part for the participant's number."""
    accounts: dict[str, Account] = defaultdict(Account)
    for each in handed_in:
        submission = each.submission
        if not submission.participant:
            continue
        account = accounts[submission.participant]
        account.submissions.append(each.key)
        account.stem = f"{_plain(submission.name)}_{submission.participant}_assignsubmission_file"
        account.fits.append(set(map(directory.person, directory.named(submission.name))))
        account.is_shared |= submission.of_group
        # Only the worksheet's rows have a time. An upload's identifiers were typed by a student.
        if not submission.time:
            account.name = submission.name
        elif submission.identifiers:
            account.listed_as = submission.name
            holders = [directory.holders(*identifier) for identifier in submission.identifiers.items()]
            account.fits += [set(map(directory.person, found)) for found in holders]
            account.by_name_only = not any(holders)
    yield from accounts.values()


def _plain(name: str) -> str:
    """Without underscores and digits, which the LMS would read, and not Canvas's word for anonymous work."""
    plain = " ".join(re.sub(r"[\W\d_]", " ", name).split())[:80]
    return plain if plain not in ("", "anon") else "student"


ACCOUNTS = {"canvas": _canvas, "moodle": _moodle}
_OTHER_NAME = "their upload bears another name, as a group's does. If it is their own"
_REMEDIES = {
    "canvas": "import Canvas's gradebook export as the roster",
    "moodle": "grade Moodle's grading worksheet too",
}
