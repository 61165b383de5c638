"""Commands that issue sheets and write them out."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.app import (
    EXAM,
    force_option,
    formats_option,
    main,
    open_exam,
    open_for_documents,
    progress_bar,
    say,
    say_wrote,
)
from autograder.errors import counted

if TYPE_CHECKING:
    from autograder.files import Written

    Writer = Callable[..., Written]

_draft = click.option("--draft", is_flag=True, help="For proofreading: issue nothing, and write to private/.")
_force = force_option("a problem was added after answers came in, or the file seems to be a renamed one")


def _asking(force: bool) -> Callable[[str], bool]:
    return lambda question: force or (sys.stdin.isatty() and click.confirm(question, err=True))


@main.command()
@EXAM
@formats_option("pdf", "html", "bubbles")
@_draft
@_force
def generate(path: Path, formats: tuple[str, ...], draft: bool, force: bool) -> None:
    """Issue each student's sheet, and write it to handouts/ with one file for the printer.

    Example: autograder generate midterm.toml --format pdf --format html
    """
    from autograder import issuing

    _write(path, formats, draft, force, issuing.generate, key=False)


@main.command()
@EXAM
@formats_option("pdf", "html", "bubbles")
@_draft
@_force
def solutions(path: Path, formats: tuple[str, ...], draft: bool, force: bool) -> None:
    """Write each sheet's worked solution, and key.csv, to private/.

    Example: autograder solutions midterm.toml
    """
    from autograder import issuing

    _write(path, formats, draft, force, issuing.solutions, key=True)


@main.command()
@EXAM
@click.option("--sheets", type=click.IntRange(0, 500), default=3, show_default=True, help="How many.")
def spares(path: Path, sheets: int) -> None:
    """Write spare sheets with no name, and an extra page, for an exam on paper.

    Example: autograder spares midterm.toml --sheets 5
    """
    from autograder import issuing

    with progress_bar() as progress:
        written = issuing.spares(open_exam(path), sheets, progress=progress)
    say_wrote(written.paths, written.notes, written.unchanged)


def _write(
    path: Path, formats: tuple[str, ...], draft: bool, force: bool, documents: "Writer", *, key: bool
) -> None:
    exam = open_for_documents(path)
    if "bubbles" in formats:
        from autograder import paper

        paper.require_extra()
    with progress_bar() as progress, exam.course.taking_turns():
        written = documents(
            exam,
            [each for each in formats if each != "bubbles"],
            draft=draft,
            confirm=_asking(force),
            progress=progress,
        )
        if "bubbles" in formats:
            more = (paper.bubble_key if key else paper.bubble_sheets)(exam, draft=draft, progress=progress)
            written.paths += more.paths
            written.notes += more.notes
            written.unchanged += more.unchanged
    say_wrote(written.paths, written.notes, written.unchanged)


@main.command()
@EXAM
@click.option("--student", "students", multiple=True, help="Only this student, or this version's letter.")
@click.option("--problem", "problems", multiple=True, help="Only this problem, by its name.")
@click.option("--layout", is_flag=True, help="Keep the numbers, and follow the file's order.")
@click.option("--all", "everything", is_flag=True, help="Every problem on every sheet.")
@force_option("answers exist, without asking")
def reissue(
    path: Path,
    students: tuple[str, ...],
    problems: tuple[str, ...],
    layout: bool,
    everything: bool,
    force: bool,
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
        confirm=_asking(force),
    )
    say(f"Reissued {counted(count, 'sheet')} and deleted the old files.")
    say(f"Write the new ones with `autograder generate {path}`.")
