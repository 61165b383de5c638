"""Directed and undirected graphs: DAGs and Markov random fields."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from autograder.errors import AutograderError, suggest
from autograder.figures.canvas import text_size
from autograder.figures.diagram import Diagram, Sketch, node_shapes
from autograder.figures.figure import DEFAULT_SIZE, Size, checked_size, choose
from autograder.figures.graph_layout import lay_out
from autograder.figures.placement import SMALL_FONT

_RANK_AXES = {"TB": 1, "LR": 0}
_LABEL_SHARES = (0.45, 0.35, 0.55, 0.25, 0.65, 0.75)


class Graph(Diagram):
    """Nodes and the edges, given as pairs of nodes, between them.

    `shaded` lists nodes, and `dashed` nodes or edges. `labels` gives nodes a text other than their name.
    Each group of nodes in `levels` is drawn in one row, or in one column if the direction is "LR".
    """

    def __init__(
        self,
        alt: str,
        nodes: Iterable[Hashable],
        edges: Iterable[Sequence[Hashable]],
        directed: bool = True,
        shaded: Iterable[Hashable] = (),
        dashed: Iterable[Hashable | Sequence[Hashable]] = (),
        labels: Mapping[Any, str] | None = None,
        edge_labels: Mapping[Any, object] | None = None,
        direction: str = "TB",
        levels: Iterable[Iterable[Hashable]] = (),
        size: Size | None = None,
    ) -> None:
        structure = _Structure(nodes, edges, directed)
        texts = [_default_text(name) for name in structure.nodes]
        for name, text in (labels or {}).items():
            texts[structure.node(name)] = str(text)
        edge_texts = {structure.edge(pair): str(text) for pair, text in (edge_labels or {}).items()}
        shaded_nodes = set(map(structure.node, shaded))
        dashed_parts = set(map(structure.part, dashed))

        axis = choose("direction", direction, _RANK_AXES)
        label_sizes = [text_size(text, SMALL_FONT) for text in edge_texts.values()]
        gaps = (
            max([16, *(round(label[1 - axis]) + 4 for label in label_sizes)]),
            max([17, *(round(label[axis]) + 20 for label in label_sizes)]),
        )
        ranks = tuple(tuple(map(structure.node, level)) for level in levels)
        placed, lines = lay_out(
            node_shapes(texts),
            structure.edges,
            ranks,
            direction if directed or ranks else None,
            gaps,
            tuple(checked_size(size or DEFAULT_SIZE)),
        )

        sketch = Sketch()
        for i, (node, text) in enumerate(zip(placed, texts, strict=True)):
            sketch.node(node, text, i in shaded_nodes, i in dashed_parts)
        for edge, line in zip(structure.edges, lines, strict=True):
            sketch.edge(line, directed, edge in dashed_parts)
        for edge, line in zip(structure.edges, lines, strict=True):
            if edge_texts.get(edge):
                sketch.label_edge(edge_texts[edge], line, _LABEL_SHARES)
        super().__init__(alt, sketch, size)


class _Structure:
    """A graph with its nodes numbered. Edges are sorted, so a set of them draws the same in every run."""

    def __init__(
        self, nodes: Iterable[Hashable], edges: Iterable[Sequence[Hashable]], directed: bool
    ) -> None:
        ordered = sorted(nodes, key=str) if isinstance(nodes, set | frozenset) else dict.fromkeys(nodes)
        self.nodes = {name: i for i, name in enumerate(ordered)}
        if not self.nodes:
            raise AutograderError("A graph needs at least one node.")
        self.directed = directed
        self.edges = tuple(sorted(set(map(self._ends, edges))))

    def node(self, name: Hashable) -> int:
        if name not in self.nodes:
            raise AutograderError(f"A graph has no node {name!r}. {suggest(str(name), map(str, self.nodes))}")
        return self.nodes[name]

    def edge(self, pair: Sequence[Hashable]) -> tuple[int, int]:
        if (ends := self._ends(pair)) not in self.edges:
            raise AutograderError(f"A graph has no edge {pair!r}. Add it to the edges.")
        return ends

    def part(self, name: Any) -> int | tuple[int, int]:
        is_pair = isinstance(name, list) or (isinstance(name, tuple) and name not in self.nodes)
        return self.edge(name) if is_pair else self.node(name)

    def _ends(self, pair: Sequence[Hashable]) -> tuple[int, int]:
        if len(pair) != 2 or pair[0] == pair[1]:
            raise AutograderError(f"A graph's edge is a pair of different nodes, not {pair!r}.")
        tail, head = map(self.node, pair)
        return (tail, head) if self.directed or tail < head else (head, tail)


def _default_text(name: Hashable) -> str:
    """Names such as X, X1 and X_1 are variables; others are written as they are."""
    text = str(name)
    letter, index = text[:1], text[1:].removeprefix("_")
    if letter.isalpha() and (len(text) == 1 or index.isdecimal()):
        return f"${letter}_{{{index}}}$"
    return text
