"""The scanned pictures of open review cases, as files that a person can open."""

from base64 import b64decode
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from autograder.course.exam import Exam
from autograder.record import received
from autograder.record.cases import Case


def picture_path(folder: Path, case: Case) -> Path:
    return folder / "review" / f"{case.id}.png"


def write_pictures(exam: Exam, cases: Sequence[Case], folder: Path) -> list[Path]:
    """Write those that are new, and delete those of closed cases."""
    load = cache(partial(received.submission, exam.record))
    wanted = {picture_path(folder, case): case for case in cases if len(case.submissions) == 1}
    paths = []
    for path, case in wanted.items():
        [key] = case.submissions
        # A case that is about no item shows the picture that a scanned page has under no heading.
        if url := load(key).images.get(case.item):
            content = b64decode(url.partition(",")[2])
            paths.append(
                path if path.is_file() and path.read_bytes() == content else exam.write(path, content)
            )
    for path in set((folder / "review").glob("*.png")) - set(paths):
        path.unlink()
    return paths
