"""Writes math-core's MathML as Typst maths, and refuses any element or attribute that it doesn't know.

Typst spaces symbols by their class as TeX does, so only departures from that are written out. Every
symbol is escaped, so brackets never grow unasked and nothing is read as Typst syntax.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from math import ceil
from xml.etree.ElementTree import Element

from autograder.markup.errors import Unrenderable
from autograder.markup.mathml import LINE, RULE, SIGNS, styles
from autograder.markup.syntax import typst_string
from autograder.markup.vocabulary import (
    ACCENTS,
    BRACES,
    ENCLOSURES,
    FENCES,
    INTEGRALS,
    KNOWN,
    LARGE,
    NO_FENCE,
    PRIMES,
    TEXT_STYLES,
    UNSPACED,
)

DISPLAY, TEXT, SCRIPT, SCRIPTSCRIPT = range(4)
SIZES = ("display", "inline", "script", "sscript")
# A formula estimated to be wider than this many ems is measured against its column.
SURELY_FITS = 22
UNBROKEN = 18  # Inline, one of up to this many stays on its line.


def write(tree: Element, display: bool) -> str:
    """A call that sets the formula, still open for its alternative text."""
    for node in tree.iter():
        used = (node.attrib.keys() | styles(node).keys()) - {"style"}
        if node.tag not in KNOWN or (unknown := used - set(KNOWN[node.tag].split())):
            what = min(unknown) if node.tag in KNOWN else node.tag
            raise Unrenderable(
                f"it needs MathML's {what!r}, which PDF sheets cannot show. Write it another way."
            )
    if not display:
        return f"#{'box(' * _is_kept_whole(tree)}math.equation(${_row(tree, TEXT) or '#none'}$.body,"
    only = tree[0] if len(tree) == 1 else tree
    if only.tag == "mtable" and only.get("displaystyle") == "true" and not _rules(only):
        body = " \\ ".join(_line(row) for row in only)
    else:
        body = _row(tree, DISPLAY)
    ems = ceil(_width(tree))
    call = f"fitted(at-most:{ems}em," if ems > SURELY_FITS else "math.equation(block:true,"
    return f"#{call}${body or '#none'}$.body,"


def _is_kept_whole(tree: Element) -> bool:
    """Whether an inline formula is short, and has a place where Typst might break it."""
    line = [node for part in tree for node in _on_the_line(part)]
    operators = (node.text for node in line[1:-1] if node.tag == "mo")
    return (
        any(text not in FENCES and text != "," for text in operators)
        and _width(tree, _usual_length) <= UNBROKEN
    )


def _usual_length(text: str) -> int:
    """Every number counts alike, since students share a formula that differs only in its numbers."""
    return len(re.sub("[0-9.]+", "000", text))


def _on_the_line(node: Element) -> list[Element]:
    return [each for child in node for each in _on_the_line(child)] if node.tag == "mrow" else [node]


def _line(row: Element) -> str:
    """One line of an alignment: pairs of columns, with a gap between the pairs."""
    cells = [_row(cell, DISPLAY) for cell in row]
    return (
        "&".join(f"#h(1em);{cell}" if i and i % 2 == 0 else cell for i, cell in enumerate(cells)) or "#none;"
    )


def _width(node: Element, length: Callable[[str], int] = len) -> float:
    """A generous guess, in ems."""
    if node.tag == "mtable":
        columns = range(max(map(len, node), default=0))
        return sum(
            0.8 + max(_width(row[column], length) for row in node if column < len(row)) for column in columns
        )
    if node.tag == "mspace":
        return _ems(node.get("width", "0"))
    if node.tag == "mo":
        return 0.4 if node.text in FENCES else 1.2
    widths = [_width(child, length) for child in node]
    if node.tag in ("mfrac", "mover", "munder", "munderover"):
        return max(widths)
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.7 * max(widths[1:])
    return sum(widths) + 0.55 * length((node.text or "") + (node.tail or ""))


def _join(parts: Iterable[str]) -> str:
    """Typst prints a space next to text or a bar, so an empty comment keeps names apart instead."""
    joined, open_ended = "", False
    for part in filter(None, parts):
        joined += "/**/" + part if open_ended and part[0] not in '"\\#' else part
        open_ended = part[-1] not in '");' and not (part[0] == "\\" and len(part) == 2)
    return joined


def _row(nodes: Iterable[Element], size: int) -> str:
    return _join(_parts(list(nodes), size))


def _parts(nodes: list[Element], size: int) -> Iterable[str]:
    """In Typst an explicit space replaces an operator's own, where in TeX it adds to it."""
    for index, node in enumerate(nodes):
        before, after = nodes[max(index - 1, 0) : index], nodes[index + 1 : index + 2]
        if node.tag == "mspace":
            own = [_own_space(part, "rspace") for part in before] + [
                _own_space(part, "lspace") for part in after
            ]
            ems = _ems(node.get("width") or styles(node).get("margin-left", "0"))
            yield _space(f"{ems + sum(own) * (size < SCRIPT):f}")
        elif node.text in SIGNS and _own_space(node, "lspace") and before and before[0].tag == "mspace":
            yield f'class("binary",{_node(node, size)})'
        else:
            yield _node(node, size)


