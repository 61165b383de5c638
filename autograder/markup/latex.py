"""Rewrites ordinary LaTeX that math-core lacks or gets wrong into LaTeX that it gets right."""

import re

from autograder.markup.errors import Unrenderable

MAX_DEPTH = 24

MACROS = {
    **dict.fromkeys(["indep", "independent", "Perp", "upmodels", "Vbar"], "⫫"),
    **dict.fromkeys(["nindep", "notindep", "nPerp", "nupmodels", "nVbar"], r"\not⫫"),
    **dict.fromkeys(["dotsc", "dotso"], r"\ldots"),
    **dict.fromkeys(["dotsb", "dotsm", "dotsi"], r"\cdots"),
    # These only let a formula overlap its neighbours.
    **dict.fromkeys(["smash", "mathclap", "mathllap", "mathrlap", "ensuremath"], "{#1}"),
    "pmb": r"\boldsymbol{#1}",
    "mathds": r"\mathbb{#1}",
    "mathbbm": r"\mathbb{#1}",
    "nicefrac": "{#1}/{#2}",
    "sfrac": "{#1}/{#2}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}

# Sheets do not number equations, so each environment becomes its unnumbered inner form.
_ENVIRONMENTS = {
    **dict.fromkeys(["align", "flalign", "alignat", "alignedat", "split", "eqnarray"], "aligned"),
    **dict.fromkeys(["equation", "displaymath", "gather", "multline", "multlined"], "gathered"),
    "smallmatrix": "subarray",
}
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (
            r"\\(?:perp|bot)\s*(?:(?:\\!|\\m(?:kern|skip)\s*-[\d.]+mu|\\hspace\{-[^{}]*\})\s*)+\\(?:perp|bot)(?![a-zA-Z])",
            "⫫",
        ),
        (r"\\(?:not|centernot)\s*(?:\\!\s*)*(?:\{\s*⫫\s*\}|⫫)", r"\\not⫫"),
        (r"(\\begin\{align(?:ed)?at\*?\})\s*\{\d+\}", r"\1"),
        (r"(\\begin\{(?:aligned|gathered|array)\})\[[tcb]\]", r"\1"),
        (r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", r"\\\\"),
        (r"\\(?:boldsymbol|bm|pmb)\s*(\d|\{[-\d.,{}]*\})", r"\\mathbf\1"),
        (r"\\tag\*\s*\{", r"\\qquad\\text{"),
        (r"\\tag\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"\\qquad\\text{(\1)}"),
        (r"\\(?:nonumber|notag|allowbreak)(?![a-zA-Z])|\\label\{[^{}]*\}", " "),
    ]
]
_COMMANDS = {r"\colon": r"\mkern2mu{:}\mkern6mu ", r"\newline": "\\\\", r"\cr": "\\\\"}
_TEXT_COMMANDS = {
    **{rf"\text{style}": rf"\text{style}" for style in ["", "bf", "it", "tt", "sf"]},
    **dict.fromkeys([r"\mbox", r"\hbox", r"\textrm", r"\textnormal", r"\textup"], r"\text"),
    **dict.fromkeys([r"\emph", r"\textsl"], r"\textit"),
}
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{(\w+)\*?\}")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’"}


# math-core takes a group after an operator's name for a bracket, and leaves out the space in "log 0.5".
_OPERATOR_BEFORE_GROUP = re.compile(r"(\\(?:log|ln|exp|sin|cos|tanh?|det|max|min|Pr))\s*(?=\{[\w.]|\{\\frac)")


def rewrite(latex: str) -> str:
    latex = _OPERATOR_BEFORE_GROUP.sub(r"\1\\,", latex)
    for pattern, replacement in _SPELLINGS:
        latex = pattern.sub(replacement, latex)
    tokens = _TOKEN.findall(latex)
    if "%" in tokens:
        raise Unrenderable(r"% would hide the rest of the line. Write \% for a per cent sign.")
    return _maths(tokens)


def _maths(tokens: list[str]) -> str:
    written: list[str] = []
    enclosing: list[str] = []
    separators = set()  # Those outside any environment.
    position = 0
    while position < len(tokens):
        token = _COMMANDS.get(tokens[position], tokens[position])
        position += 1
        if token in _TEXT_COMMANDS and (end := _group_end(tokens, position)):
            token = _text(_TEXT_COMMANDS[token], tokens[tokens.index("{", position) + 1 : end])
            position = end + 1
        elif token in ("{", r"\left"):
            enclosing.append("substack" if written and written[-1] == r"\substack" else "{")
        elif token in ("}", r"\right"):
            del enclosing[-1:]
        elif environment := _ENVIRONMENT.fullmatch(token):
            side, name = environment.groups()
            if name in _ENVIRONMENTS:
                token = rf"\{side}{{{_ENVIRONMENTS[name]}}}"
            if side == "end":
                del enclosing[-1:]
            else:
                enclosing.append(name)
                token += "{cccccccccc}" if name == "smallmatrix" else ""
        elif token in ("&", "\\\\"):
            if not enclosing:
                separators.add(token)
            elif enclosing[-1] == "{":
                raise Unrenderable(rf"{token} cannot stand inside braces or between \left and \right.")
            elif enclosing[-1] == "eqnarray" and token == "&":
                since_row_began = "".join(written).rpartition("\\\\")[2]
                token = "" if "&" in since_row_began else "&"
        elif token.isspace() and written and written[-1] == r"\substack":
            continue
        if len(enclosing) > MAX_DEPTH:
            raise Unrenderable(f"it is nested more than {MAX_DEPTH} deep.")
        written.append(token)
    if "\\\\" not in separators:
        return "".join(written)
    name = "aligned" if "&" in separators else "gathered"
    return rf"\begin{{{name}}}{''.join(written)}\end{{{name}}}"


def _group_end(tokens: list[str], start: int) -> int | None:
    """Where the braced group that comes next closes, if one does."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position] == "{") - (tokens[position] == "}")
        if depth <= 0 and not tokens[position].isspace():
            return position if depth == 0 and tokens[position] == "}" else None
    return None


def _text(command: str, tokens: list[str]) -> str:
    """Text with formulas in it becomes text and formulas side by side."""
    runs: list[list[str]] = [[]]
    for token in tokens:
        if token in ("$", r"\(", r"\)"):
            runs.append([])
        else:
            runs[-1].append(token)
    if len(runs) % 2 == 0:
        raise Unrenderable(r"a $ in text is not closed. Write \$ for a dollar sign.")
    written = [f"{{{_maths(run)}}}" if index % 2 else _words(command, run) for index, run in enumerate(runs)]
    return "{" + "".join(written) + "}"


def _words(command: str, tokens: list[str]) -> str:
    if "\\\\" in tokens:
        raise Unrenderable(r"\\ cannot stand inside text. Close the text before it.")
    # math-core swallows the space after \% and its like, unless a group comes between.
    words = "".join(token + "{}" if re.fullmatch(r"\\[%$&#_{},;:!]", token) else token for token in tokens)
    if command != r"\texttt":
        words = re.sub(r"(?<!\\)(?:---?|``?|''?)", lambda match: _LIGATURES[match[0]], words)
    return f"{command}{{{words}}}" if words else ""
