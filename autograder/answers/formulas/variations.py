"""Small changes to a formula as it was written."""

from collections.abc import Iterator, Mapping

from autograder.answers.reading.functions import Tree

_OPPOSITE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def _kept(tree: "tuple[str, tuple[Tree, ...]]") -> int:
    """How many of the last operands belong to the shape: the 2 of x^2 does."""
    return int(tree[0] == "^" and isinstance(tree[1][1], float) and tree[1][1].is_integer())


def literals(tree: Tree) -> Iterator[float]:
    """The numbers written in it, but not whole powers."""
    if isinstance(tree, float):
        yield tree
    elif isinstance(tree, tuple):
        for operand in tree[1][: len(tree[1]) - _kept(tree)]:
            yield from literals(operand)


def with_literals(tree: Tree, others: Mapping[float, float]) -> Tree:
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else others.get(tree, tree)
    name, operands = tree
    free = len(operands) - _kept(tree)
    return name, (*(with_literals(operand, others) for operand in operands[:free]), *operands[free:])


def with_one_sign_changed(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, tuple):
        name, operands = tree
        if name in _OPPOSITE:
            yield _OPPOSITE[name], operands
        for at, operand in enumerate(operands):
            for changed in with_one_sign_changed(operand):
                yield name, (*operands[:at], changed, *operands[at + 1 :])
