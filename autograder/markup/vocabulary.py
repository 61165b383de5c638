"""The MathML that the Typst writer knows."""

# Each element with the attributes and styles that it may carry.
KNOWN = {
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
    "mtd": "text-align justify-items border-top border-right "
    "padding-left padding-right padding-top padding-bottom",
    **dict.fromkeys(["msub", "msup", "msubsup", "munderover", "msqrt", "mroot", "mphantom", "mtr"], ""),
    **dict.fromkeys(["b", "i", "em", "code"], ""),
    "span": "class",
}
ACCENTS = {
    **dict(
        zip(
            "ˆ¯˜~˙¨ˇ˘´`˚→←↔",
            "\u0302\u0304\u0303\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6\u20e1",
            strict=True,
        )
    ),
    **{mark: mark for mark in "\u0302\u0303\u030c\u20d7\u20db\u20dc"},
}
BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⎴": "overbracket",
    "⎵": "underbracket",
    "⏜": "overparen",
    "⏝": "underparen",
}
ENCLOSURES = {
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({},inverted:#true)",
    "updiagonalstrike downdiagonalstrike": "cancel({},cross:#true)",
}
TEXT_STYLES = {
    "b": "textbf",
    "i": "textit",
    "em": "textit",
    "code": "mono",
    "math-core-sans-serif-font": "sans",
    "math-core-serif-font": "upright",
}
NO_FENCE = "\u2063"
OPENING, CLOSING = "([{⟨⌊⌈⟦", ")]}⟩⌋⌉⟧"
FENCES = {*OPENING, *CLOSING, "|", "‖", NO_FENCE}
LARGE = set("∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆")
INTEGRALS = set("∫∬∭⨌∮∯∰")
UNSPACED = {*FENCES, *LARGE, *INTEGRALS, "!", "\u2061"}
PRIMES = {"′": 1, "″": 2, "‴": 3, "⁗": 4}
