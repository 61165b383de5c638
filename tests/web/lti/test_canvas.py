"""Telling a tentative score from a grade by its scale."""

import pytest

from autograder.lti import canvas
from autograder.lti.messages import Result

SCALE = canvas.TENTATIVE_SCALE


@pytest.mark.parametrize(
    ("points", "most", "is_tentative", "words"),
    [
        (80, 100, False, "80 out of 100"),
        (900, 10_000, False, "900 out of 10000"),
        (0.8, None, False, "0.8 out of 1"),
        (0.25 * SCALE, 0.5 * SCALE, True, "0.25 out of 0.5"),
    ],
)
def test_a_result_is_told_on_its_own_scale(points, most, is_tentative, words):
    result = Result.model_validate({"userId": "ann", "resultScore": points, "resultMaximum": most})
    assert (canvas.is_tentative(result), canvas.in_words(result)) == (is_tentative, words)