def _own_space(node: Element, side: str) -> float:
    if node.tag != "mo" or node.text in UNSPACED or node.attrib.keys() & {side, "minsize"}:
        return 0
    return 0.17 * (side == "rspace") if node.text in (",", ";") else 0.25


def _argument(node: Element, size: int) -> str:
    return _node(node, size) or '""'


def _node(node: Element, size: int) -> str:
    wanted = size
    if node.tag != "mtable" and "displaystyle" in node.attrib:
        wanted = DISPLAY if node.get("displaystyle") == "true" else TEXT + int(node.get("scriptlevel", "0"))
    written = _element(node, wanted)
    if written and wanted != size:
        written = f"{SIZES[wanted]}({written})"
    if written and (colour := styles(node).get("color")):
        written = f"tinted({written},#{typst_string(colour)})"
    return written


def _element(node: Element, size: int) -> str:
    match node.tag:
        case "mi" | "mn":
            return _identifier(node.text or "", node.get("mathvariant") == "normal")
        case "mo":
            return _operator(node, size)
        case "mtext":
            return _text(node)
        case "mspace":
            return _row([node], size)
        case "mrow":
            return (
                _fenced(node, size)
                if len(node) > 1 and _grows(node[0]) and _grows(node[-1])
                else _row(node, size)
            )
        case "mfrac":
            above, below = (_argument(part, min(size + 1, SCRIPTSCRIPT)) for part in node)
            if node.get("linethickness", "0") != "0":
                raise Unrenderable("a fraction's rule cannot have a thickness of its own.")
            return f"{'stacked' if 'linethickness' in node.attrib else 'frac'}({above},{below})"
        case "msqrt":
            return f"sqrt({_row(node, size) or '#none'})"
        case "mroot":
            return f"root({_argument(node[1], SCRIPTSCRIPT)},{_argument(node[0], size)})"
        case "mover" | "munder" if node.attrib:
            return _accent(node, size)
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _scripts(node, size)
        case "mphantom":
            return f"std.hide({_row(node, size) or '#none'})"
        case "mpadded":
            return _padded(node, size)
        case "menclose" if node.get("notation") == "box":
            return f"boxed({SIZES[size]}({_argument(node[0], size)}))"
        case "menclose" if node.get("notation") in ENCLOSURES:
            return ENCLOSURES[node.attrib["notation"]].format(_argument(node[0], size))
        case "mtable":
            return _table(node)
    raise Unrenderable(f"PDF sheets cannot show {node.get('notation', node.tag)!r}. Write it another way.")


def _symbol(text: str) -> str:
    if len(text) == 1:
        return text if text.isalnum() else "\\" + text
    return f"#symbol({typst_string(text)});" if _is_one_symbol(text) else typst_string(text)


