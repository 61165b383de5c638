"""A joint distribution as a product of conditional ones."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from random import Random
from typing import Any, TypeAlias

from autograder.answers import shares
from autograder.answers.arguments import distinct_names, listed
from autograder.answers.formulas.printing import symbol
from autograder.answers.kind import Kind, Unreadable
from autograder.answers.kinds.sets import subset
from autograder.answers.reading.labels import unchain
from autograder.answers.reading.names import lookup
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import inside, normalize

# Sorted pairs of a node and its sorted parents, so `dict(value)` is the graph. A student's product may lack
# a node, repeat one, or have a joint factor, whose nodes stand together as "A,B".
Factors: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]

_DENSITY = r"(?:[fp]|pr|prob)(?:_\w+|_\{[^{}]*\})? ?[(\[]"
_FACTOR = regex(rf"\s*{_DENSITY}([^()\[\]]*)[)\]](?:\s*[*.x](?=\s*[\w(\[]))?", re.IGNORECASE)
_GROUP = regex(rf"[(\[]((?:{_FACTOR.pattern})+)\s*[)\]]", re.IGNORECASE)
_JOINT = regex(rf"{_DENSITY}[^()\[\]|]*[)\]]", re.IGNORECASE)
_BAR = regex(r"\||\bgiven\b")
_AT_ITS_VALUE = regex(r"\b(\w+) ?= ?\1\b", re.IGNORECASE)  # P(A = a)


@dataclass(frozen=True)
class Factorization(Kind[Factors]):
    """Authors give a mapping from nodes to their parents; a node left out has none."""

    name = "factorization"

    nodes: Sequence[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", distinct_names(self.nodes, "nodes"))
        if not self.nodes or not all(re.fullmatch(r"\w[\w -]*", node) for node in self.nodes):
            raise ValueError(f"Nodes are named with letters, digits, spaces, - and _, not {self.nodes!r}.")
        lookup(self.nodes)

    def value(self, result: Any) -> Factors:
        if isinstance(result, Mapping):
            subset(list(result), self.nodes)
            result = (dict.fromkeys(self.nodes, ()) | {str(node): p for node, p in result.items()}).items()
        pairs = [listed(pair, "a node and its parents") for pair in listed(result, "factors")]
        return tuple(
            sorted(
                (
                    ",".join(sorted(subset(str(head).split(","), self.nodes))),
                    tuple(sorted(subset(p, self.nodes))),
                )
                for head, p in pairs
            )
        )

    def dump(self, value: Factors) -> Any:
        pairs = [(head, list(parents)) for head, parents in value]
        return dict(pairs) if self._is_complete(value) else [list(pair) for pair in pairs]

    def _is_complete(self, value: Factors) -> bool:
        return [head for head, _ in value] == sorted(self.nodes)

    def read(self, text: str) -> Factors:
        return unchain(normalize(text), self._product, self.matches, _JOINT.fullmatch)

    def _product(self, text: str) -> Factors:
        text = _GROUP.sub(r"\1", inside(text) or text)
        factors: list[tuple[str, list[str]]] = []
        names, position = lookup(tuple(self.nodes)), 0
        while position < len(text) or not factors:
            found = _FACTOR.match(text, position)
            if not found or len(parts := _BAR.split(_AT_ITS_VALUE.sub(r"\1", found[1]))) > 2:
                raise Unreadable("Write one product of factors, each of the form f(x) or f(x | y, z).")
            heads, *parents = (names.listed(part.replace("∩", ","), prose=False) for part in parts)
            if len(set(heads)) < len(heads):
                raise Unreadable("A factor names the same node twice.")
            factors.append((",".join(heads), parents[0] if parents else []))
            position = found.end()
        return self.value(factors)

    def _ordered(self, value: Factors) -> list[list[list[str]]]:
        """Each factor as its nodes and, if it has any, their parents, in the order of `nodes`."""
        factors = [
            [sorted(part, key=self.nodes.index) for part in (h.split(","), p) if part] for h, p in value
        ]
        return sorted(factors, key=lambda factor: self.nodes.index(factor[0][0]))

    def write(self, value: Factors, *, rounded: bool = True) -> str:
        return " ".join(f"f({' | '.join(map(', '.join, factor))})" for factor in self._ordered(value))

    def show(self, value: Factors, *, rounded: bool = True) -> str:
        factors = (r" \mid ".join(", ".join(map(symbol, part)) for part in f) for f in self._ordered(value))
        return " ".join(f"$f({factor})$" for factor in factors)  # A long product can then wrap.

    def matches(self, value: Factors, key: Factors) -> bool:
        return value == key

    def credit(self, value: Factors, key: Factors) -> Fraction:
        """By edges, since factors without parents need no work. A node without one factor costs its share."""
        heads = [head for head, _ in value]
        sound = Fraction(sum(heads.count(node) == 1 for node in self.nodes), max(len(self.nodes), len(heads)))
        return sound * shares.of_members(_edges(value), _edges(key), math.comb(len(self.nodes), 2))

    def wrong_entries(self, value: Factors, key: Factors) -> str:
        wrong = [node for node in self.nodes if _factors_of(node, value) != _factors_of(node, key)]
        if len(wrong) == 1:
            return f"The factor for {wrong[0]} is {'wrong' if _factors_of(wrong[0], value) else 'missing'}."
        return f"The factors for {shares.in_words(wrong)} are wrong or missing." if wrong else ""

    def admits(self, value: Factors) -> bool:
        try:
            TopologicalSorter(dict(value)).prepare()
        except CycleError:
            return False
        return self._is_complete(value)

    def neighbours(self, key: Factors, random: Random) -> Iterator[Factors]:
        """Graphs an edge or two off. The first three make a square with the key, so that it is no centre."""
        edges = list(permutations(self.nodes, 2))
        random.shuffle(edges)
        for index, edge in enumerate(edge for edge in edges if self.admits(_toggled(key, edge))):
            yield _toggled(key, edge)
            if index == 0:
                first = edge
            elif index == 1 and self.admits(both := _toggled(_toggled(key, edge), first)):
                yield both

    @property
    def hint(self) -> str:
        return r"product of factors $f(\cdot \mid \cdot)$"


def _edges(factors: Factors) -> set[tuple[str, str]]:
    return {(parent, node) for node, parents in factors for parent in parents}


def _factors_of(node: str, factors: Factors) -> Factors:
    return tuple(factor for factor in factors if node in factor[0].split(","))


def _toggled(factors: Factors, edge: tuple[str, ...]) -> Factors:
    parent, child = edge
    return tuple((node, tuple(sorted({*own} ^ {parent})) if node == child else own) for node, own in factors)
