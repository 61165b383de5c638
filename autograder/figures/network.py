"""Small feed-forward networks."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from autograder.errors import AutograderError
from autograder.figures.canvas import text_size
from autograder.figures.diagram import Diagram, Node, Sketch, connect, node_shapes
from autograder.figures.figure import Size
from autograder.figures.geometry import Box
from autograder.figures.labels import number
from autograder.figures.placement import SMALL_FONT

_WEIGHT_SHARES = (0.3, 0.22, 0.38, 0.15, 0.46, 0.62, 0.7, 0.54, 0.78, 0.1)


class Network(Diagram):
    """Fully connected layers from left to right, each a list of names or a number of unnamed units.

    `weights[k][j][i]` joins unit i of layer k to unit j of the next, as in Wx + b, and `biases[k][j]` is
    written by that unit j.
    """

    def __init__(
        self,
        alt: str,
        layers: Iterable[int | Iterable[str]],
        weights: Iterable[Iterable[Iterable[float | str]]] | None = None,
        biases: Iterable[Iterable[float | str]] | None = None,
        size: Size | None = None,
    ) -> None:
        names = [list(map(str, layer)) if isinstance(layer, Iterable) else [""] * layer for layer in layers]
        counts = [len(layer) for layer in names]
        if len(counts) < 2 or not all(counts):
            raise AutograderError(f"A network needs two or more layers with units in them, not {counts}.")
        weight_texts = [] if weights is None else [list(map(_texts, matrix)) for matrix in weights]
        bias_texts = [] if biases is None else list(map(_texts, biases))
        rows = [[before] * after for before, after in pairwise(counts)]
        if weights is not None and [list(map(len, matrix)) for matrix in weight_texts] != rows:
            wanted = ", ".join(f"{after} × {before}" for before, after in pairwise(counts))
            raise AutograderError(f"A network with layers of {counts} units needs weights of {wanted}.")
        if biases is not None and list(map(len, bias_texts)) != counts[1:]:
            raise AutograderError(f"A network with layers of {counts} units needs {counts[1:]} biases.")

        sketch = Sketch()
        columns = _columns(names, weighted=weights is not None, biased=biases is not None)
        for column, layer in zip(columns, names, strict=True):
            for node, name in zip(column, layer, strict=True):
                sketch.node(node, name)
        lines = [
            connect(tail, head) for tails, heads in pairwise(columns) for head in heads for tail in tails
        ]
        for line in lines:
            sketch.edge(line, directed=True)
        for column, texts in zip(columns[1:], bias_texts, strict=False):
            for node, text in zip(column, texts, strict=True):
                _write_bias(sketch, node, f"$b$ = {text}")
        flat_weights = [text for matrix in weight_texts for row in matrix for text in row]
        for line, text in zip(lines, flat_weights, strict=False):
            sketch.label_edge(text, line, _WEIGHT_SHARES)
        super().__init__(alt, sketch, size)


def _texts(values: Iterable[float | str]) -> list[str]:
    if not isinstance(values, Iterable):
        raise AutograderError(f"A network needs a list of weights or biases in place of {values!r}.")
    return [value if isinstance(value, str) else number(value) for value in values]


def _columns(names: Sequence[Sequence[str]], weighted: bool, biased: bool) -> list[list[Node]]:
    columns: list[list[Node]] = []
    x = 0.0
    for layer in names:
        shapes = node_shapes(layer)
        half_width = max(shape.half_width for shape in shapes)
        if columns:
            # Weights need longer edges, the more so when many of them cross.
            crossings = (len(columns[-1]) - 1) * (len(layer) - 1)
            x += half_width + (min(52 + 14 * crossings, 130) if weighted else 38)
        step = 2 * max(shape.half_height for shape in shapes) + (36 if weighted else 20 if biased else 7)
        columns.append(
            [Node((x, (i - (len(layer) - 1) / 2) * step), shape) for i, shape in enumerate(shapes)]
        )
        x += half_width
    return columns


def _write_bias(sketch: Sketch, node: Node, text: str) -> None:
    width, height = text_size(text, SMALL_FONT)
    (x, y), reach = node.centre, node.shape.half_height + height / 2 + 2
    outward = reach if y > 0 else -reach
    places = [(x + dx, y + dy) for dy in (outward, -outward) for dx in (0, 5, 10, -5)]
    sketch.label(text, [Box.around(*place, width / 2, height / 2) for place in places])
