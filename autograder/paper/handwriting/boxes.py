"""Reads the number, or the short list of numbers, in a box."""

from autograder.paper.handwriting import decoding
from autograder.paper.handwriting.model import recognize
from autograder.paper.handwriting.readings import Doubt, Reading
from autograder.paper.handwriting.shapes import Shape
from autograder.paper.pictures import Grey

_GRAMMARS = {
    "number": decoding.NUMBER,
    "vector": decoding.NUMBERS,
    "interval": decoding.NUMBERS,
}
_SURE = 0.4
_SURE_ALONE = 0.85  # A stacked fraction whose strokes touch looks a little like one tall digit.


def read_box(darkness: Grey, kind: str) -> Reading:
    """`darkness` holds a box's handwriting alone, and is 0 elsewhere. `kind` names the kind of answer."""
    if kind not in _GRAMMARS:
        return Reading("", Doubt.FOR_A_PERSON)
    shape = Shape(darkness)
    text, probability = decoding.decode(recognize(shape.darkness), _GRAMMARS[kind])
    is_sure = probability >= (_SURE if len(text) > 1 else _SURE_ALONE)
    doubt = shape.doubt(text) or (None if is_sure else Doubt.UNCLEAR)
    # Where semicolons part the numbers, the commas are decimal points.
    listed = text.replace(",", ".").split(";") if ";" in text else text.split(",")
    return Reading(", ".join(listed), doubt)
