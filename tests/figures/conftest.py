import re
from xml.etree import ElementTree

import jinja2
import pytest

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="session")
def environment():
    return jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.templates", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        autoescape=jinja2.select_autoescape(["svg"]),
    )


class Picture:
    """A figure's SVG, read back as a viewer would read it."""

    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.texts = [
            ("".join(text.itertext()), float(text.get("x")), float(text.get("y")), text.get("text-anchor"))
            for text in self.root.iter(f"{SVG}text")
        ]
        self.words = [text for text, *_ in self.texts]

    def place(self, word):
        return self.texts[self.words.index(word)][1:3]

    def shapes(self, **attributes):
        """The absolute points of each subpath drawn with these attributes."""
        shapes = []
        for path in self.root.iter(f"{SVG}path"):
            if all(path.get(name.replace("_", "-")) == value for name, value in attributes.items()):
                for run in re.findall(r"M([-\d. ]+)", path.get("d")):
                    numbers = list(map(float, run.split()))
                    shapes.append(list(zip(numbers[::2], numbers[1::2], strict=True)))
        return shapes

    def values(self, points):
        """Points in the data's units, read off the ticks and their labels."""
        marks = " ".join(path.get("d") for path in self.root.iter(f"{SVG}path"))
        xs = [float(x) for x in re.findall(r"M([\d.]+) [\d.]+v2\.5", marks)]
        ys = [float(y) for y in re.findall(r"M[\d.]+ ([\d.]+)h-2\.5", marks)]
        x_labels = [text for text, _, _, anchor in self.texts if anchor is None][: len(xs)]
        y_labels = [text for text, _, _, anchor in self.texts if anchor == "end"]

        def read(place, places, labels):
            first, last = (float(labels[i].replace("−", "-")) for i in (0, -1))
            return first + (place - places[0]) * (last - first) / (places[-1] - places[0])

        return [(read(x, xs, x_labels), read(y, ys, y_labels)) for x, y in points]


@pytest.fixture(scope="session")
def look(environment):
    return lambda figure: Picture(figure.svg(environment))
