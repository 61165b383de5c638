"""Figures that authors draw with matplotlib."""

import re
import sys
from hashlib import sha256
from io import StringIO
from typing import Any

from jinja2 import Environment

from autograder.errors import AutograderError
from autograder.figures.figure import Figure
from autograder.figures.labels import clean

# Glyphs as outlines need no font, and a fixed salt makes ids repeatable.
_SETTINGS: Any = {
    "svg.fonttype": "path",
    "svg.hashsalt": "figure",
    "svg.image_inline": True,
    "savefig.bbox": "standard",
}
_NOT_DRAWING = re.compile(r"<!--.*?-->|<metadata>.*?</metadata>|<style.*?</style>", re.DOTALL)
_ID = re.compile(r'( id="|href="#|url\(#)')


class MatplotlibFigure(Figure):
    def __init__(self, source: Any, alt: str) -> None:
        import matplotlib

        width, height = source.get_size_inches() * 72
        super().__init__(alt, (float(width), float(height)))
        with matplotlib.rc_context(_SETTINGS), StringIO() as file:
            source.savefig(file, format="svg", dpi=200)
            document = _NOT_DRAWING.sub("", file.getvalue())
        body = document[document.index(">", document.index("<svg")) + 1 : document.rindex("</svg>")]
        prefix = sha256((self.alt + body).encode()).hexdigest()[:10]
        self._body = _ID.sub(rf"\1f{prefix}-", body)

    def svg(self, environment: Environment) -> str:
        template = environment.get_template("figures/matplotlib.svg")
        return template.render(figure=self, alt=clean(self.alt), body=self._body)


def as_figure(result: object, alt: str = "") -> Figure:
    """One of our figures as it is, or a matplotlib figure, which needs `alt` and is closed."""
    if isinstance(result, Figure):
        return result
    # Whoever made a matplotlib figure has imported matplotlib already.
    module = sys.modules.get("matplotlib.figure")
    if module is None or not isinstance(result, module.Figure):
        raise AutograderError(
            f"A figure is a Plot, Graph, Tree, Network or matplotlib Figure, not {type(result).__name__}."
        )
    try:
        return MatplotlibFigure(result, alt)
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(result)
