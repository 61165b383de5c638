"""LaTeX as a MathML tree, with math-core's faults mended, and that tree as HTML."""

import re
from functools import cache
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from math_core import LatexError, LatexToMathML

from autograder.markup.errors import Unrenderable
from autograder.markup.latex import MACROS, rewrite

MAX_DEPTH = 48
NO_SPACE = {"lspace": "0", "rspace": "0"}
LINE = "\u0332"
SLASH = "\u0338"

_THREE_DOTS = re.compile(r'<mo[^>]*>([.·])</mo><mo lspace="0" rspace="0.1667em">\1</mo><mo[^>]*>\1</mo>')


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)


def parse(latex: str, display: bool) -> Element:
    if not latex.strip():
        raise Unrenderable("it is empty.")
    try:
        source = _converter().convert_with_local_state(rewrite(latex), displaystyle=display)
        source = _THREE_DOTS.sub(lambda dots: "<mi>…</mi>" if dots[1] == "." else "<mi>⋯</mi>", source)
        source = source.replace("<mi>…</mi><mo>,", '<mi>…</mi><mspace width="0.1667em"/><mo>,')
        tree = fromstring(source.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\xa0"))
    except LatexError as error:
        raise Unrenderable(re.sub(r"^\d+: ", "", str(error))) from None
    except ParseError:
        raise Unrenderable("it holds a character that MathML does not allow.") from None
    _mend(tree, 0)
    return tree


def styles(node: Element) -> dict[str, str]:
    return dict(re.findall(r"([\w-]+): ?([^;]+)", node.get("style", "")))


def _mend(node: Element, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unrenderable("it is nested too deeply.")
    for child in node:
        _mend(child, depth + 1)
    if node.tag == "mtd" and len(node) and styles(node).get("padding-left") != "0":
        # Only the right half of an alignment continues the cell before it.
        if node[0].tag == "mo" and node[0].text in ("−", "+", "±", "∓", "⋮", "⋱", "⋯"):
            node[0].attrib.update(NO_SPACE)
    elif node.tag == "mtable" and len(node) > 1 and all(len(cell) == 0 for cell in node[-1]):
        if len(node[-1]) <= 1:  # What follows a last \\ is no row, but it may carry an \hline.
            if any("border-top" in styles(cell) for cell in node[-1]):
                node.set("style", node.get("style", "") + "border-bottom: 0.05em solid currentcolor;")
            del node[-1]
    elif node.tag in ("mover", "munder", "munderover"):
        for index, label in enumerate(node[1:], 1):
            if label.tag in ("mover", "munder") and label[1].get("width") == "3.5em":
                node[index] = label[0]  # \xrightarrow is as long as its label, and no longer.
                node[0].attrib.update(NO_SPACE, stretchy="true")


def write(tree: Element) -> str:
    """The tree as HTML. It is changed on the way, to suit what browsers draw well."""
    for node in tree.iter():
        if node.tag in ("mover", "munder") and node[1].text == LINE:
            node.attrib = {"class": "overline" if node.tag == "mover" else "underline"}
            node.tag = "mrow"
            del node[1]
        elif node.tag == "mover" and node.get("accent") and node[1].text != "⏞":
            node.attrib = {"accent": "false", "class": "accent"}  # Otherwise a hat touches its letter.
        elif node.tag == "menclose":
            node.tag, node.attrib = "mrow", {"class": node.attrib["notation"]}
            del node[1:]
        elif node.tag == "mo" and node.text and "⫫" in node.text and "lspace" not in node.attrib:
            node.attrib.update(lspace="0.2778em", rspace="0.2778em")
    return tostring(tree, encoding="unicode", short_empty_elements=False)
