"""The command group, and how commands talk: data to standard output, all else to standard error."""

import atexit
import gc
import inspect
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from autograder.cli.remedies import WORDING
from autograder.errors import AutograderError, counted, worded

if TYPE_CHECKING:
    from autograder.course.course import Course
    from autograder.course.exam import Exam
    from autograder.parallel import Progress

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
PATH = click.Path(path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

EXAM = click.argument("path", metavar="EXAM.toml", type=FILE)

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "?")


# In the order of a term's work. A command that is not listed comes last.
_HEADINGS = {
    "Start a course": "open demo init roster merge accommodate staff",
    "Choose and write problems": "list preview catalogue new check judge",
    "Issue an assessment": "generate spares solutions serve links export extend reissue rename",
    "Grade": "grade score-sheet report history results",
    "Review and decide": "review read-as mark assign dismiss late excuse drop void dispute settle undo",
    "Return the work": "feedback release mail feedback-zip gradebook term",
    "Keep it safe": "backup restore",
}


class _Command(click.Command):
    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The example is not wrapped, so that it can be copied."""
        text, _, example = inspect.cleandoc(self.help or "").partition("Example: ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(text)
        with formatter.section("Example"):
            formatter.write(f"  {example}\n")


class _Commands(_Command, click.Group):
    command_class = _Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        left, width = dict(self.commands), max(map(len, self.commands))
        groups = {title: [left.pop(name) for name in names.split()] for title, names in _HEADINGS.items()}
        for title, commands in (groups | {"Other": list(left.values())}).items():
            if commands:
                with formatter.section(title):
                    formatter.write_dl([(f"{c.name:{width}}", c.get_short_help_str(200)) for c in commands])

    def invoke(self, ctx: click.Context) -> Any:
        # Names in any script must get through a pipe on Windows too.
        for stream in sys.stdout, sys.stderr:
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            with worded(WORDING):
                return super().invoke(ctx)
        except AutograderError as error:
            raise click.ClickException(str(error).translate(_CONTROLS)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror}.") from error


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="stat-autograder")
def main() -> None:
    """Give each student their own statistics exam, and mark it fairly.

    EXAM.toml is an assessment's file: a homework, a quiz or an exam. Each command has its own --help.

    Example: autograder demo
    """
    # Our matrices are tiny, and numpy's idle threads would keep workers from being forked.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Settings need no plugins, and looking for them reads every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Little here forms cycles, so the search for them can be rare, and at exit is skipped.
    gc.set_threshold(150_000)
    atexit.register(gc.freeze)


def force_option(although: str) -> Callable[[Command], Command]:
    return click.option("--force", is_flag=True, help=f"Go on although {although}.")


def formats_option(*choices: str) -> Callable[[Command], Command]:
    kind, help = click.Choice(choices, case_sensitive=False), "Repeat it for several."
    return click.option(
        "--format", "formats", type=kind, multiple=True, default=["pdf"], show_default=True, help=help
    )


def open_course(path: Path = Path()) -> "Course":
    """The course, which stays open until the command ends."""
    from autograder.course.course import Course

    return click.get_current_context().with_resource(Course(path))


def open_exam(path: Path) -> "Exam":
    from autograder.course.exam import Exam

    return Exam(open_course(path.parent), path if path.is_file() else path.name)


def open_for_documents(path: Path) -> "Exam":
    """First it says which of the course's templates are outdated, since that may explain an error."""
    from autograder.course.own_templates import notes_on_outdated

    exam = open_exam(path)
    say(*notes_on_outdated(exam.course.folders))
    return exam


def say(*messages: str) -> None:
    for message in messages:
        click.echo(message.translate(_CONTROLS), err=True)


def show(line: str) -> None:
    click.echo(line.translate(_CONTROLS))


def show_json(data: object) -> None:
    click.echo(json.dumps(data, ensure_ascii=False, indent=1))


def show_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 45) for column in zip(*cells, strict=True)]
    for row in cells:
        show("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def say_wrote(paths: Iterable[Path], notes: Iterable[str] = (), unchanged: Iterable[Path] = ()) -> None:
    """Name the files that were written, or count them where a folder got many of a sort."""
    groups: dict[tuple[Path, str], list[Path]] = {}
    left = set(unchanged)
    for path in (path for path in paths if path not in left):
        alone = path.stem in ("print", "key", "bubbles", "bubbles-key")
        groups.setdefault((path if alone else path.parent, path.suffix), []).append(path)
    for (folder, suffix), group in groups.items():
        if len(group) > 5:
            say(f"Wrote {len(group)} {suffix[1:].upper()} files in {relative(folder)}")
        else:
            say(*(f"Wrote {relative(path)}" for path in group))
    if left:
        say(f"{counted(len(left), 'file was', 'files were')} up to date already.")
    say(*notes)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar for each stage on a terminal. A log gets a line as each long stage ends."""
    if not sys.stderr.isatty():
        yield lambda doing, done, total: say(f"{doing}: {done}/{total}") if done == total > 100 else None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    console, drawn_at = Console(stderr=True), 0.0

    def advance(doing: str, done: int, total: int) -> None:
        nonlocal drawn_at
        if done == total or time.monotonic() > drawn_at + 0.1:
            drawn_at = time.monotonic()
            bar.start()  # Not before there is progress, or it would cover a question or a word on waiting.
            bar.update(task, description=doing, completed=done, total=total, refresh=True)

    # A thread that refreshed the bar would keep workers from being forked.
    bar = Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)
    try:
        yield advance
    finally:
        bar.stop()


def relative(path: Path) -> Path:
    path = path.absolute()
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
