"""A grading run: record the files, then work out every grade anew from all that is on record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.errors import AutograderError, counted
from autograder.grading import automatic, tables
from autograder.grading.cases import Queue
from autograder.grading.counting import Work, count
from autograder.grading.importing import Imported, import_files
from autograder.grading.moves import BY_CODE, describe, moves
from autograder.grading.pages import one_of_each_page, report_missing
from autograder.grading.pictures import write_pictures
from autograder.grading.placing import Placer
from autograder.grading.scoring import ON_ANSWERS, for_everyone, has_lapsed, score, worth
from autograder.grading.settled import basis
from autograder.issuing.documents import CodeChanged
from autograder.issuing.sheets import refuse_other_mode
from autograder.parallel import Progress, no_progress
from autograder.record import decisions, issued, received, results
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet, Stored, VariantId
from autograder.record.results import Case, Grade, Status
from autograder.record.students import Standing, Student


@dataclass
class Graded:
    """`moved` are those whose recorded marks this run changed."""

    grades: dict[Student, Grade]
    cases: list[Case]
    imported: Imported
    moved: list[Student] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def grade(
    exam: Exam,
    files: Iterable[Path | str] = (),
    *,
    dry_run: bool = False,
    accept_changes: bool = False,
    progress: Progress = no_progress,
) -> Graded:
    """Record the files, mark all that is on record, and write grades.csv and marks.csv.

    A dry run records nothing. If changed code would move keys or marks, the files are recorded and
    `CodeChanged` says what would move, unless `accept_changes` is set.
    """
    with exam.course.taking_turns():
        sheets, variants = issued.sheets(exam.record, exam.key), issued.variants(exam.record, exam.key)
        if not sheets:
            raise AutograderError(
                f"{exam.name} has not been issued. Run `autograder generate {exam.path.name}`."
            )
        refuse_other_mode(exam, sheets)
        imported = import_files(exam, map(Path, files), dry_run=dry_run, progress=progress)
        seen = basis(exam)  # Before reading, since the server may save answers meanwhile.
        news = seen != results.basis(exam.record, exam.key)
        revisions = automatic.revisions(exam, sheets, variants, progress)
        result = _Grader(exam, sheets, variants, imported).result(progress)
        changed = _compare(exam, result)
        difference = list(_code_difference(result, revisions))
        if dry_run:
            result.notes += difference
        elif difference and not accept_changes:
            command = f"autograder grade {exam.path.name} --accept-changes"
            advice = (
                f"What was handed in is on record, and no mark has moved. To accept this, run `{command}`."
            )
            raise CodeChanged("\n".join([*imported.errors, *difference, advice]))
        elif changed or difference or news or result.cases != results.queue(exam.record, exam.key):
            with exam.record.transaction():
                key = exam.register()
                if difference:
                    issued.add_variants(exam.record, key, {id: each.stored for id, each in revisions.items()})
                    reason = " ".join(line for line in difference if not line.startswith(" ")).rstrip(":")
                    decisions.add(exam.record, key, Act.ACCEPT, decisions.user(), reason=reason)
                results.add_run(exam.record, key, changed, result.cases, seen)
        folder = exam.private / ("dry-run" if dry_run else "")
        result.paths = tables.write(exam, result.grades, result.cases, folder)
        result.paths += write_pictures(exam, result.cases, folder, imported.pending)
        return result


class _Grader:
    def __init__(
        self,
        exam: Exam,
        sheets: dict[str, list[Sheet]],
        variants: dict[VariantId, Stored],
        imported: Imported,
    ) -> None:
        self.exam, self.sheets, self.variants, self.imported = exam, sheets, variants, imported
        self.queue, self.directory = Queue(), self._directory()
        self.decisions = decisions.in_force(decisions.load(exam.record, exam.key))
        self.general = [decision for decision in self.decisions if decision.act in (Act.DROP, Act.GIVE)]
        self.spare_pages: list[str] = []
        self.own: dict[int, list[Decision]] = defaultdict(list)
        for decision in self.decisions:
            if decision.student is not None:
                self.own[self.directory.person(self.directory.students[decision.student]).key].append(
                    decision
                )

    def result(self, progress: Progress) -> Graded:
        works = self._works()
        grades = {}
        for work, marked in zip(
            works, automatic.mark_all(self.exam, works, self.variants, progress), strict=True
        ):
            excused = self._is_excused(work.student)
            marks = score(self.exam, work, marked, self.general, Queue() if excused else self.queue)
            report_missing(work, marks, Queue() if excused else self.queue)
            most = sum((mark.max_points for mark in marks), Fraction(0))
            status, bases = Status.EXCUSED if excused else Status.GRADED, automatic.bases(self.exam, work)
            grades[work.student] = Grade(
                work.student, status, work.sheet.code, work.sheet.version, most, marks, bases, []
            )
        cases = self._cases()
        for student in {student for case in cases if case.kind != "dispute" for student in case.students}:
            if student in grades and grades[student].status == Status.GRADED:
                grades[student] = grades[student]._replace(status=Status.REVIEW)
        recorded = results.students(self.exam.record, self.exam.key)
        everyone = {
            student: grades.get(key) or self._without_work(student)
            for key, student in self.directory.students.items()
            if key in grades or key in recorded or student.standing != Standing.LEFT
        }
        return Graded(everyone, cases, self.imported, notes=self._notes(works))

    def _directory(self) -> Directory:
        """In a dry run, the key of a version stands in as a student."""
        students = dict(self.exam.course.directory().students)
        keys = {
            each.submission.version
            for each in self.imported.pending
            if each.submission.identifiers.get("any") == each.submission.version != ""
        }
        for key, letter in enumerate(sorted(keys), 10**12):
            students[key] = Student(key, letter, letter, f"Version {letter}", "", "", Standing.LEFT, key)
        return Directory(students)

    def _works(self) -> list[Work]:
        placer = Placer(self.exam, self.directory, self.sheets, self.decisions, self.queue)
        handed_in = received.submissions(self.exam.record, self.exam.key) + self.imported.pending
        attempts = placer.place(handed_in, skip_repeats=True)
        by_hand = {key: d for key, own in self.own.items() for d in own if d.act in ON_ANSWERS}
        works = []
        for key in sorted(attempts.keys() | by_hand.keys()):
            holder = attempts[key][-1].sheet.holder if key in attempts else by_hand[key].data["variant"][0]
            sheet = self.sheets[holder][-1]
            work = Work(key, sheet, [d for d in self.own[key] if not has_lapsed(d, sheet)])
            own, spare = one_of_each_page(attempts.get(key, []), placer.assigned, key, self.queue)
            self.spare_pages += spare
            count(self.exam, work, own, self.queue)
            works += [work] if work.attempts or any(d.act in ON_ANSWERS for d in work.decisions) else []
        return works

    def _cases(self) -> list[Case]:
        settled = {decision.data["dispute"] for decision in self.decisions if decision.act is Act.SETTLE}
        for student, own in self.own.items():
            for dispute in (d for d in own if d.act is Act.DISPUTE and d.key not in settled):
                deadline = dispute.data["deadline"]
                missed = deadline and self.exam.course.moment(dispute.at) > self.exam.course.moment(deadline)
                reason = f"Dispute {dispute.key}{', recorded after its deadline' if missed else ''}."
                self.queue.add("dispute", reason, item=dispute.item, text=dispute.reason, student=student)
        dismissed = {decision.data["case"] for decision in self.decisions if decision.act is Act.IGNORE}
        return [case for case in self.queue.cases() if case.id not in dismissed]

    def _is_excused(self, student: int) -> bool:
        return any(decision.act is Act.EXCUSE for decision in self.own[student])

    def _without_work(self, student: Student) -> Grade:
        own = self.sheets.get(f"student:{student.key}")
        sheet = (
            own[-1] if own else max((own[-1] for own in self.sheets.values()), key=lambda sheet: sheet.key)
        )
        dropped = [d for d in self.general if d.act is Act.DROP]
        worths = (
            p for i, p in worth(self.exam, sheet).items() if for_everyone(self.general, i) not in dropped
        )
        status = Status.EXCUSED if self._is_excused(student.key) else Status.MISSING
        return Grade(student.key, status, "", "", sum(worths, Fraction(0)), [], {}, [])

    def _notes(self, works: list[Work]) -> list[str]:
        file, listed = self.exam.path.name, self.exam.assessment.entries.keys()
        on_sheets = {slot.name for own in self.sheets.values() for slot in own[-1].slots}
        notes = [
            f"{name} was issued but is not in {file}, so it does not count."
            for name in sorted(on_sheets - listed)
        ]
        unissued = [
            pool for pool in self.exam.assessment.pools if not any(e.name in on_sheets for e in pool.members)
        ]
        notes += [
            f"{pool.members[0].name} is in {file} but on no issued sheet, so it does not count."
            for pool in unissued
        ]
        early = [work for work in works if any(each.newest_sheet < each.sheet.key for each in work.attempts)]
        repeated = [work for work in works if _has_rival_answers(work)]
        for found, what in (
            (early, "had answers before they had a sheet"),
            (repeated, "changed an answer, with no time to go by, so the last imported counts"),
        ):
            if found:
                names = ", ".join(str(self.directory.students[work.student]) for work in found[:5])
                notes.append(f"{counted(len(found), 'student')} {what}: {names}{', …' * (len(found) > 5)}.")
        if spare := self.spare_pages:
            places = "; ".join(spare[:5]) + "; …" * (len(spare) > 5)
            notes.append(
                f"Left aside {counted(len(spare), 'duplicate page')}, since another scan counts: {places}."
            )
        return notes


def _has_rival_answers(work: Work) -> bool:
    untimed = (attempt for attempt in work.attempts if not attempt.submission.time)
    return len(work.attempts) > 1 and any(
        text != work.answers[item].text for attempt in untimed for item, text in attempt.answers.items()
    )


def _compare(exam: Exam, result: Graded) -> list[Grade]:
    """Note in each grade how it moved from the one on record. Returns those that differ at all."""
    recorded, changed = results.latest(exam.record, exam.key), []
    for student, new in result.grades.items():
        old = recorded.get(student.key)
        if old is None or old._replace(moves=[]) != new:
            result.grades[student] = new = new._replace(moves=moves(old, new) if old else [])
            changed.append(new)
            result.moved += [student] if new.moves else []
    return changed


def _code_difference(result: Graded, revisions: dict[VariantId, automatic.Revision]) -> Iterator[str]:
    """What changed code does to keys and to recorded marks."""
    by_problem: dict[str, list[list[str]]] = defaultdict(list)
    for id, revision in revisions.items():
        by_problem[id.name].append(revision.changes)
    for name, changes in by_problem.items():
        sheets = counted(len(changes), "sheet")
        yield f"Changed code moves the key of {name} on {sheets}, for example {changes[0][0]}."
    if moved := [(s, m) for s in result.moved for m in result.grades[s].moves if m.why == BY_CODE]:
        yield f"Changed code moves {counted(len(moved), 'recorded mark')}:"
        yield from describe(moved, "A dry run writes them all to moves.csv.")
