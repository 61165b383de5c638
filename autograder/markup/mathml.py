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
RULE = "0.05em solid currentcolor"
SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
SIGNS = ("−", "+", "±", "∓")

_LEANING = re.compile("[FMNPTUVWYfℱ𝒩𝒯𝒱𝒲𝒴][\ufe00\ufe01]?")
# Browsers set a combining mark off centre.
_SPACING_ACCENTS = {"\u20d7": "→", "\u20db": "˙˙˙", "\u20dc": "˙˙˙˙"}
_LONG = 14
_STYLE = re.compile(r"([\w-]+): ?([^;]+)")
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
        reason = re.sub(r"^\d+: ", "", str(error))
        hint = r" For a name in upright letters, write \operatorname{…}." * reason.startswith(
            "Unknown command"
        )
        raise Unrenderable(reason + hint) from None
    except ParseError:
        raise Unrenderable("it holds a character that MathML does not allow.") from None
    _mend(tree, 0)
    return tree


def styles(node: Element) -> dict[str, str]:
    return dict(_STYLE.findall(style)) if (style := node.get("style")) else {}


def _mend(node: Element, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unrenderable("it is nested too deeply.")
    for child in node:
        _mend(child, depth + 1)
    if node.tag == "mtd":
        _mend_cell(node)
    elif node.tag == "mtable" and len(node) > 1 and [len(cell) for cell in node[-1]] in ([], [0]):
        # What follows a last \\ is no row, but it may carry an \hline.
        for rule in filter(None, (styles(cell).get("border-top") for cell in node[-1])):
            node.set("style", node.get("style", "") + f"border-bottom: {rule};")
        del node[-1]
    elif node.tag in SCRIPTED and node[0].tag == "mpadded" and "style" in node[0].attrib:
        # The space around \mathop{…} belongs outside its scripts.
        scripted = Element(node.tag, node.attrib)
        scripted.extend(node)
        node.tag, node.attrib, node[:] = "mpadded", {"style": node[0].attrib.pop("style")}, [scripted]
    elif node.tag in ("mover", "munder", "munderover"):
        for index, label in enumerate(node[1:], 1):
            if label.tag in ("mover", "munder") and label[1].get("width") == "3.5em":
                node[index] = label[0]  # \xrightarrow is as long as its label, and no longer.
                node[0].attrib.update(NO_SPACE, stretchy="true")
                for margin in (node[index][0], node[index][-1]):
                    margin.set("width", "0.8em")


def _mend_cell(cell: Element) -> None:
    """A leading sign is a number's own, except in the right half of an alignment."""
    first = next((part for part in cell if part.tag != "mspace"), cell)
    if first.tag != "mo":
        return
    if styles(cell).get("padding-left") == "0" and first.text in SIGNS:
        first.attrib.update(form="infix", lspace="0.2222em", rspace="0.2222em")
    elif first.text in (*SIGNS, "⋮", "⋱", "⋯"):
        first.attrib.update(NO_SPACE)


def write(tree: Element) -> str:
    """The tree as HTML. It is changed on the way, to suit what browsers draw well."""
    for node in list(tree.iter()):
        if node.tag in ("math", "mrow", "mtd", "msup"):
            for letter in node[:1] if node.tag == "msup" else node:
                if letter.tag == "mi" and _LEANING.fullmatch(letter.text or "") and not letter.attrib:
                    letter.set("class", "leaning")  # Browsers leave out TeX's italic correction.
        if node.tag in SCRIPTED and "minsize" in node[0].attrib:
            row = Element("mrow")  # Chromium enlarges a delimiter only when it is in a row.
            row.extend([node[0], Element("mi")])
            node[0] = row
        elif node.tag in ("mover", "munder") and node[1].text == LINE:
            node.attrib = {"class": "overline" if node.tag == "mover" else "underline"}
            node.tag = "mrow"
            del node[1]
        elif node.tag == "mover" and node.get("accent") and node[1].text != "⏞":
            node.attrib = {"accent": "false", "class": "accent"}  # Otherwise a hat touches its letter.
            if node[1].text == "\u20d7":
                node[1].set("mathsize", "65%")
            node[1].text = _SPACING_ACCENTS.get(node[1].text or "", node[1].text)
        elif node.tag == "menclose":
            node.tag, node.attrib = "mrow", {"class": node.attrib["notation"]}
            del node[1:]
        elif node.tag == "mo" and node.text and "⫫" in node.text and "lspace" not in node.attrib:
            node.attrib.update(lspace="0.2778em", rspace="0.2778em")
    parts = [tree] if tree.get("display") == "block" or len(tree) < _LONG else _breakable(tree)
    return "<wbr>".join(tostring(part, encoding="unicode", short_empty_elements=False) for part in parts)


def _breakable(tree: Element) -> list[Element]:
    """Browsers never break a line inside maths, so a long formula is cut after its outer relations."""
    parts, depth = [Element("math")], 0
    for node in tree:
        parts[-1].append(node)
        for symbol in (operator.text or " " for operator in node.iter("mo")):
            depth += (symbol in "([{") - (symbol in ")]}")
        if depth == 0 and node.tag == "mo" and node.text in ("=", "≈", "≤", "≥", "<", ">", "+"):
            node.set("form", "infix")
            parts.append(Element("math"))
    return [part for part in parts if len(part)]
