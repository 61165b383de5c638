"""Gathering text under headings so that none of it is lost."""

from collections.abc import Iterable

from autograder.errors import AutograderError
from autograder.submissions.submission import Submission

_KEPT_CHARACTERS = 100_000


def gather(entries: Iterable[tuple[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
    """The answers that are not blank by their headings, and the doubts about headings with rival answers."""
    answers: dict[str, str] = {}
    doubts = {}
    for heading, text in entries:
        if text.strip() and answers.setdefault(heading, text).strip() != text.strip():
            # A key that begins like the heading would be taken for the same item.
            answers[f"another answer ({len(answers) + 1}) under {heading!r}"] = text
            doubts[heading] = f"There is another answer under the same heading: {text[:100]!r}."
    return answers, doubts


def unusable(place: str, fault: str, text: str = "") -> Submission:
    """What is kept of something that holds no answers that can be told apart."""
    return Submission(place, answers={"text": text[:_KEPT_CHARACTERS]} if text.strip() else {}, fault=fault)


def refused(place: str, error: AutograderError, text: str = "") -> Submission:
    """The error as a fault, which does not repeat the place."""
    rest = str(error).removeprefix(place)
    reason = f"It{rest}" if rest.startswith(" ") else rest.lstrip(",: ")
    return unusable(place, reason[:1].upper() + reason[1:], text)
