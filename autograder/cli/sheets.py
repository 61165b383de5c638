"""Commands that issue sheets and write them out."""

import sys
from pathlib import Path

import click

from autograder.cli.app import EXAM, formats_option, main, open_exam, progress_bar, say, say_wrote

_draft = click.option("--draft", is_flag=True, help="For proofreading: issue nothing, and write to private/.")


@main.command()
@EXAM
@formats_option("pdf", "html")
@_draft
def generate(path: Path, formats: tuple[str, ...], draft: bool) -> None:
    """Issue each student's sheet, and write it to handouts/ with one file for the printer.

    Example: autograder generate midterm.toml --format pdf --format html
    """
    from autograder import issuing

    with progress_bar() as progress:
        written = issuing.generate(open_exam(path), formats, draft=draft, progress=progress)
    say_wrote(written.paths, written.notes)


@main.command()
@EXAM
@formats_option("pdf", "html")
@_draft
def solutions(path: Path, formats: tuple[str, ...], draft: bool) -> None:
    """Write each sheet's worked solution, and key.csv, to private/.

    Example: autograder solutions midterm.toml
    """
    from autograder import issuing

    with progress_bar() as progress:
        written = issuing.solutions(open_exam(path), formats, draft=draft, progress=progress)
    say_wrote(written.paths, written.notes)


@main.command()
@EXAM
@click.option("--student", "students", multiple=True, help="Only this student, or this version's letter.")
@click.option("--problem", "problems", multiple=True, help="Only this problem, by its name.")
@click.option("--layout", is_flag=True, help="Keep the numbers, and follow the file's order.")
@click.option("--all", "everything", is_flag=True, help="Every problem on every sheet.")
@click.option("--yes", is_flag=True, help="Go on even if answers exist.")
def reissue(
    path: Path,
    students: tuple[str, ...],
    problems: tuple[str, ...],
    layout: bool,
    everything: bool,
    yes: bool,
) -> None:
    """Replace issued numbers with new ones. The old ones stay on record.

    Example: autograder reissue midterm.toml --student 20481137
    """
    from autograder import issuing

    if not (students or problems or layout or everything):
        raise click.UsageError("Say what to reissue: --student, --problem, --layout or --all.")
    count = issuing.reissue(
        open_exam(path),
        students=students,
        problems=problems,
        layout=layout,
        confirm=lambda question: yes or (sys.stdin.isatty() and click.confirm(question, err=True)),
    )
    say(
        f"Reissued {count} sheet(s) and deleted their files. Write the new ones with `autograder generate {path}`."
    )
