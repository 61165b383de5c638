"""Commands that take marks to an LMS, and documents to students."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.app import (
    EXAM,
    FILE,
    force_option,
    formats_option,
    main,
    open_course,
    open_exam,
    progress_bar,
    say,
    say_wrote,
    show,
    show_table,
)

if TYPE_CHECKING:
    from autograder.delivery import Mail, Outcome

_force = force_option("the marks may still change")


@main.command()
@click.argument("paths", metavar="[EXAM.toml]...", nargs=-1, type=FILE)
@click.option("--to", required=True, metavar="LMS", help="canvas, moodle, blackboard, brightspace or xlsx.")
@click.option(
    "--column", "named", multiple=True, metavar="[EXAM=]HEADING", help="The column in the LMS's export."
)
@click.option("--export", type=FILE, help="A fresh export of the LMS's gradebook, in place of the roster.")
@click.option(
    "--points", type=click.Choice(["scale", "keep"]), help="For a column that is out of other points."
)
@click.option("--term", is_flag=True, help="Add the term's grade, as a percentage.")
@_force
def gradebook(
    paths: tuple[Path, ...],
    to: str,
    named: tuple[str, ...],
    export: Path | None,
    points: str | None,
    term: bool,
    force: bool,
) -> None:
    """Write the marks as the file that your LMS takes, or as a workbook.

    Example: autograder gradebook midterm.toml --to canvas
    """
    from autograder.gradebook import gradebook

    exams = [open_exam(path) for path in paths]
    course, columns = exams[0].course if exams else open_course(), {}
    names = [exam.name for exam in exams] + ["term"] * term
    if any(exam.course.folders != course.folders for exam in exams):
        raise click.UsageError("These assessments belong to different courses.")
    for text in named:
        name, _, heading = text.partition("=")
        if (name := name.removesuffix(".toml")) in names and heading:
            columns[name] = heading
        elif len(names) == 1:
            columns[names[0]] = text
        else:
            raise click.UsageError('Say whose column it is: --column "EXAM=HEADING".')
    written = gradebook(
        course, exams, to.casefold(), force, columns=columns, export=export, points=points or "", term=term
    )
    say_wrote(written.paths, written.notes)


@main.command()
@_force
def term(force: bool) -> None:
    """Write each student's grade for the term to private/term.csv, as course.toml's categories say.

    Example: autograder term
    """
    from autograder.gradebook import term

    written = term(open_course(), force=force)
    say_wrote(written.paths, written.notes)


@main.command()
@EXAM
@click.option("--what", required=True, type=click.Choice(["sheet", "link", "feedback"]), help="What to send.")
@formats_option("pdf", "html")
@click.option("--student", "students", multiple=True, help="Only this student. Repeat it for several.")
@click.option(
    "--again", multiple=True, metavar="STUDENT", help="Preview a second copy for this student, or all."
)
@force_option("the marks may still change, or it is too early")
@click.option("--send", is_flag=True, help="Send what the last preview showed.")
def mail(
    path: Path,
    what: str,
    formats: tuple[str, ...],
    students: tuple[str, ...],
    again: tuple[str, ...],
    force: bool,
    send: bool,
) -> None:
    """Email each student their own sheet, link or feedback. Without --send, this is only a preview.

    Example: autograder mail midterm.toml --what feedback
    """
    from autograder.delivery import Mail

    mail = Mail(open_exam(path), what, formats, students=students, force=force)
    say(*mail.notes)
    if send:
        return _send(mail)
    with progress_bar() as progress:
        preview = mail.preview(again, progress)
    show_table(
        [
            [each.student.id, each.student.name, each.address, each.state, each.detail]
            for each in preview.outcomes
        ]
    )
    if preview.letter:
        show(f"\n{preview.letter}")
    say_wrote(preview.paths, [_count(preview.outcomes)])
    return say(
        "This was a preview. To send it, add --send." if preview.letter else "There is nothing to send."
    )


def _send(mail: "Mail") -> None:
    from autograder.delivery import State
    from autograder.delivery.mail import PASSWORD_VARIABLE, stored_password

    def report(outcome: "Outcome") -> None:
        if outcome.state is not State.BEFORE:
            parts = str(outcome.student), outcome.address, outcome.detail
            show(f"{outcome.state}: {', '.join(filter(None, parts))}")

    def password() -> str:
        if os.environ.get(PASSWORD_VARIABLE) or not sys.stdin.isatty():
            return stored_password()
        question = f"Password of {mail.settings.user} at {mail.settings.host}"
        return str(click.prompt(question, hide_input=True, err=True))

    outcomes = mail.send(password, report=report)
    states = {outcome.state for outcome in outcomes}
    say(_count(outcomes))
    if State.HELD in states:
        say("Only what was previewed is sent. Run this without --send first, with the same options.")
    if State.REFUSED in states:
        say("Run this again to retry those that the server refused.")
    sys.exit(1 if states & {State.HELD, State.REFUSED} else 0)


def _count(outcomes: "list[Outcome]") -> str:
    counts = Counter(outcome.state for outcome in outcomes)
    return f"{', '.join(f'{count} {state}' for state, count in counts.items()) or 'The class is empty'}."


@main.command("feedback-zip")
@EXAM
@click.option(
    "--to", required=True, type=click.Choice(["canvas", "moodle"], case_sensitive=False), help="The LMS."
)
@click.option(
    "--format", type=click.Choice(["pdf", "html"], case_sensitive=False), default="pdf", show_default=True
)
@_force
def feedback_zip(path: Path, to: str, format: str, force: bool) -> None:
    """Write the feedback as a zip for the LMS whose download of submissions you graded.

    Example: autograder feedback-zip homework.toml --to moodle
    """
    from autograder.delivery import feedback_zip

    with progress_bar() as progress:
        written = feedback_zip(open_exam(path), to, format, force=force, progress=progress)
    say_wrote(written.paths, written.notes)
