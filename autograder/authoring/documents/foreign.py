"""Refuses what R Markdown or LaTeX would act on, but a sheet would print as it was typed."""

import re

from autograder.authoring.boxes import masked_text
from autograder.authoring.documents.outline import Line, Section
from autograder.authoring.rule import LineError

_INLINE_CODE = re.compile(r"(?<![`\w])`(?:r|\{r\}|\{python\}) +[\w(]|\\Sexpr\{")
_SHORT_FENCE = re.compile(r"^[`'´]+\{(?:python|r)\}", re.MULTILINE)
_COMMAND = re.compile(r"(?<!\\)\\[a-zA-Z]{2,}")
_IN_MARKDOWN = {
    r"\textbf": "Write **bold**.",
    r"\emph": "Write *emphasis*.",
    r"\textit": "Write *emphasis*.",
    r"\includegraphics": "Write ![What it shows](file.png).",
    r"\begin": "Put a formula's environment between $$ and $$, and write lists and tables in Markdown.",
}


def refuse_foreign_markup(section: Section) -> None:
    lines = [Line(section.number, section.heading)]
    lines += [part for part in section.body if isinstance(part, Line) and not part.literal]
    text = "\n".join(line.text for line in lines)
    if found := _INLINE_CODE.search(text):
        message = "To put a value into the text, write << name >>."
    elif found := _SHORT_FENCE.search(text):
        message = "Open a cell with three backticks: ```{python}."
    # A statement can choose between dollar signs, so a text with one is left to `check`.
    elif "\\" in text and "<%" not in text and (found := _COMMAND.search(masked_text(text))):
        fix = _IN_MARKDOWN.get(found[0], "Check the dollar signs around it.")
        message = f"The LaTeX {found[0]} stands outside maths. {fix}"
    else:
        return
    raise LineError(lines[text.count("\n", 0, found.start())].number, message)
