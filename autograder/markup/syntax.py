"""Where maths is, and how plain text is quoted."""

import re

# One step through a formula. \text{…} is one step, because it may hold dollars of its own.
_STEP = r"(?:[^$\\\n]++|\n(?![ \t]*\n)|\\(?:text[a-z]*|mbox)\{(?:[^{}\\]|\\.|\{[^{}]*\})*+\}|\\[\s\S])"
_UP_TO_BRACKET = r"(?:[^\\]|\\[^{0}])*+"

# The last group is `display` or `inline`. The first character stands apart, since a search then skips ahead to it.
MATH = re.compile(
    rf"""[$\\] (?: (?<!\\.) | (?<=(?<!\\)\\\\.) ) (?:
        (?P<display> (?<=\$)\$ (?:{_STEP}|\n)++ \$\$ | (?<=\\)\[ {_UP_TO_BRACKET.format(r"][")} \\\] )
      | (?P<inline>
            (?<=\$) (?!\s) {_STEP}++ (?<!\s) \$ (?!\d)  # Pandoc's rule, which leaves prices alone.
          | (?<=\\)\( {_UP_TO_BRACKET.format("()")} \\\)
            # A space before the closing dollar is forgiven in what is plainly a formula.
          | (?<=\$) (?![\d$]) (?=[^$\n]*[\\^_=]|[ ][A-Za-z][ ]\$) {_STEP}++ (?<=[ ]) \$ (?![\w\\{{(|$-])
        )
    )""",
    re.VERBOSE,
)

# `![label](address){width=50%}`, or without the `!` a link, whose address is not on the web.
REFERENCE = re.compile(
    r"""(?<!\\) (?P<picture>!?) \[ (?P<label> (?:[^\[\]]|\[[^\[\]]*+\])*+ ) \]
        \( (?!https?:|mailto:) <? (?P<address> (?:[^()<>"\n]|\([^()\n]*+\)){1,300}? ) >? (?:[ ]"[^"\n]*+")? \)
        (?: \{ [ ]* width="? (?P<percent>[0-9]{1,3}) %"? [ ]* \} )?""",
    re.VERBOSE,
)

UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")
_ESCAPE_OR_MATH = re.compile(r"\\(?P<escaped>[^\w\s]|_)|&#(?P<code>41|91|93);|\$[^$]+\$")

# Brackets become entities, since a backslash before them would delimit maths.
_MARKDOWN_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "\\`*_<>#+-=.!|~$&\"':"}
    | {char: f"&#{ord(char)};" for char in "[])"}
    | dict.fromkeys("\n\r", " ")
)


def escape(text: str) -> str:
    """Plain text as Markdown that shows it literally, on one line."""
    return UNPRINTABLE.sub("\ufffd", text.translate(_MARKDOWN_ESCAPES))


def plain_text(markdown: str) -> str:
    """Markdown without its escapes, for a table's cell or a terminal. Maths stays LaTeX."""
    return _ESCAPE_OR_MATH.sub(
        lambda m: m["escaped"] or (chr(int(m["code"])) if m["code"] else m[0]), markdown
    )


def typst_string(text: str) -> str:
    """A Typst string literal."""
    quoted = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'"{quoted}"'
