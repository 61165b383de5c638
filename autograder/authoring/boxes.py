"""Answer boxes that stand inside a question's text, such as in a table's cells: `[[name]]`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from autograder.authoring.text import placed
from autograder.errors import suggest
from autograder.markup import MATH

BOX = re.compile(r"\[\[ *([A-Za-z_]\w*) *\]\]")
_NOT_PROSE = re.compile(r"<<.*?>>|<%.*?%>|(`+).*?\1", re.DOTALL)
_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")


def box_labels(text: str, names: Sequence[str]) -> dict[str, str]:
    """What each step's box is called where its table is not shown: the heads of its row and its column."""
    for box in BOX.finditer(masked_text(text)) if "[[" in text else ():
        if box[1] not in names:
            error = ValueError(f"This question has no step {box[1]} for its box. {suggest(box[1], names)}")
            raise placed(error, text, box[0])
    boxes = [name for name in BOX.findall(text) if name in names]
    if not boxes and len(names) == 1:
        return {}
    for name in names:
        if boxes.count(name) != 1:
            raise ValueError(
                f"The step {name} needs one box. Write [[{name}]] once in the question, or give the step a "
                "question of its own."
            )
    labels = {}
    header: list[str] = []
    above: list[str] = []
    for line in text.splitlines():
        cells = _cells(line)
        header = above if "|" in line and _RULE.fullmatch(line) else header if "|" in line else []
        for place, cell in enumerate(cells):
            for name in BOX.findall(cell):
                heads = [cells[0], *header[place : place + 1]] if header else []
                label = ", ".join(head for head in heads if head and not BOX.search(head))
                labels[name] = label or name.replace("_", " ")
        above = cells
    return labels


def masked_text(text: str) -> str:
    """The text with an x for each character of its maths, code and values."""
    for pattern in _NOT_PROSE, MATH:
        text = pattern.sub(lambda found: "x" * len(found[0]), text)
    return text


def _cells(line: str) -> list[str]:
    """Bars in maths, code and values part no cells."""
    masked = masked_text(line)
    edges = [-1, *(bar.start() for bar in re.finditer(r"(?<!\\)\|", masked)), len(line)]
    cells = [line[start + 1 : end].strip() for start, end in pairwise(edges)]
    return cells[1:] if line.lstrip().startswith("|") else cells