def _is_one_symbol(text: str) -> bool:
    return bool(text) and all(unicodedata.category(mark) == "Mn" for mark in text[1:])


def _identifier(text: str, upright: bool) -> str:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return text
    if not _is_one_symbol(text):
        return typst_string(text) if text else ""
    if upright:
        return f"upright({_symbol(text)})"
    return _symbol(text) if text[0].isalnum() else f'class("normal",{_symbol(text)})'


def _operator(node: Element, size: int) -> str:
    text, left, right = node.text or "", node.get("lspace"), node.get("rspace")
    if text in ("", "\u2061", NO_FENCE):
        return _space(left or "0") + _space(right or "0")
    if text[0].isalpha() and unicodedata.category(text[0]) != "Lm":
        return _join([_space(left or "0"), f"upright({typst_string(text)})", _space(right or "0")])
    if text in PRIMES:
        return f"primes(#{PRIMES[text]})"
    symbol = _symbol(text)
    if "minsize" in node.attrib:
        return f"lr({symbol},size:#{_ems(node.attrib['minsize']):g}em)"
    if text in FENCES or text in LARGE or text in INTEGRALS:
        return symbol
    if node.get("stretchy") == "true":
        return f'class("normal",stretch({symbol}))'
    if node.get("form") == "infix" and text in SIGNS:
        return f'class("binary",{symbol})'
    if size < SCRIPT and right == "0" and (left == "0" or text == ",") and text != "/":
        return f'class("normal",{symbol})'
    return f'class("relation",{symbol})' if len(text) > 1 else symbol


def _ems(length: str) -> float:
    if not (match := re.fullmatch(r"(-?[\d.]+)(r?em|ex|)", length)) or abs(float(match[1])) > 50:
        raise Unrenderable(f"the length {length} is not supported. Give one of at most 50em.")
    return float(match[1]) * (0.43 if match[2] == "ex" else 1)


def _space(length: str) -> str:
    return f"#h({ems:.3f}em);" if (ems := _ems(length)) else ""


def _text(node: Element) -> str:
    parts = [typst_string(node.text)] if node.text else []
    for child in node:
        if not (style := TEXT_STYLES.get(child.get("class", child.tag))):
            raise Unrenderable("PDF sheets cannot show that style of text.")
        parts += [f"{style}({_text(child) or '#none'})", typst_string(child.tail) if child.tail else ""]
    return _join(parts)


def _grows(node: Element) -> bool:
    fixed = node.get("stretchy") == "false" or "minsize" in node.attrib
    return node.tag == "mo" and not fixed and (node.text in FENCES or node.get("stretchy") == "true")


def _fenced(row: Element, size: int) -> str:
    if len(row) == 3 and row[1].get("linethickness") == "0" and (row[0].text, row[2].text) == ("(", ")"):
        return _node(row[1], size).replace("stacked(", "binom(", 1)
    opening, closing = (
        "#h(0.12em);"
        if fence.text == NO_FENCE
        else f'class("{side}",{_symbol(fence.text or "")})'
        if fence.text not in FENCES
        else _symbol(fence.text or "")
        for fence, side in ((row[0], "opening"), (row[-1], "closing"))
    )
    inner = (
        f"mid({_symbol(part.text or '')})" if _grows(part) else written
        for part, written in zip(row[1:-1], _parts(row[1:-1], size), strict=True)
    )
    return f"lr({_join([opening, *inner, closing])}){_space(row[-1].get('rspace', '0'))}"


def _accent(node: Element, size: int) -> str:
    base, mark = _argument(node[0], size), node[1].text or ""
    if mark == LINE:
        return f"{'overline' if node.tag == 'mover' else 'underline'}({base})"
    if mark in BRACES:
        return f"{BRACES[mark]}({base})"
    if node.tag == "munder" or mark not in ACCENTS:
        raise Unrenderable("PDF sheets cannot show that accent. Use another.")
    narrow = node[1].get("stretchy") == "false" and len(node[0]) > 0
    return f'accent({base},"{ACCENTS[mark]}"{",size:#0pt" if narrow else ""})'


