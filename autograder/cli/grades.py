"""Commands that mark, and that show the results."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.app import (
    EXAM,
    PATH,
    force_option,
    formats_option,
    main,
    open_exam,
    open_for_documents,
    progress_bar,
    say,
    say_wrote,
    show,
    show_json,
)
from autograder.errors import counted

if TYPE_CHECKING:
    from autograder.course.exam import Exam
    from autograder.grading import Graded

_SHOWN = 20


@main.command()
@EXAM
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
@click.option("--dry-run", is_flag=True, help="Record nothing, and write to private/EXAM/dry-run/.")
@click.option("--accept-changes", is_flag=True, help="Let changed problem code move keys and marks.")
@force_option("most of a file's answers do not fit their sheets")
def grade(path: Path, files: tuple[Path, ...], dry_run: bool, accept_changes: bool, force: bool) -> None:
    """Record the files or folders, then mark all that is on record.

    Example: autograder grade midterm.toml answers.csv submissions.zip
    """
    from autograder import grading

    exam = open_exam(path)
    with progress_bar() as progress:
        graded = grading.grade(
            exam, files, dry_run=dry_run, accept_changes=accept_changes, force=force, progress=progress
        )
    imported = graded.imported
    if files:
        say(f"{'Read' if dry_run else 'Recorded'} {imported.amount}.")
    say(*imported.notes)
    summarize(exam, graded)
    say(*(f"Error: {error}" for error in imported.errors))
    sys.exit(1 if imported.errors else 0)


def summarize(exam: "Exam", graded: "Graded") -> None:
    from autograder.grading.moves import describe
    from autograder.record.cases import CaseKind

    if moves := [(student, move) for student in graded.moved for move in graded.grades[student].moves]:
        say(
            f"Marks moved for {counted(len(graded.moved), 'student')}:",
            *describe(moves, "They are all in moves.csv."),
        )
    unmarked = CaseKind.UNMATCHED, CaseKind.HEADING, CaseKind.OUTDATED, CaseKind.POINTS
    unplaced = [case for case in graded.cases if case.kind in unmarked]
    say(*(f"{case.text}: {case.reason} It is kept as case {case.id}." for case in unplaced[:_SHOWN]))
    students = exam.course.directory().students
    lost = [case for case in graded.cases if case.kind == CaseKind.MISSING]
    say(*(f"{students[case.students[0]]}, {case.text}: {case.reason}" for case in lost[:_SHOWN]))
    say_wrote(graded.paths, graded.notes)
    say(
        ", ".join(
            f"{count} {status}".replace("review", "in review") for status, count in graded.statuses.items()
        )
        + "."
    )
    if graded.cases:
        waiting = counted(len(graded.cases), "case needs", "cases need")
        say(f"{waiting} a person. See `autograder review {exam.path.name}`.")


@main.command()
@EXAM
@formats_option("pdf", "html")
def feedback(path: Path, formats: tuple[str, ...]) -> None:
    """Write each student's marked sheet, with the worked solution, to private/.

    Example: autograder feedback midterm.toml --format html
    """
    from autograder import grading

    exam = open_for_documents(path)
    with progress_bar() as progress:
        written = grading.feedback(exam, formats, progress=progress)
    say_wrote(written.paths, written.notes, written.unchanged)


@main.command()
@EXAM
def results(path: Path) -> None:
    """Write grades.csv and marks.csv as last recorded.

    Example: autograder results midterm.toml
    """
    from autograder import grading
    from autograder.grading.freshness import outdated

    exam = open_exam(path)
    say_wrote(grading.write_recorded(exam), outdated(exam))


@main.command("score-sheet")
@EXAM
@click.option(
    "--per",
    type=click.Choice(["item", "problem"]),
    default="item",
    show_default=True,
    help="What a row is for.",
)
def score_sheet(path: Path, per: str) -> None:
    """Write a table for entering points and comments by hand. `grade` reads it back.

    Example: autograder score-sheet midterm.toml --per problem
    """
    from autograder import grading

    say_wrote([grading.score_sheet(open_exam(path), by_problem=per == "problem")])


@main.command()
@EXAM
@click.argument("student", default="")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def history(path: Path, student: str, as_json: bool) -> None:
    """Show all that explains a student's points, or else the imports and decisions.

    Example: autograder history midterm.toml 20481137
    """
    from autograder import grading

    exam = open_exam(path)
    events = grading.history(exam, student)
    if as_json:
        return show_json([event._asdict() for event in events])
    for event in events:
        show(
            "\n    ".join([f"{exam.course.moment(event.at):%Y-%m-%d %H:%M:%S}  {event.what}", *event.details])
        )
    return None
