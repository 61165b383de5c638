"""The command that writes question pools for an LMS."""

from pathlib import Path

import click

from autograder.cli.app import EXAM, main, open_for_documents, progress_bar, say_wrote


@main.command()
@EXAM
@click.option("--to", required=True, metavar="moodle|canvas", help="The LMS.")
@click.option("-n", "count", type=int, default=50, show_default=True, help="Variants of each problem.")
@click.option(
    "--step",
    "steps",
    multiple=True,
    metavar="PROBLEM.STEP",
    help="The step that Canvas asks of this problem.",
)
def export(path: Path, to: str, count: int, steps: tuple[str, ...]) -> None:
    """Write pools of variants for an LMS to draw from and mark, to private/.

    Example: autograder export midterm.toml --to moodle -n 100
    """
    from autograder.export import export

    exam = open_for_documents(path)
    with progress_bar() as progress:
        written = export(exam, to, count, steps=steps, progress=progress)
    say_wrote(written.paths, written.notes)
