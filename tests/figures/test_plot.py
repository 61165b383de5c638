import math
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.figures import Plot, labels

MARKERS, LINES = {"stroke_width": "0.7"}, {"stroke_width": "0.9"}
pairs = st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=1, max_size=12)


@given(pairs, st.sampled_from([1e-4, 0.01, 1, 30]))
def test_points_read_back_from_the_ticks(look, points, scale):
    data = np.array(points) * scale
    picture = look(Plot("Points").points(*data.T))
    read = np.array(picture.values([shape[0] for shape in picture.shapes(**MARKERS)]))
    assert (abs(read - data) <= 0.001 * np.where(np.ptp(data, axis=0), np.ptp(data, axis=0), 600)).all()


@given(st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=5), st.booleans())
def test_every_point_is_shown_at_any_scale(look, xs, grid):
    assert len(look(Plot("Points", grid=grid).points(xs, xs).hline(xs[0])).shapes(**MARKERS)) == len(xs)


def test_ticks_are_round_with_true_minus_signs(look):
    words = look(Plot("Axes", x_range=(-0.3, 0.3), y_ticks=[])).words
    assert words == ["−0.3", "−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"]


def test_whole_numbers_get_whole_ticks(look):
    assert look(Plot("Folds", y_ticks=[]).points([1, 2, 3], [0, 0, 0])).words == ["1", "2", "3"]


@given(pairs)
def test_everything_is_clipped_to_the_axes(look, points):
    xs, ys = np.array(points).T
    plot = Plot("Clipped", x_range=(-100, 100), y_range=(-100, 100))
    plot.line(xs, ys).points(xs, ys).polygon(xs, ys, dash="none", grey=0.2).abline(0, ys[0])
    picture = look(plot)
    shapes = picture.shapes(**LINES) + picture.shapes(**MARKERS) + picture.shapes(stroke="none")
    assert np.abs(picture.values([point for shape in shapes for point in shape])).max() < 100.1


def test_a_line_that_leaves_and_returns_is_broken(look):
    picture = look(Plot("Peak", y_range=(0, 1)).line([0, 1, 2], [0, 2, 0]))
    pieces = [picture.values(shape) for shape in picture.shapes(**LINES)]
    assert np.allclose(pieces, [[(0, 0), (0.5, 1)], [(1.5, 1), (2, 0)]], atol=0.01)


def test_curves_made_in_a_loop_keep_their_own_values(look):
    plot = Plot("Lines", x_range=(0, 1))
    for slope in (1, 2):
        plot.curve(lambda x: slope * x)  # noqa: B023
    picture = look(plot)
    assert np.allclose(picture.values([s[-1] for s in picture.shapes(**LINES)]), [(1, 1), (1, 2)], atol=0.01)


def test_a_curve_has_gaps_where_it_is_undefined(look):
    picture = look(Plot("Gap").curve(lambda x: x if abs(x) > 1 else math.nan, -2, 2))
    assert len(picture.shapes(**LINES)) == 2


def test_steps_go_across_first(look):
    picture = look(Plot("ROC").steps([0, 1], [0, 1]))
    assert np.allclose(picture.values(*picture.shapes(**LINES)), [(0, 0), (1, 0), (1, 1)], atol=0.01)


def test_shaded_area_is_the_integral(look):
    picture = look(Plot("Tail", x_range=(0, 2)).shade(1, under=lambda x: x * x))
    x, y = np.array(picture.values(*picture.shapes(stroke="none"))).T
    assert np.trapezoid(y, x) == pytest.approx(7 / 3, abs=0.01)


@pytest.mark.parametrize("density", [False, True])
@pytest.mark.parametrize("bins", [4, [0, 1, 5, 8]])
def test_histogram_agrees_with_numpy(look, bins, density):
    data = np.random.default_rng(0).integers(0, 9, 60)
    picture = look(Plot("Counts").histogram(data, bins, density))
    heights = [y for _, y in picture.values([bar[0] for bar in picture.shapes(fill="#cccccc")])]
    assert heights == pytest.approx(np.histogram(data, bins, density=density)[0], rel=0.002)


def test_grouped_bars_have_categories_values_and_a_legend(look):
    picture = look(
        Plot("Rates").bars(["Mild", "Severe"], {"Drug": [93, -7.5], "Placebo": [87, 69]}, values=True)
    )
    assert {"Mild", "Severe", "Drug", "Placebo", "−7.5"} <= set(picture.words)
    assert picture.place("93")[0] < picture.place("Mild")[0] < picture.place("87")[0]


def test_long_categories_do_not_collide(look):
    names = ["Temperature", "Humidity", "Precipitation", "Windspeed", "Elevation"]
    picture = look(Plot("Importance").bars(names, [1, 2, 3, 4, 1 / 3], values=True))
    assert "0.333" in picture.words
    for a, b in combinations(names, 2):
        dx, dy = np.abs(np.subtract(picture.place(a), picture.place(b)))
        assert dy > 9 or dx > (labels.width(a) + labels.width(b)) / 2


