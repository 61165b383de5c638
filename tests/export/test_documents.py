"""What only documents have: pictures and files beside them, boxes in tables, and fixed quizzes."""

import re
from io import BytesIO

import pytest
from PIL import Image

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="5"/></svg>'
PICTURES = """\
# Pictures
See ![A square](a.png) and [the data](d.csv).
## How many?
Answer: 4

![A circle](b.svg)
"""
TABLE = """\
# Table
## Complete it.
| x | half | double |
|---|---|---|
| 3 | [[half]] | [[double]] |
```{python}
double = step(6, Number(whole=True), points=2)
half = step(double / 4, Number(decimals=1))
```
"""
QUIZ = "# Quiz\n## One? {points=2}\nAnswer: 1\n## Two?\nAnswer: true\n## Why?\n- [3] Because."


def problem(export, text):
    export.course.write("problems/mine.md", text)
    return '[[problem]]\nid = "mine"'


@pytest.fixture
def png(export):
    Image.new("RGB", (8, 8), "red").save(file := BytesIO(), "PNG")
    for name, content in {"a.png": file.getvalue(), "b.svg": SVG, "d.csv": b"x\n1\n"}.items():
        export.course.write(f"problems/{name}", content)
    return file.getvalue()


def test_moodle_gets_each_file_where_it_is_shown(export, png):
    [question] = export.moodle(problem(export, PICTURES))
    named = re.findall(r'"@@PLUGINFILE@@/([^"]+)"', question.visible)
    assert [question.files[name] for name in named] == [png, b"x\n1\n"]
    assert list(question.solution_files.values()) == [SVG]
    assert SVG not in question.files.values()


def test_canvas_gets_each_file(export, png):
    package = export.canvas(problem(export, PICTURES))
    [item] = package.items
    named = re.findall(r'FILEBASE%24/([^"]+)"', item.text + item.solution)
    assert [package.members[name] for name in named] == [png, b"x\n1\n", SVG]


def test_moodles_gaps_stand_in_their_cells(export):
    [question] = export.moodle(problem(export, TABLE))
    assert [(gap.weight, gap.answers[0].span[0]) for gap in question.gaps] == [(1, 1.5), (2, 6)]
    assert re.findall(r"<td[^>]*>\((\w)\) ", question.visible) == ["b", "a"]


def test_canvas_shows_the_earlier_results_in_the_table(export):
    [item] = export.canvas(problem(export, TABLE), "mine.half").items
    assert re.findall(r"<td[^>]*>(.*?)</td>", item.text) == ["3", "<strong>?</strong>", r"\(6\)"]
    assert item.accepts(1.5)


def test_canvas_asks_every_question_of_a_fixed_quiz(export):
    package = export.canvas(problem(export, QUIZ), count=2)
    assert [group.findtext(".//points_per_item") for group in package.groups] == ["4", "2"]
    assert len({item.node.get("ident") for item in package.items}) == 4
    assert package.items[0].accepts(1) and package.items[2].right == ["true"]
    assert "One?" not in package.items[2].text
    assert "mine.q3" in export.said
