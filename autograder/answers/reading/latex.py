"""LaTeX rewritten as the plain text that means the same."""

import re
import unicodedata

from autograder.answers.kind import Unreadable
from autograder.answers.reading.patterns import regex

GREEK = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda').upper()}")
    for name in re.findall(
        r"\w+",
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi "
        "omega",
    )
}
_SYMBOLS = (
    GREEK
    | {name.title(): letter.upper() for name, letter in GREEK.items()}
    | dict.fromkeys(["cdot", "times", "ast"], "*")
    | dict.fromkeys(["le", "leq", "leqslant"], "<=")
    | dict.fromkeys(["ge", "geq", "geqslant"], ">=")
    | dict.fromkeys(["approx", "simeq", "doteq"], "=")
    | dict.fromkeys(["mid", "vert", "lvert", "rvert"], "|")
    | dict.fromkeys(["emptyset", "varnothing"], "∅")
    | {"to": "→", "rightarrow": "→", "gets": "←", "leftarrow": "←"}
    | dict.fromkeys(["top", "intercal"], "T")
    | dict.fromkeys(["left", "right", "middle", "big", "Big", "bigl", "bigr", "displaystyle"], "")
    | dict.fromkeys(["quad", "qquad", ",", ";", ":", " "], " ")
    | {name: f" {name}" for name in ["log", "ln", "exp", "sin", "cos", "tan", "Pr"]}
    | {"lt": "<", "gt": ">", "ne": "≠", "neq": "≠", "pm": "±", "div": "/", "infty": "∞", "in": "∈"}
    | {
        "ell": "l",
        "prime": "'",
        "cup": "∪",
        "cap": "∩",
        "lor": " or ",
        "vee": " or ",
        "land": " and ",
        "wedge": " and ",
    }
    | {"langle": "[", "rangle": "]", "lbrace": "{", "rbrace": "}", "{": "{", "}": "}", "colon": ":"}
    | {"%": "%", "$": "$", "_": "_", "!": "", "\\": "\n", "(": "", ")": "", "[": "", "]": "", "sim": "~"}
)
_TEMPLATES = (
    dict.fromkeys(["frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"], "(({})/({}))")
    | dict.fromkeys(["binom", "dbinom", "tbinom"], " choose({}, {})")
    | dict.fromkeys(["text", "textrm", "textbf", "mathrm", "mathbf", "mathbb", "mathit", "mathcal"], "{}")
    | dict.fromkeys(["operatorname", "boldsymbol", "bm", "boxed", "vec", "mathsf", "texttt", "textit"], "{}")
    | {"sqrt": " sqrt({})", "hat": "{}hat", "widehat": "{}hat", "bar": "{}bar", "overline": "{}bar"}
)
_COMMAND = regex(r"\\([A-Za-z]+|.)", re.DOTALL)
_ARGUMENT = regex(r"\s*(\\[A-Za-z]+|\S)")
_BRACE = regex(r"[{}]")
_MATRIX = regex(r"\\begin\{(?:[pbB]?matrix|smallmatrix|array\}\{[lcr]+)\}(.*?)\\end\{\w+\}", re.DOTALL)
_WHOLE_NUMBER = regex(r"(?<![\w^.])\d+ ?$")
_DEGREE = regex(r"\^(?:\\circ|\{\\circ\}) ?")
_INFIX = regex(r"\{([^{}]*)\\(over|choose)\b([^{}]*)\}")
_INDEX = regex(r"\[(\d+)\]")


def without_latex(text: str) -> str:
    text = _MATRIX.sub(lambda found: f"[{_cells(found[1])}]", text)
    text = _DEGREE.sub("°", text).replace("~\\", " \\")
    text = _INFIX.sub(lambda f: rf"\{'frac' if f[2] == 'over' else 'binom'}{{{f[1]}}}{{{f[3]}}}", text)
    return _expand(text.replace("{,}", ","))


def _cells(body: str) -> str:
    return re.sub(r"\s+", " ", body).replace("&", "\t")


def _expand(text: str) -> str:
    parts, position = [], 0
    while found := _COMMAND.search(text, position):
        parts.append(text[position : found.start()])
        name, position = found[1], found.end()
        if name in _SYMBOLS:
            parts.append(_SYMBOLS[name])
            continue
        template = _TEMPLATES.get(name)
        if name == "sqrt" and (index := _INDEX.match(text, position)):
            template, position = f"(({{}})^(1/{index[1]}))", index.end()
        if template is None and len(name) > 2:
            template = f" {name} "  # A word like any other: harmless in a label, and unknown in a value.
        if template is None:
            raise Unreadable(f"The LaTeX command “{name[:20]}” is not known here.")
        arguments = []
        for _ in range(template.count("{}")):
            argument, position = _argument(text, position)
            arguments.append(_expand(argument))
        if name.endswith("frac") and all(map(str.isdigit, arguments)) and _WHOLE_NUMBER.search(parts[-1]):
            parts[-1], template = parts[-1].rstrip(), " {}/{}"  # A mixed number.
        parts.append(template.format(*arguments))
    return "".join(parts) + text[position:]


def _argument(text: str, position: int) -> tuple[str, int]:
    """The group or single symbol at the position, and where it ends."""
    if found := _ARGUMENT.match(text, position):
        if found[1] != "{":
            return found[1], found.end()
        depth = 0
        for brace in _BRACE.finditer(text, position):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return text[found.end() : brace.start()], brace.end()
    raise Unreadable("A LaTeX command is not finished.")