def test_ellipse_is_a_mahalanobis_contour(look):
    covariance = np.array([[2, -1], [-1, 3]])
    picture = look(Plot("Contour").ellipse(np.array([1, 2]), covariance, 2))
    offsets = np.array(picture.values(*picture.shapes(stroke_width="0.6"))) - [1, 2]
    assert np.allclose((offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1), 4, atol=0.01)


@pytest.mark.parametrize("ranges", [{}, {"x_range": (-9, 9)}, {"x_range": (-2, 2), "y_range": (-5, 5)}])
def test_equal_scales_keep_a_circle_round(look, ranges):
    [circle] = look(Plot("Circle", equal=True, **ranges).circle((0, 0), 1)).shapes(stroke_width="0.6")
    width, height = np.ptp(circle, axis=0)
    assert width == pytest.approx(height, abs=0.03)


def test_a_tall_stack_keeps_every_dot_apart(look):
    plot = Plot("Dots", y_axis=False, size=(190, 60)).dots([1] * 9 + [2]).dots([1] * 3, marker="square")
    assert len({shape[0] for shape in look(plot).shapes(**MARKERS)}) == 13


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=2, max_size=12, unique=True))
def test_names_cover_neither_markers_nor_each_other(look, points):
    names = "ABCDEFGHIJKL"[: len(points)]
    picture = look(Plot("Neighbours", equal=True).points(*zip(*points, strict=True), names=names))
    boxes = [(*shape[0], 2.5, 2.5) for shape in picture.shapes(**MARKERS)]
    boxes += [(x, y - 2.8, labels.width(t, 8) / 2, 3) for t, x, y, _ in picture.texts if t.isalpha()]
    assert len(boxes) == 2 * len(points)
    for a, b in combinations(boxes, 2):
        assert abs(a[0] - b[0]) >= a[2] + b[2] or abs(a[1] - b[1]) >= a[3] + b[3]


def test_the_legend_wraps_above_the_data(look):
    plot = Plot("Classes", y_range=(0, 1))
    for k in range(5):
        plot.line([0, 1], [1, 1], label=f"Class number {k}")
    picture = look(plot)
    rows = {y for text, _, y, _ in picture.texts if text.startswith("Class")}
    assert len(rows) > 1
    assert max(rows) + 4 < min(line[0][1] for line in picture.shapes(**LINES) if len(line) > 1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Plot(" "), "alt text"),
        (lambda: Plot("A", size=(0, 10)), "positive"),
        (lambda: Plot("A", "x", size=(20, 20)), "no room"),
        (lambda: Plot("A", x_range=(1, 1)), "low < high"),
        (lambda: Plot("A").points([1, 2], [1]), "2 x values but 1"),
        (lambda: Plot("A").points(1, 1), "list of numbers"),
        (lambda: Plot("A").points([1], [math.nan]), "nan"),
        (lambda: Plot("A").points([1], [1], names="AB"), "2 names"),
        (lambda: Plot("A").points([1], [1], marker="circel"), "Did you mean 'circle'"),
        (lambda: Plot("A").points([1], [1], label="long " * 20), "wider than"),
        (lambda: Plot("A").curve(math.sin), "x_range"),
        (lambda: Plot("A").histogram([1], 0), "positive count"),
        (lambda: Plot("A").ellipse((0, 0), [[1, 2], [2, 1]]), "positive definite"),
    ],
)
def test_bad_input_is_explained(look, make, message):
    with pytest.raises(AutograderError, match=message):
        look(make())


def test_joining_the_numbers_for_typst_moves_none_of_them(environment):
    import typst
    from PIL import Image

    from autograder.markup import typst_string

    def pixels(environment):
        plot = Plot("Ticks", "$x_1$", "y").points([-12.5, 3, 40], [-0.02, 0.1, 0.31], names=[1, 22, "c"])
        source = f"#set page(width: auto, height: auto)\n#image(bytes({typst_string(svg := plot.svg(environment))}))"
        png = typst.compile(source.encode(), format="png", ppi=200, ignore_system_fonts=True)
        return svg.count("<text"), np.asarray(Image.open(BytesIO(png)).convert("L"), dtype=int)

    for_typst = environment.overlay()
    for_typst.globals = {**environment.globals, "for_typst": True}
    (many, apart), (few, joined) = pixels(environment), pixels(for_typst)
    assert few == 5 < many
    assert np.abs(apart - joined).max() < 80


def test_plots_that_share_their_axes_share_no_marks(look):
    def plot(x):
        return look(Plot("A point", x_range=(0, 9), y_range=(0, 9)).points([x], [x], names=[f"p{x}"]))

    first, second = plot(2), plot(7)
    assert "p2" in first.words
    assert "p2" not in second.words
    assert len(second.shapes(fill="#000000")) == 1
