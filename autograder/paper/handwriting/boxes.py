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
_LIKELY, _CLEAR = 0.3, 0.85
_OTHER_SIGN = 0.1


def read_box(darkness: Grey, kind: str) -> Reading:
    """`darkness` holds a box's handwriting alone, and is 0 elsewhere. `kind` names the kind of answer."""
    if kind not in _GRAMMARS:
        return Reading("", Doubt.FOR_A_PERSON)
    shape = Shape(darkness)
    text, probability, odds_of_other_sign = decoding.decode(recognize(shape.darkness), _GRAMMARS[kind])
    # A stacked fraction whose strokes touch looks a little like one tall digit.
    is_sure = probability >= (_LIKELY if len(text) > 1 else _CLEAR) and odds_of_other_sign < _OTHER_SIGN
    doubt = shape.doubt(text, probability >= _CLEAR) or (None if is_sure else Doubt.UNCLEAR)
    # Where semicolons part the numbers, the commas are decimal points.
    listed = text.replace(",", ".").split(";") if ";" in text else text.split(",")
    return Reading(", ".join(listed), doubt)
