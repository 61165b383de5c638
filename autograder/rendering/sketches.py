"""A sketch that was drawn in the browser, as templates/fields.js writes it into the answer."""

import re

# Strokes are parted by semicolons. A point is in thousandths of the axes' width and height, from the top left.
_STROKES = re.compile(r"sketch: ([\d,; ]+)(?:\n|$)", re.ASCII)


def split_sketch(answer: str) -> tuple[list[str], str]:
    """The strokes, each as an SVG list of points, and the words that go with them."""
    found = _STROKES.match(answer.replace("\r\n", "\n"))
    return (found[1].split(";"), found.string[found.end() :]) if found else ([], answer)


def on_axes(axes: str, strokes: list[str]) -> str:
    """The axes' SVG with the strokes on top."""
    view = re.search(r'viewBox="([^"]+)"', axes)
    assert view
    left, top, width, height = map(float, view[1].split())
    lines = "".join(f'<polyline points="{points}"/>' for points in strokes)
    placed = f"translate({left} {top}) scale({width / 1000} {height / 1000})"
    pen = 'fill="none" stroke="#1f4e8c" stroke-width="7" stroke-linecap="round"'
    return f'{axes[: axes.rindex("</svg>")]}<g transform="{placed}" {pen}>{lines}</g></svg>'
