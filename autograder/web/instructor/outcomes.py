"""What a long job comes to, or asks. It runs in a worker, and tells its progress through a file."""

import json
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder import files
from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy
from autograder.parallel import Progress

Options = dict[str, Any]

_SECONDS_BETWEEN_REPORTS = 0.25
# Where a job's message advises one of these, a button runs the job again with these options.
_BUTTONS: dict[Remedy, tuple[str, Options]] = {
    Remedy.FORCE_IMPORT: ("Record it all the same", {"force": True}),
    Remedy.ACCEPT_CHANGES: ("Accept the changes", {"accept_changes": True}),
}


@dataclass
class Outcome:
    text: str = ""
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    downloads: dict[str, list[Path]] = field(default_factory=dict)
    """The files of each download, by its name. Several are sent as a zip."""
    offers: dict[str, Options] = field(default_factory=dict)
    """Each way to go on, by the words on its button."""
    question: str = ""


class Question(AutograderError):
    """The job stops until the instructor has chosen."""

    def __init__(self, text: str, offers: Mapping[str, Options]) -> None:
        super().__init__(text)
        self.offers = dict(offers)


def asking(force: bool) -> Callable[[str], bool]:
    """A `confirm` that puts its question on the page, unless it has been answered."""

    def confirm(question: str) -> bool:
        if not force:
            raise Question(question, {"Yes, go on": {"force": True}})
        return True

    return confirm


def downloads(name: str, paths: Iterable[Path]) -> dict[str, list[Path]]:
    """The files as one download, or none if there are none."""
    found = list(paths)
    return {name: found} if found else {}


def perform(exam: Exam, job: Callable[..., Outcome], options: str, report: Path) -> Outcome:
    """Call `job(exam, progress, **options)`. The options come as JSON, since `Jobs` hashes its arguments."""
    try:
        outcome = job(exam, _reporting_to(report), **json.loads(options))
    except Question as question:
        return Outcome(question=str(question), offers=question.offers)
    except AutograderError as error:
        outcome = Outcome(errors=[str(error)])
    errors = "\n".join(outcome.errors)
    outcome.offers = dict(button for remedy, button in _BUTTONS.items() if remedy.advice() in errors)
    # That advice leads to this page, where the button says it.
    outcome.errors = [error.replace(f" {Remedy.ACCEPT_CHANGES.advice()}", "") for error in outcome.errors]
    return outcome


def _reporting_to(path: Path) -> Progress:
    reported = 0.0

    def report(doing: str, done: int, total: int) -> None:
        nonlocal reported
        if done == total or time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            with suppress(AutograderError):  # On Windows, the server may be reading it.
                files.write(path, json.dumps({"doing": doing, "done": done, "total": total}).encode())

    report("Starting", 0, 0)
    return report
