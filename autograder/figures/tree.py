"""Decision trees."""

from typing import NamedTuple, TypeAlias

from autograder.errors import AutograderError
from autograder.figures.canvas import text_size
from autograder.figures.diagram import Diagram, Node, Shape, Sketch
from autograder.figures.figure import Size
from autograder.figures.geometry import Box, Point
from autograder.figures.placement import SMALL_FONT

_SIBLING_GAP = 7
_LEVEL_GAP = 17

Branch: TypeAlias = "Split | tuple[str, Branch, Branch] | str | float"


class Split(NamedTuple):
    """A question and its two branches, each a further split or a leaf's text."""

    question: str
    yes: Branch
    no: Branch


class _Subtree(NamedTuple):
    text: str
    shape: Shape
    children: "tuple[_Subtree, ...]"
    reach: float
    """How far to each side the children stand."""
    extents: list[tuple[float, float]]
    """The left and right edge at each depth, measured from the root."""


class Tree(Diagram):
    """A binary tree, with the first of the two `answers` on each left branch."""

    def __init__(
        self, alt: str, root: Branch, answers: tuple[str, str] = ("yes", "no"), size: Size | None = None
    ) -> None:
        sketch = Sketch()
        least_reach = max(text_size(answer, SMALL_FONT)[0] for answer in answers) + 3
        tree = _measure(root, least_reach)
        _draw(sketch, tree, (0, 0), _tallest(tree) + _LEVEL_GAP, answers)
        super().__init__(alt, sketch, size)


def _measure(branch: Branch, least_reach: float) -> _Subtree:
    if not isinstance(branch, tuple | list):
        text = str(branch)
        shape = Shape.box(text, 8)
        return _Subtree(text, shape, (), 0, [(-shape.half_width, shape.half_width)])
    if len(branch) != 3:
        raise AutograderError(f"A tree's split is (question, yes, no), not {branch!r}.")
    text = str(branch[0])
    shape = Shape.box(text, 1)
    left, right = _measure(branch[1], least_reach), _measure(branch[2], least_reach)
    overlap = max(a[1] - b[0] for a, b in zip(left.extents, right.extents, strict=False))
    reach = max((overlap + _SIBLING_GAP) / 2, least_reach)
    extents = [(-shape.half_width, shape.half_width)]
    for depth in range(max(len(left.extents), len(right.extents))):
        edges = [
            edge + shift
            for child, shift in ((left, -reach), (right, reach))
            if depth < len(child.extents)
            for edge in child.extents[depth]
        ]
        extents.append((min(edges), max(edges)))
    return _Subtree(text, shape, (left, right), reach, extents)


def _tallest(tree: _Subtree) -> float:
    return max([2 * tree.shape.half_height, *map(_tallest, tree.children)])


def _draw(sketch: Sketch, tree: _Subtree, top: Point, step: float, answers: tuple[str, str]) -> None:
    x, y = top
    node = Node((x, y + tree.shape.half_height), tree.shape)
    sketch.node(node, tree.text, shaded=not tree.children)
    for child, side, answer in zip(tree.children, (-1, 1), answers, strict=False):
        start, end = (x, node.box.bottom), (x + side * tree.reach, y + step)
        sketch.edge([start, end], directed=False)
        width, height = text_size(answer, SMALL_FONT)
        # Outside the branch, with its lower inner corner just clear of the line.
        share = min(1, (height + 2.5) / (end[1] - start[1]))
        centre = x + side * (tree.reach * share + width / 2 + 1), start[1] + height / 2 + 1.5
        sketch.label(answer, [Box.around(*centre, width / 2, height / 2)])
        _draw(sketch, child, end, step, answers)
