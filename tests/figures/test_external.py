import re

import matplotlib
import pytest

from autograder.errors import AutograderError
from autograder.figures import Plot, as_figure


@pytest.fixture
def pyplot():
    matplotlib.use("agg")
    from matplotlib import pyplot

    return pyplot


def test_matplotlib_figures_are_repeatable_closed_and_share_no_ids(environment, pyplot):
    def draw(height):
        figure, axes = pyplot.subplots(figsize=(3, 2))
        axes.plot([0, 1], [0, height], "o-")
        return as_figure(figure, "A line")

    assert (draw(1).width, draw(1).height) == (216, 144)
    first, again, other = (draw(height).svg(environment) for height in (1, 1, 2))
    assert first == again
    assert pyplot.get_fignums() == []
    assert "<style" not in first and "date" not in first
    ids = set(re.findall(r' id="(.*?)"', first))
    assert set() < set(re.findall(r'(?:href="|url\()#(.*?)[")]', first)) <= ids
    assert ids.isdisjoint(re.findall(r' id="(.*?)"', other))


def test_our_own_figures_pass_and_other_things_are_refused():
    plot = Plot("Axes")
    assert as_figure(plot, "") is plot
    with pytest.raises(AutograderError, match="not str"):
        as_figure("plot.png", "A picture")
