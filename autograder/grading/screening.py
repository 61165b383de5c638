"""Refuses a file that is plainly the wrong one, or whose numbers would be misread, before it is recorded."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from random import Random

from autograder.course.directory import Directory, NoMatch
from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy
from autograder.grading.points.misfits import Misfits
from autograder.grading.points.problem_marks import Marked, mark_instead, texts
from autograder.grading.points.scoring import worth
from autograder.grading.work.counting import Work, count
from autograder.grading.work.placing import Placed, Placer
from autograder.marking import Verdict
from autograder.record import received, students
from autograder.record.results import total
from autograder.submissions import Submission

_SAMPLE = 25
_FEWEST_MISFITS = 3
"""Fewer are quickly settled as cases."""
_FEWEST_SHARES = 4


class Screening:
    def __init__(self, exam: Exam) -> None:
        self.exam, self.placer = exam, Placer(exam)
        self.misfits = Misfits(exam, {})

    def __call__(self, name: str, found: Sequence[Submission]) -> None:
        self._refuse_shares(name, [each for each in found if each.scores])
        self._refuse_misfits(name, found)

    def _refuse_shares(self, name: str, rows: list[Submission]) -> None:
        cells = list(self._scores(Random(0).sample(rows, min(len(rows), _SAMPLE))))
        shares = sum(0 < points < 1 for points, most in cells if most >= 2)
        if shares >= _FEWEST_SHARES and all(points <= 1 for points, _ in cells):
            raise AutograderError(
                f"{name} was not recorded: its points could be shares, as 0.75 is for 75%. Write points, or a "
                f"percentage with its sign. {self.exam.advice(Remedy.FORCE_IMPORT)}"
            )

    def _scores(self, rows: list[Submission]) -> Iterator[tuple[Fraction, Fraction]]:
        """The points that are plain numbers, each with the most that it could be."""
        for _, placed in self._placed(rows):
            items = worth(self.exam, placed.sheet)
            for name, text in placed.scores.items():
                if (points := _points(text)) is not None:
                    yield points, total(most for item, most in items.items() if name.covers(item))

    def _refuse_misfits(self, name: str, found: Sequence[Submission]) -> None:
        """It marks a sample of the new rows. One that holds a sheet's code can't be for another sheet."""
        rows = [each for each in found if each.answers and not each.sheet]
        if len(rows) < 2:
            return
        rows = [each for each in rows if _gist(each) not in self._on_record]
        sample = list(self._marked(Random(0).sample(rows, min(len(rows), _SAMPLE))))
        force = self.exam.advice(Remedy.FORCE_IMPORT)
        if self._are_points(sample):
            raise AutograderError(
                f"{name} was not recorded: its cells look like points, not answers. If these are points, head "
                f'the columns like "1a points". {force}'
            )
        misfits = [(work, own) for work, marked in sample if (own := self.misfits.judge(work, marked))]
        if len(misfits) >= _FEWEST_MISFITS and 2 * len(misfits) > len(sample):
            work, misfit = max(misfits, key=lambda each: bool(each[1].sheet))
            raise AutograderError(
                f"{name} was not recorded: {len(misfits)} of the {len(sample)} rows that were tried do not fit "
                f"their students' sheets. One is {work.placed[0].submission.place}. {misfit.reason} Check that the "
                f"file is for {self.exam.name}, that its ids and versions stand in the right rows, and that this "
                f"course.db issued the sheets. {force}"
            )

    @cached_property
    def _on_record(self) -> set[str]:
        return {_gist(each.submission) for each in received.to_identify(self.exam.record, self.exam.key)}

    @cached_property
    def _directory(self) -> Directory:
        return self.exam.course.directory()

    def _placed(self, rows: list[Submission]) -> Iterator[tuple[int, Placed]]:
        for row in rows:
            with suppress(NoMatch):
                key = self._directory.match(row.identifiers, row.name).key
                yield key, self.placer.as_if_received(row, students.records_of(self.exam.record, key), key)

    def _marked(self, rows: list[Submission]) -> Iterator[tuple[Work, Marked]]:
        for key, placed in self._placed(rows):
            count(self.exam, work := Work(key, placed.sheet, [], []), [placed])
            yield work, mark_instead(self.exam, work, texts(work))

    def _are_points(self, sample: list[tuple[Work, Marked]]) -> bool:
        """Every cell is a number that its item could earn, most are whole or half points, and most are wrong."""
        cells = []
        for work, marked in sample:
            for item, most in worth(self.exam, work.sheet).items():
                if item in marked.steps and (text := work.text(item)):
                    if (points := _points(text)) is None or points > most:
                        return False
                    cells.append((points.denominator <= 2, marked.steps[item].verdict != Verdict.CORRECT))
        is_a_table = len(sample) > 1 and len(cells) >= 2 * len(sample)
        return is_a_table and all(2 * sum(column) > len(cells) for column in zip(*cells, strict=True))


def _points(text: str) -> Fraction | None:
    text = text.strip().replace(",", ".")
    return Fraction(text) if len(text) < 20 and text.replace(".", "", 1).isdecimal() else None


def _gist(submission: Submission) -> str:
    """A later download repeats rows, which were judged when they first came."""
    return repr((submission.identifiers, submission.name, submission.version, submission.answers))
