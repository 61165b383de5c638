"""Where a graph's nodes and edges go, as Graphviz decides."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import dist, inf, prod
from threading import Lock

from autograder.figures.diagram import Node, Shape, connect
from autograder.figures.figure import Size
from autograder.figures.geometry import Box, Point, between

_POINTS_PER_INCH = 72
_CLEARANCE = 4
_TRIES = 4
_MOST_STRETCH = 1.45
_BEZIER_WEIGHTS = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3) for t in (i / 10 for i in range(1, 11))
]
# Graphviz keeps global state.
_GRAPHVIZ = Lock()

Edges = tuple[tuple[int, int], ...]
Levels = tuple[tuple[int, ...], ...]
Layout = tuple[list[Point], dict[tuple[int, int], list[Point]]]


@lru_cache(maxsize=2048)
def lay_out(
    shapes: tuple[Shape, ...],
    edges: Edges,
    levels: Levels,
    direction: str | None,
    gaps: Size,
    size: Size,
) -> tuple[list[Node], list[list[Point]]]:
    """The nodes, and each edge's line between outlines, spread out a little if `size` has room.

    Nodes stand in ranks along `direction`; without one, they settle as if the edges were springs.
    """
    if direction:
        centres, splines = _in_ranks(shapes, edges, levels, direction, gaps)
    else:
        centres, splines = _with_springs(shapes, edges, max(gaps))
    everything = centres + [point for spline in splines.values() for point in spline]
    x_scale, y_scale = (
        _stretch([point[axis] for point in everything], size[axis] - 4 - 2 * max(s[axis] for s in shapes))
        for axis in (0, 1)
    )
    nodes = [Node((x * x_scale, y * y_scale), shape) for (x, y), shape in zip(centres, shapes, strict=True)]
    lines = []
    for tail, head in edges:
        line = connect(nodes[tail], nodes[head])
        others = [node for i, node in enumerate(nodes) if i not in (tail, head)]
        if (head, tail) in edges or any(_grazes(line[0], line[-1], node) for node in others):
            via = [(x * x_scale, y * y_scale) for x, y in _flatten(splines[tail, head])]
            line = connect(nodes[tail], nodes[head], via)
        lines.append(line)
    return nodes, lines


def _in_ranks(shapes: Sequence[Shape], edges: Edges, levels: Levels, direction: str, gaps: Size) -> Layout:
    across, along = (gap / _POINTS_PER_INCH for gap in gaps)
    settings = f"rankdir={direction}; nodesep={across}; ranksep={along}"
    return _run_graphviz("dot", settings, shapes, edges, levels)


def _with_springs(shapes: Sequence[Shape], edges: Edges, gap: float) -> Layout:
    """The least tangled of a few tries, laid on its side if it is tall and its nodes are round."""
    settings = f'overlap=scalexy; sep="+7"; splines=true; pack=6; edge [len={(gap + 23) / _POINTS_PER_INCH}]'
    fewest = inf
    for seed in range(1, _TRIES + 1):
        layout = _run_graphviz("neato", f"start={seed}; {settings}", shapes, edges, ())
        if (crossings := _crossings(layout[0], edges)) < fewest:
            fewest, (centres, splines) = crossings, layout
        if not crossings:
            break
    left, top, right, bottom = Box.bounding(centres)
    if bottom - top > right - left and all(shape.half_width == shape.half_height for shape in shapes):
        centres = [(y, x) for x, y in centres]
        splines = {edge: [(y, x) for x, y in spline] for edge, spline in splines.items()}
    return centres, splines


def _crossings(centres: Sequence[Point], edges: Edges) -> int:
    def separates(edge: tuple[int, int], nodes: tuple[int, int]) -> bool:
        (x0, y0), (x1, y1), *others = (centres[i] for i in edge + nodes)
        return prod((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in others) < 0

    return sum(len({*a, *b}) == 4 and separates(a, b) and separates(b, a) for a, b in combinations(edges, 2))


def _run_graphviz(
    program: str, settings: str, shapes: Sequence[Shape], edges: Edges, levels: Levels
) -> Layout:
    import pygraphviz

    # Graphviz sees numbered, empty boxes: no text of the author's, and no font of the machine's.
    statements = [
        settings,
        'node [label="" fixedsize=true shape=box]; edge [dir=none headclip=false tailclip=false]',
        *(
            f"{i} [width={2 * width / _POINTS_PER_INCH} height={2 * height / _POINTS_PER_INCH}]"
            for i, (width, height, _) in enumerate(shapes)
        ),
        *(f"{tail} -> {head}" for tail, head in edges),
        *(f"{{rank=same; {' '.join(map(str, level))}}}" for level in levels),
    ]
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=f"digraph {{{'; '.join(statements)}}}")
        plain = graph.draw(format="plain", prog=program).decode()
        graph.close()
    centres, splines = {}, {}
    for kind, *fields in map(str.split, plain.splitlines()):
        if kind == "node":
            [centres[int(fields[0])]] = _points(fields[1:3])
        elif kind == "edge":
            splines[int(fields[0]), int(fields[1])] = _points(fields[3 : 3 + 2 * int(fields[2])])
    return [centres[i] for i in range(len(shapes))], splines


def _points(inches: Sequence[str]) -> list[Point]:
    lengths = [float(length) * _POINTS_PER_INCH for length in inches]
    return [(x, -y) for x, y in zip(lengths[::2], lengths[1::2], strict=True)]


def _stretch(coordinates: Sequence[float], room: float) -> float:
    extent = max(coordinates) - min(coordinates)
    return max(1, min(_MOST_STRETCH, room / extent)) if extent else 1


def _flatten(controls: Sequence[Point]) -> list[Point]:
    """Points along a chain of cubic Bézier curves."""
    points = []
    for i in range(0, len(controls) - 1, 3):
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls[i : i + 4]
        points += [
            (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
            for a, b, c, d in _BEZIER_WEIGHTS
        ]
    return points


def _grazes(start: Point, end: Point, node: Node) -> bool:
    length, travelled = dist(start, end), 0.0
    while travelled < length:
        room = node.distance(between(start, end, travelled / length)) - _CLEARANCE
        if room < 0:
            return True
        travelled += room + 1
    return False
