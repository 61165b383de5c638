"""A tree as text that reads back, or as LaTeX."""

import re
from collections.abc import Callable
from functools import lru_cache

from autograder.answers.reading.functions import Tree
from autograder.answers.reading.latex import GREEK

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "negate": _SIGNED, "^": _POWER}
_LATEX_CALLS = {
    "sqrt": r"\sqrt{{{}}}",
    "cbrt": r"\sqrt[3]{{{}}}",
    "abs": r"\left|{}\right|",
    "choose": r"\binom{{{}}}{{{}}}",
    "/": r"\frac{{{}}}{{{}}}",
    "log2": r"\log_2\left({}\right)",
    "log10": r"\log_{{10}}\left({}\right)",
}


def _binding(tree: Tree) -> int:
    return _BINDING.get(tree[0], _ATOM) if isinstance(tree, tuple) else _ATOM


def as_text(tree: Tree, numeral: Callable[[float], str]) -> str:
    def part(operand: Tree, least: int) -> str:
        text = as_text(operand, numeral)
        return text if _binding(operand) >= least else f"({text})"

    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else numeral(tree)
    name, operands = tree
    if name == "negate":
        return "-" + part(operands[0], _POWER)
    if name == "^":
        return f"{part(operands[0], _ATOM)}^{part(operands[1], _ATOM)}"
    if name in _BINDING:
        sign = f" {name} " if _BINDING[name] == _SUM else name
        return part(operands[0], _BINDING[name]) + sign + part(operands[1], _BINDING[name] + 1)
    return f"{name}({', '.join(part(operand, _SUM) for operand in operands)})"


def as_latex(tree: Tree, numeral: Callable[[float], str]) -> str:
    def part(operand: Tree, least: int = _SUM) -> str:
        text = as_latex(operand, numeral)
        loose = _binding(operand) < least or (least == _ATOM and r"\times" in text)
        return rf"\left({text}\right)" if loose or (least > _SUM and text.startswith("-")) else text

    if not isinstance(tree, tuple):
        return symbol(tree) if isinstance(tree, str) else numeral(tree)
    name, operands = tree
    if name in _LATEX_CALLS:
        return _LATEX_CALLS[name].format(*map(part, operands))
    if name == "negate":
        return "-" + part(operands[0], _PRODUCT)
    if name == "factorial":
        return part(operands[0], _ATOM) + "!"
    if name == "^":
        return f"{part(operands[0], _ATOM)}^{{{part(operands[1])}}}"
    if name == "*":
        left = part(operands[0], _PRODUCT if _binding(operands[0]) == _SUM else _SUM)
        right = part(operands[1], _PRODUCT)
        return rf"{left} \cdot {right}" if re.match(r"\d|\\frac", right) else f"{left} {right}"
    if name in _BINDING:
        return f"{part(operands[0])} {name} {part(operands[1], _PRODUCT)}"
    return rf"\{name}\left({part(operands[0])}\right)"


@lru_cache(maxsize=1024)
def symbol(name: str) -> str:
    """A name as LaTeX: `x1`, `beta_0`, `xbar`, `heart_disease`."""
    found = re.fullmatch(r"([^\W\d_]+?)_?(hat|bar)?_?(\d*)", name)
    if not found or (found[2] and len(found[1]) > 1 and found[1] not in GREEK):
        return r"\text{" + re.sub(r"[\W_]+", " ", name) + "}"
    stem, accent, index = found.groups()
    stem = rf"\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\text{{{stem}}}"
    return (rf"\{accent}{{{stem}}}" if accent else stem) + (f"_{{{index}}}" if index else "")
