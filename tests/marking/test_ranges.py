from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

from hypothesis import example, given
from hypothesis import strategies as st

from autograder import Number, Problem
from autograder.authoring import Variant
from autograder.marking import Trail


@given(st.decimals(-100, 100, places=5), st.integers(0, 4))
@example(Decimal("0.125"), 2)
@example(Decimal("0.1249"), 2)
def test_a_step_hands_on_every_rounding_of_itself_and_little_more(number, decimals):
    problem = Problem("one", title="One", text="")

    @problem.step(Number(decimals=decimals), ask="")
    def value():
        return float(number)

    (box,) = Trail(Variant(problem, {}), {}).handed_on("value")
    roundings = [
        float(number.quantize(Decimal(1).scaleb(-places), mode))
        for places in range(decimals, 6)
        for mode in (ROUND_HALF_UP, ROUND_HALF_DOWN)
    ]
    slack = 0.05 / 10**decimals if len(set(roundings)) > 1 else 0
    assert -1e-12 <= min(roundings) - box.low[0] <= slack + 1e-12
    assert -1e-12 <= box.high[0] - max(roundings) <= slack + 1e-12
