"""Emails each student their own sheet, link or feedback: only what was previewed, and never twice."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder import parallel
from autograder.course.exam import Exam
from autograder.delivery.addresses import addresses
from autograder.delivery.contents import KINDS, Content, Files, check_formats, render
from autograder.delivery.letters import Letter, read_sender
from autograder.delivery.smtp import AccountRefused, Refused, Server
from autograder.errors import AutograderError, suggest
from autograder.issuing.prints import keep_prints
from autograder.parallel import Progress, no_progress
from autograder.record.mailings import Mailing, Mailings
from autograder.record.students import Standing, Student
from autograder.rendering import Renderer

PASSWORD_VARIABLE = "AUTOGRADER_SMTP_PASSWORD"


class State(StrEnum):
    DUE = "to send"
    SENT = "sent"
    BEFORE = "sent before"
    UNSURE = "perhaps sent"
    LEFT_OUT = "left out"
    HELD = "not previewed"
    REFUSED = "refused"


class Outcome(NamedTuple):
    student: Student
    state: State
    address: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Preview:
    """`letter` is the first of the messages, and `paths` has it as a file for a mail program."""

    outcomes: list[Outcome]
    letter: Letter | None
    paths: list[Path]


class _Candidate(NamedTuple):
    student: Student
    address: str
    content: Content
    last: Mailing | None

    @property
    def is_new(self) -> bool:
        return self.last is None or self.last.document != self.content.document


def stored_password() -> str:
    if not (password := os.environ.get(PASSWORD_VARIABLE)):
        raise AutograderError(
            f"The mail server needs a password. Put it in the variable {PASSWORD_VARIABLE}."
        )
    return password


class Mail:
    """One kind of message for the class, or for these `students`, as the record stands now."""

    def __init__(
        self,
        exam: Exam,
        what: str,
        formats: Sequence[str] = ("pdf",),
        *,
        students: Sequence[str] = (),
        force: bool = False,
    ) -> None:
        if what not in KINDS:
            raise AutograderError(f"There is no {what!r} to mail. {suggest(what, KINDS)}")
        check_formats(formats)
        if (settings := exam.course.settings.mail) is None:
            raise AutograderError(
                "course.toml names no mail server. Add lines such as these at its end:\n"
                '[mail]\nhost = "smtp.example.edu"\nsender = "Morgan Teague <mt@example.edu>"\nuser = "mt"'
            )
        self.exam, self.what, self.formats, self.settings = exam, what, sorted(set(formats))[::-1], settings
        self._sender, self._renderer = read_sender(settings.sender), Renderer(exam.course.folders.templates)
        self._left_out: list[Outcome] = []
        self._candidates: list[_Candidate] = []
        with exam.course.taking_turns():
            self._directory = exam.course.directory()
            everyone = list(self._directory.students.values())
            chosen = list(dict.fromkeys(map(self._directory.find, students)))
            contents = KINDS[what](exam, everyone, force)
            reachable, faults = addresses(everyone, settings.address)
            self._mailings, self.notes = Mailings(exam.record, exam.register(), what), contents.notes
            self._decisions = self._directory.by_person(exam.decisions_in_force())
            for student in chosen or everyone:
                key = student.key
                if key in reachable and key in contents.ready:
                    last = self._mailings.last(key)
                    self._candidates.append(_Candidate(student, reachable[key], contents.ready[key], last))
                elif (
                    chosen
                    or student.standing != Standing.LEFT
                    or (what == "feedback" and key in contents.ready)
                ):
                    reason = faults.get(key) or contents.lacking[key]
                    self._left_out.append(Outcome(student, State.LEFT_OUT, reachable.get(key, ""), reason))

    def preview(self, again: Sequence[str] = (), progress: Progress = no_progress) -> Preview:
        """Make every message that is due, and send none. Those in `again`, or "all", get a second copy."""
        repeated = {self._directory.find(text).key for text in again if text != "all"}
        due = {
            c.student.key: c
            for c in self._candidates
            if c.is_new or c.student.key in repeated or "all" in again
        }
        outcomes, seals, first = [], {}, None
        for candidate, letter in self._letters(list(due.values()), "Rendering", progress):
            first, seals[candidate.student.key] = first or letter, self._seal(candidate, letter)
            detail = ", ".join(name for name, _ in letter.files) or "link"
            if candidate.last:
                detail += (
                    f" ({'replaces' if candidate.is_new else 'repeats'} that of {self._when(candidate.last)})"
                )
            outcomes.append(Outcome(candidate.student, State.DUE, candidate.address, detail))
        outcomes += [self._earlier(each) for each in self._candidates if each.student.key not in due]
        sample = self.exam.private / f"mail-{self.what}.eml"
        with self.exam.course.taking_turns():
            sample.unlink(missing_ok=True)
            paths = [self.exam.write(sample, bytes(first.message()))] if first else []
            self._mailings.replace_preview(seals)
        return Preview(outcomes + self._left_out, first, paths)

    def send(
        self,
        password: Callable[[], str] = stored_password,
        progress: Progress = no_progress,
        report: Callable[[Outcome], None] = lambda outcome: None,
    ) -> list[Outcome]:
        """Send the messages that are exactly as in the last preview. `report` hears of each as it happens.

        It can take long, so other commands do not wait for it.
        """
        outcomes = []
        with closing(Server(self.settings, self.exam.course.folders.root, cache(password))) as server:
            for outcome in self._send(server, progress):
                report(outcome)
                outcomes.append(outcome)
            server.quit()
        return outcomes

    def _send(self, server: Server, progress: Progress) -> Iterator[Outcome]:
        seals, waiting = self._mailings.previewed(), []
        yield from self._left_out
        for candidate in self._candidates:
            if seals.get(candidate.student.key, "").startswith(_turn(candidate)):
                waiting.append(candidate)
            else:
                yield (
                    _held(candidate, "not in the last preview")
                    if candidate.is_new
                    else self._earlier(candidate)
                )
        pause = 0.0
        for candidate, letter in self._letters(waiting, "Sending", progress):
            if seals[candidate.student.key] != self._seal(candidate, letter):
                yield _held(candidate, "changed since the preview")
                continue
            time.sleep(pause)
            pause = self.settings.pause
            try:
                yield self._deliver(server, candidate, letter)
            except Refused as refusal:
                yield Outcome(candidate.student, State.REFUSED, candidate.address, str(refusal))

    def _deliver(self, server: Server, candidate: _Candidate, letter: Letter) -> Outcome:
        student, address, content, last = candidate
        message = bytes(letter.message())
        server.address(self._sender.addr_spec, address)
        # On record first: whatever stops us from here on leaves a doubt, never a second copy.
        key = self._mailings.begin(student.key, address, content.document, last.key if last else None)
        if key is None:
            return Outcome(student, State.BEFORE, address, "by another command, just now")
        try:
            server.hand_over(message)
        except (Refused, AccountRefused):
            self._mailings.refused(key)
            raise
        except AutograderError as error:
            doubt = f"The message to {student} may have gone out. Run this again to go on with the others."
            raise AutograderError(f"{error}\n{doubt}") from error
        self._mailings.accepted(key)
        return Outcome(student, State.SENT, address)

    def _letters(
        self, candidates: list[_Candidate], doing: str, progress: Progress
    ) -> Iterator[tuple[_Candidate, Letter]]:
        tasks = [(candidate.content.job, self.formats) for candidate in candidates]
        rendered = parallel.run(render, tasks, doing, progress, few=len(tasks) if self.what == "link" else 24)
        for candidate, files in zip(candidates, rendered, strict=True):
            if job := candidate.content.job:
                keep_prints(
                    self.exam, [(job.cover.code, pdf) for name, pdf in files if name.endswith(".pdf")]
                )
            yield candidate, self._letter(candidate, files)

    def _letter(self, candidate: _Candidate, files: Files) -> Letter:
        student, template, exam = candidate.student, f"mail/{self.what}.txt", self.exam
        deadline = exam.deadline(self._decisions[student.key])
        page = self._renderer.page(
            template,
            name=student.name,
            id=student.id,
            title=exam.settings.title,
            course=exam.course.settings.title,
            sender=self._sender.display_name,
            deadline=f"{exam.course.moment(deadline):%Y-%m-%d %H:%M %Z}" if deadline else "",
            link=candidate.content.link,
            changed=candidate.is_new and candidate.last is not None,
        )
        first, _, text = page.decode().partition("\n")
        if not first.startswith("Subject: "):
            raise AutograderError(
                f"templates/{template} must start with a line such as 'Subject: Your sheet'."
            )
        return Letter(
            self._sender, candidate.address, first.removeprefix("Subject: "), f"{text.strip()}\n", files
        )

    def _seal(self, candidate: _Candidate, letter: Letter) -> str:
        return _turn(candidate) + self.exam.code("seal", self.settings.host, letter.parts())

    def _earlier(self, candidate: _Candidate) -> Outcome:
        student, last = candidate.student, candidate.last
        assert last
        hint = f"; to send it to {candidate.address}, preview with --again {student.id}"
        certain = last.accepted and last.address.casefold() == candidate.address.casefold()
        detail = self._when(last) + ("" if certain else hint)
        return Outcome(student, State.BEFORE if last.accepted else State.UNSURE, last.address, detail)

    def _when(self, mailing: Mailing) -> str:
        return self.exam.course.show_time(mailing.at)


def _turn(candidate: _Candidate) -> str:
    """A seal starts with the mailing that it follows, so that it is good for one message only."""
    return f"{candidate.last.key if candidate.last else 0}:"


def _held(candidate: _Candidate, why: str) -> Outcome:
    return Outcome(candidate.student, State.HELD, candidate.address, why)