def _scripts(node: Element, size: int) -> str:
    first, *scripts = node
    base = _argument(first, size)
    stacked = node.tag in ("munder", "mover", "munderover")
    moves = first.tag == "mo" and first.text in LARGE and first.get("movablelimits") != "false"
    if stacked and not moves:
        base = f"limits({base})"
    elif not stacked and first.tag == "mo" and first.text not in FENCES:
        base = f"scripts({base})"
    places = {"msub": "b", "munder": "b", "msup": "t", "mover": "t"}.get(node.tag, "bt")
    arguments = ""
    for place, script in zip(places, scripts, strict=True):
        corner = "tr" if place == "t" and not stacked and script.text in PRIMES else place
        arguments += f",{corner}:{_argument(script, SCRIPT if size < SCRIPT else SCRIPTSCRIPT)}"
    return f"attach({base}{arguments})"


def _padded(node: Element, size: int) -> str:
    inner = _row(node, size)
    if collapsed := [side for side in ("width", "height") if side in node.attrib]:
        if len(node) != 1 or node[0].tag != "mphantom":
            raise Unrenderable("overlapping parts of a formula are not supported.")
        return f"unseen({SIZES[size]}({inner}){''.join(f',{side}:#0pt' for side in collapsed)})"
    left, right = (_space(styles(node).get(f"padding-{side}", "0")) for side in ("left", "right"))
    return _join([left, inner and f'class("normal",{inner})', right])


def _table(table: Element) -> str:
    size = DISPLAY if table.get("displaystyle") == "true" else TEXT + int(table.get("scriptlevel", "0"))
    columns = max(map(len, table), default=0)
    if not columns:
        return ""
    if _rules(table):
        return _ruled(table, columns, size)
    if any(styles(cell).get("padding-left") == "0" for row in table for cell in row):
        # An alignment is one column, so that relations are spaced across its halves.
        rows = [f"{SIZES[size]}({_line(row)})" for row in table]
    else:
        rows = [
            ",".join([_cell(cell, size) for cell in row] + ['""'] * (columns - len(row))) for row in table
        ]
    across, down = {DISPLAY: (1, 0.5), TEXT: (1, 0.3)}.get(size, (0.5, 0.05))
    matrix = f"mat(delim:#none,column-gap:#{across}em,row-gap:#{down}em,{' ;'.join(rows)})"
    return f"{SIZES[max(size - 1, DISPLAY)]}({matrix})"  # Cells are set one size below their matrix.


def _cell(cell: Element, size: int) -> str:
    written = _row(cell, size) or '""'
    written = f"display({written})" if size == DISPLAY else written
    return {"left": f"&{written}", "right": f"{written}&"}.get(styles(cell).get("text-align", ""), written)


def _rules(table: Element) -> set[str]:
    """The kinds of line drawn in or around a table."""
    nodes = (table, *(cell for row in table for cell in row))
    return {style for node in nodes for name, style in styles(node).items() if name.startswith("border")}


def _ruled(table: Element, columns: int, size: int) -> str:
    if _rules(table) != {RULE}:
        raise Unrenderable("only single solid rules are supported in an array.")
    across = {index for index, row in enumerate(table) if any("border-top" in styles(cell) for cell in row)}
    across |= {at for side, at in (("top", 0), ("bottom", len(table))) if f"border-{side}" in styles(table)}
    down = {index for row in table for index, cell in enumerate(row, 1) if "border-right" in styles(cell)}
    down |= {0} if "border-left" in styles(table) else set()
    sides = [styles(cell).get("text-align", "center") for cell in max(table, key=len)]
    arrays = (
        f"#({''.join(f'{item},' for item in items)})" for items in (sorted(across), sorted(down), sides)
    )
    cells = (
        f"{SIZES[size]}({_row(row[index] if index < len(row) else [], size) or '#none'})"
        for row in table
        for index in range(columns)
    )
    return f"ruled({','.join([*arrays, *cells])})"
