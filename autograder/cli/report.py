"""The command that writes the class report."""

from pathlib import Path

from autograder.cli.app import EXAM, main, open_for_documents, say_wrote


@main.command()
@EXAM
def report(path: Path) -> None:
    """Write the class report: scores, items, mistakes and what to check.

    Example: autograder report midterm.toml
    """
    from autograder import reporting

    written = reporting.report(open_for_documents(path))
    say_wrote(written.paths, written.notes)
