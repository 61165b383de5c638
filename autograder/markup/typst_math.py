"""Writes math-core's MathML as Typst maths, and refuses any element or attribute that it doesn't know.

Typst spaces symbols by their class as TeX does, so only departures from that are written out. Every
symbol is escaped, so brackets never grow unasked and nothing is read as Typst syntax.
"""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from autograder.markup.errors import Unrenderable
from autograder.markup.mathml import LINE, RULE, SIGNS, styles
from autograder.markup.syntax import typst_string

DISPLAY, TEXT, SCRIPT, SCRIPTSCRIPT = range(4)
SIZES = ("display", "inline", "script", "sscript")
# A formula estimated to be wider than this many ems is measured against its column.
SURELY_FITS = 22

_KNOWN = {
    "math": "display",
    "mrow": "displaystyle scriptlevel color class",
    "mi": "mathvariant",
    "mn": "",
    "mo": "lspace rspace stretchy symmetric minsize maxsize form movablelimits largeop",
    "mtext": "",
    "mspace": "width margin-left",
    "mfrac": "linethickness displaystyle scriptlevel padding-top",
    "mover": "accent",
    "munder": "accentunder",
    "mpadded": "width height depth padding-left padding-right",
    "menclose": "notation",
    "mtable": "displaystyle scriptlevel border-top border-bottom border-left",
    "mtd": "text-align justify-items padding-left padding-right padding-top padding-bottom border-top border-right",
    **dict.fromkeys(["msub", "msup", "msubsup", "munderover", "msqrt", "mroot", "mphantom", "mtr"], ""),
    **dict.fromkeys(["b", "i", "em", "code"], ""),
    "span": "class",
}
_ACCENTS = {
    **dict(
        zip(
            "ˆ¯˜~˙¨ˇ˘´`˚→←↔",
            "\u0302\u0304\u0303\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6\u20e1",
            strict=True,
        )
    ),
    **{mark: mark for mark in "\u0302\u0303\u030c\u20d7\u20db\u20dc"},
}
_BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⎴": "overbracket",
    "⎵": "underbracket",
    "⏜": "overparen",
    "⏝": "underparen",
}
_ENCLOSURES = {
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({},inverted:#true)",
    "updiagonalstrike downdiagonalstrike": "cancel({},cross:#true)",
}
_TEXT_STYLES = {
    "b": "textbf",
    "i": "textit",
    "em": "textit",
    "code": "mono",
    "math-core-sans-serif-font": "sans",
    "math-core-serif-font": "upright",
}
_NO_FENCE = "\u2063"
_OPENING, _CLOSING = "([{⟨⌊⌈⟦", ")]}⟩⌋⌉⟧"
_FENCES = {*_OPENING, *_CLOSING, "|", "‖", _NO_FENCE}
_LARGE = set("∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆")
_INTEGRALS = set("∫∬∭⨌∮∯∰")
_PRIMES = {"′": 1, "″": 2, "‴": 3, "⁗": 4}


def write(tree: Element, display: bool) -> str:
    """A call that sets the formula, still open for its alternative text."""
    for node in tree.iter():
        used = (node.attrib.keys() | styles(node).keys()) - {"style"}
        if node.tag not in _KNOWN or (unknown := used - set(_KNOWN[node.tag].split())):
            what = min(unknown) if node.tag in _KNOWN else node.tag
            raise Unrenderable(
                f"it needs MathML's {what!r}, which PDF sheets cannot show. Write it another way."
            )
    if not display:
        return f"#math.equation(${_row(tree, TEXT) or '#none'}$.body,"
    only = tree[0] if len(tree) == 1 else tree
    if only.tag == "mtable" and only.get("displaystyle") == "true" and not _rules(only):
        body = " \\ ".join(_line(row) for row in only)
    else:
        body = _row(tree, DISPLAY)
    call = "fitted(" if _width(tree) > SURELY_FITS else "math.equation(block:true,"
    return f"#{call}${body or '#none'}$.body,"


def _line(row: Element) -> str:
    """One line of an alignment: pairs of columns, with a gap between the pairs."""
    cells = [_row(cell, DISPLAY) for cell in row]
    return (
        "&".join(f"#h(1em);{cell}" if i and i % 2 == 0 else cell for i, cell in enumerate(cells)) or "#none;"
    )


def _width(node: Element) -> float:
    """A generous guess, in ems."""
    if node.tag == "mtable":
        columns = range(max(map(len, node), default=0))
        return sum(0.8 + max(_width(row[column]) for row in node if column < len(row)) for column in columns)
    if node.tag == "mspace":
        return _ems(node.get("width", "0"))
    if node.tag == "mo":
        return 0.4 if node.text in _FENCES else 1.2
    widths = [_width(child) for child in node]
    if node.tag in ("mfrac", "mover", "munder", "munderover"):
        return max(widths)
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.7 * max(widths[1:])
    return sum(widths) + 0.55 * len((node.text or "") + (node.tail or ""))


def _join(parts: Iterable[str]) -> str:
    """Typst prints a space next to text or a bar, so an empty comment keeps names apart instead."""
    joined = ""
    for part in filter(None, parts):
        apart = joined and joined[-1] not in '");' and joined[-2:-1] != "\\" and part[0] not in '"\\#'
        joined += "/**/" + part if apart else part
    return joined


def _row(nodes: Iterable[Element], size: int) -> str:
    return _join(_node(node, size) for node in nodes)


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
            return _space(node.get("width") or styles(node).get("margin-left", "0"))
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
        case "menclose" if node.get("notation") in _ENCLOSURES:
            return _ENCLOSURES[node.attrib["notation"]].format(_argument(node[0], size))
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
    if text in ("", "\u2061", _NO_FENCE):
        return _space(left or "0") + _space(right or "0")
    if text[0].isalpha() and unicodedata.category(text[0]) != "Lm":
        return _join([_space(left or "0"), f"upright({typst_string(text)})", _space(right or "0")])
    if text in _PRIMES:
        return f"primes(#{_PRIMES[text]})"
    symbol = _symbol(text)
    if "minsize" in node.attrib:
        return f"lr({symbol},size:#{_ems(node.attrib['minsize']):g}em)"
    if text in _FENCES or text in _LARGE or text in _INTEGRALS:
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
        if not (style := _TEXT_STYLES.get(child.get("class", child.tag))):
            raise Unrenderable("PDF sheets cannot show that style of text.")
        parts += [f"{style}({_text(child) or '#none'})", typst_string(child.tail) if child.tail else ""]
    return _join(parts)


def _grows(node: Element) -> bool:
    fixed = node.get("stretchy") == "false" or "minsize" in node.attrib
    return node.tag == "mo" and not fixed and (node.text in _FENCES or node.get("stretchy") == "true")


def _fenced(row: Element, size: int) -> str:
    if len(row) == 3 and row[1].get("linethickness") == "0" and (row[0].text, row[2].text) == ("(", ")"):
        return _node(row[1], size).replace("stacked(", "binom(", 1)
    opening, closing = (
        "#h(0.12em);"
        if fence.text == _NO_FENCE
        else f'class("{side}",{_symbol(fence.text or "")})'
        if fence.text not in _FENCES
        else _symbol(fence.text or "")
        for fence, side in ((row[0], "opening"), (row[-1], "closing"))
    )
    inner = (f"mid({_symbol(part.text or '')})" if _grows(part) else _node(part, size) for part in row[1:-1])
    return f"lr({_join([opening, *inner, closing])})"


def _accent(node: Element, size: int) -> str:
    base, mark = _argument(node[0], size), node[1].text or ""
    if mark == LINE:
        return f"{'overline' if node.tag == 'mover' else 'underline'}({base})"
    if mark in _BRACES:
        return f"{_BRACES[mark]}({base})"
    if node.tag == "munder" or mark not in _ACCENTS:
        raise Unrenderable("PDF sheets cannot show that accent. Use another.")
    narrow = node[1].get("stretchy") == "false" and len(node[0]) > 0
    return f'accent({base},"{_ACCENTS[mark]}"{",size:#0pt" if narrow else ""})'


def _scripts(node: Element, size: int) -> str:
    first, *scripts = node
    base = _argument(first, size)
    stacked = node.tag in ("munder", "mover", "munderover")
    moves = first.tag == "mo" and first.text in _LARGE and first.get("movablelimits") != "false"
    if stacked and not moves:
        base = f"limits({base})"
    elif not stacked and first.tag == "mo" and first.text not in _FENCES:
        base = f"scripts({base})"
    places = {"msub": "b", "munder": "b", "msup": "t", "mover": "t"}.get(node.tag, "bt")
    arguments = ""
    for place, script in zip(places, scripts, strict=True):
        corner = "tr" if place == "t" and not stacked and script.text in _PRIMES else place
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
        f"{SIZES[size]}({index < len(row) and _row(row[index], size) or '#none'})"
        for row in table
        for index in range(columns)
    )
    return f"ruled({','.join([*arrays, *cells])})"
