"""Tells which students were asked the very same thing, so that their equal answers need only one decision."""

from collections.abc import Mapping
from hashlib import blake2b

from autograder.authoring import Frozen, Problem
from autograder.marking import Mark, Verdict

_NO_ERROR = Verdict.CORRECT, Verdict.BLANK, Verdict.REVIEW


def questions(
    problem: Problem, frozen: Frozen, answers: Mapping[str, str], marks: Mapping[str, Mark]
) -> dict[str, str]:
    """For each step that was answered, a digest of the numbers, the key, the options and the errors on the way."""
    numbers, found = blake2b(ascii(frozen["given"]).encode(), digest_size=8), {}
    errors = [name for name, mark in marks.items() if mark.verdict not in _NO_ERROR]
    for name, step in problem.steps.items():
        if marks[name].verdict is not Verdict.BLANK:
            before = problem.ancestors(step, step.rule) if errors else ()
            asked = [frozen[part].get(name) for part in ("key", "orders", "options")]
            own = numbers.copy()
            own.update(ascii([asked, [(each, answers[each]) for each in errors if each in before]]).encode())
            found[name] = own.hexdigest()
    return found
