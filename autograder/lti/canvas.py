"""Keeps a grade that a teacher typed into Canvas, although Canvas does not report it.

Older versions report such a grade only if the tool had sent a score before. A first score is therefore tentative:
Canvas keeps any grade that it has, but reports the score as if it had been taken. One thing gives that away. Where
a person gave the grade, Canvas converts the reported points from the column's scale to the score's, as in its
`Lti::Result#scaled_result_score`. So a tentative score is on a scale that no column has.
"""

from typing import Any

from autograder.lti.messages import Result

TENTATIVE_SCALE = 2**20
"""A power of two, so that scaling loses no digit."""
_LARGEST_COLUMN, _LARGEST_SHARE = 10**5, 20


def extension(*, tentative: bool) -> dict[str, Any]:
    """With a new submission, Canvas would use up an attempt, and take the time of sending for that of handing in."""
    options = {"new_submission": False, "prioritize_non_tool_grade": tentative}
    return {"https://canvas.instructure.com/lti/submission": options}


def may_hide_grade(column: str, result: Result | None) -> bool:
    """A tentative 0 is the same on every scale, so it gives nothing away."""
    return "/api/lti/courses/" in column and (result is None or (is_tentative(result) and not result.points))


def is_tentative(result: Result) -> bool:
    return (result.max_points or 1) > _LARGEST_COLUMN


def in_words(result: Result) -> str:
    """The grade that a result of any LMS tells of, as far as it can be known."""
    scale = TENTATIVE_SCALE if is_tentative(result) else 1
    points, most = (result.points or 0) / scale, (result.max_points or 1) / scale
    return "a grade" if points > _LARGEST_SHARE * most else f"{points:g} out of {most:g}"
