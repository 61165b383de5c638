"""Commands that take marks to an LMS, and documents to students."""

from pathlib import Path

import click

from autograder.cli.app import FILE, main, open_exam, say_wrote

_force = click.option("--force", is_flag=True, help="Go on although the marks may still change.")


@main.command()
@click.argument("paths", metavar="EXAM.toml...", nargs=-1, required=True, type=FILE)
@click.option(
    "--to", required=True, metavar="LAYOUT", help="canvas, moodle, blackboard, brightspace or xlsx."
)
@click.option(
    "--column", "named", multiple=True, metavar="[EXAM=]HEADING", help="The column in the LMS's export."
)
@click.option("--export", type=FILE, help="A fresh export of the LMS's gradebook, in place of the roster.")
@click.option(
    "--points", type=click.Choice(["scale", "keep"]), help="For a column that is out of other points."
)
@_force
def gradebook(
    paths: tuple[Path, ...],
    to: str,
    named: tuple[str, ...],
    export: Path | None,
    points: str | None,
    force: bool,
) -> None:
    """Write the marks as the file that your LMS takes, or as a workbook.

    Example: autograder gradebook midterm.toml --to canvas
    """
    from autograder.gradebook import gradebook

    exams = [open_exam(path) for path in paths]
    course, columns = exams[0].course, {}
    if any(exam.course.folders != course.folders for exam in exams):
        raise click.UsageError("These assessments belong to different courses.")
    for text in named:
        name, _, heading = text.partition("=")
        if (name := name.removesuffix(".toml")) in [exam.name for exam in exams] and heading:
            columns[name] = heading
        elif len(exams) == 1:
            columns[exams[0].name] = text
        else:
            raise click.UsageError(f'Say whose column it is: --column "{exams[0].name}=HEADING".')
    written = gradebook(
        course, exams, to.casefold(), force, columns=columns, export=export, points=points or ""
    )
    say_wrote(written.paths, written.notes)
