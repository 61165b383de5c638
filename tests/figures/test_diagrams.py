import random
from itertools import combinations, pairwise, product
from math import dist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.figures import Graph, Network, Split, Tree, labels

EDGES = {"fill": "none"}


def centre(picture, word, size=9):
    x, y = picture.place(word)
    return x, y - 0.32 * size


def nearest(centres, point):
    return min(centres, key=lambda name: dist(centres[name], point))


def along(line):
    return np.concatenate([np.linspace(start, end, 40) for start, end in pairwise(line)])


@pytest.mark.parametrize("options", [{}, {"direction": "LR"}, {"directed": False}, {"levels": ["AB"]}])
def test_each_edge_joins_its_nodes_and_misses_the_others(look, options):
    rng = random.Random(0)
    for _ in range(60):
        nodes = "ABCDEFGH"[: rng.randint(4, 8)]
        edges = rng.sample(list(combinations(nodes, 2)), len(nodes) + rng.randint(-2, 2))
        picture = look(Graph("A graph", nodes, edges, **options))
        centres = {name: centre(picture, name) for name in nodes}
        assert min(dist(a, b) for a, b in combinations(centres.values(), 2)) > 26
        lines = picture.shapes(**EDGES)
        ends = [(nearest(centres, line[0]), nearest(centres, line[-1])) for line in lines]
        assert ends == sorted(edges)
        for line, edge in zip(lines, ends, strict=True):
            for other in set(nodes) - set(edge):
                assert np.linalg.norm(along(line) - centres[other], axis=1).min() > 11
        tips = [head[0] for head in picture.shapes(fill="#000")]
        assert len(tips) == len(edges) * options.get("directed", True)
        for tip, (_, head) in zip(tips, ends, strict=False):
            assert dist(tip, centres[head]) == pytest.approx(10, abs=0.1)


def test_direction_and_levels(look):
    down = look(Graph("A", "ZXY", ["ZX", "ZY", "XY"], levels=["XY"]))
    assert down.place("Z")[1] < down.place("X")[1] == down.place("Y")[1]
    across = look(Graph("A", "XY", ["XY"], direction="LR"))
    assert across.place("X")[0] < across.place("Y")[0]


def test_styles_and_labels(look):
    name = 'Age "} -> <b>'
    picture = look(
        Graph(
            "A",
            [name, "U", 3],
            [("U", name), ("U", 3)],
            shaded=[name],
            dashed=["U", ("U", 3)],
            labels={3: "Outcome"},
            edge_labels={("U", 3): "0.4"},
        )
    )
    assert picture.words == [name, "U", "Outcome", "0.4"]
    for style in ({"fill": "#cccccc"}, {"stroke_dasharray": "2.5 1.8"}, {"stroke_dasharray": "4 2.5"}):
        assert len(picture.shapes(**style)) == 1


def test_a_minus_sign_stays_clear_of_a_level_edge(look):
    picture = look(Graph("A", "XY", ["XY"], direction="LR", edge_labels={("X", "Y"): "−2"}))
    [[(_, y), _]] = picture.shapes(**EDGES)
    assert y - 4 < picture.place("−2")[1] < y - 1


def test_a_graph_grows_unless_a_size_limits_it():
    chain = list(pairwise(range(9)))
    assert Graph("A", range(9), chain).height > 300 > Graph("A", range(3), chain[:2]).height
    assert Graph("A", range(9), chain, size=(100, 200)).height == 200


trees = st.recursive(
    st.sampled_from(["A", "A long leaf"]),
    lambda branch: st.builds(Split, st.sampled_from(["x < 1", "Income above 50000"]), branch, branch),
    max_leaves=9,
)


@given(trees)
def test_tree_texts_do_not_collide(look, root):
    texts = look(Tree("A tree", root)).texts
    assert len(texts) == 4 * str(root).count("Split") + 1
    for a, b in combinations(texts, 2):
        assert abs(a[2] - b[2]) > 9 or abs(a[1] - b[1]) > (labels.width(a[0]) + labels.width(b[0])) / 2


def test_yes_goes_left(look):
    picture = look(Tree("A tree", ("Q", "L", "R")))
    x = {word: picture.place(word)[0] for word in picture.words}
    assert max(x["L"], x["yes"]) < x["Q"] < min(x["R"], x["no"])


@pytest.mark.parametrize(("inputs", "units"), [(2, 2), (2, 3), (3, 2), (3, 3)])
def test_each_weight_is_plainly_nearest_its_own_edge(look, inputs, units):
    weights = -0.5 - np.arange(units * inputs).reshape(units, inputs)
    picture = look(Network("A", ["abc"[:inputs], "uvw"[:units]], [weights], [range(units)]))
    centres = {name: centre(picture, name) for name in "abc"[:inputs] + "uvw"[:units]}
    lines = {(nearest(centres, s[0]), nearest(centres, s[-1])): along(s) for s in picture.shapes(**EDGES)}
    for j, i in product(range(units), range(inputs)):
        place = centre(picture, labels.number(weights[j, i]), 8)
        gaps = {edge: np.linalg.norm(line - place, axis=1).min() for edge, line in lines.items()}
        own = gaps.pop(("abc"[i], "uvw"[j]))
        assert own < 9
        assert own + 3 < min(gaps.values())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Graph("A", [], []), "at least one"),
        (lambda: Graph("A", ["Age"], [("Age", "age")]), "Did you mean 'Age'"),
        (lambda: Graph("A", "AB", ["AA"]), "different nodes"),
        (lambda: Graph("A", "AB", ["AB"], edge_labels={("B", "A"): "1"}), "no edge"),
        (lambda: Graph("A", "AB", [], direction="up"), "TB, LR"),
        (lambda: Tree("A", ("Q", "L")), "question, yes, no"),
        (lambda: Network("A", [2]), "two or more"),
        (lambda: Network("A", [2, 1], [[[1], [2]]]), "1 × 2"),
        (lambda: Network("A", [2, 1], biases=[[1, 2]]), "biases"),
    ],
)
def test_bad_input_is_explained(make, message):
    with pytest.raises(AutograderError, match=message):
        make()
