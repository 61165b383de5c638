from hypothesis import given
from hypothesis import strategies as st

from autograder.record.results import total


@given(st.lists(st.fractions()))
def test_total_is_the_exact_sum(points):
    assert total(iter(points)) == sum(points)
