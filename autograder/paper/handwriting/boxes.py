"""Reads the number, or the short list of numbers, in a box.

The constants were set on the tuning part of benchmarks/handwriting.py.
"""

import re
from collections import defaultdict

from autograder.paper.handwriting.decoding import NUMBER, NUMBERS, Grammar, decode
from autograder.paper.handwriting.recognizer import View, recognize
from autograder.paper.handwriting.results import Doubt, Reading
from autograder.paper.handwriting.shapes import Shape
from autograder.paper.pictures import Grey

_GRAMMARS = {"number": NUMBER, "vector": NUMBERS, "interval": NUMBERS}
_VIEWS = View(0.8, 0.1, is_thinned=True, padded_to=128), View(0.8, 0.1)
_SURE, _CLEAR = 0.26, 0.85
_FOR_A_POINT = 8  # The recogniser overlooks decimal points far more often than it invents them.
# What a rival weighs against the best reading. Students slip on signs and points more than on any one digit.
_OTHER_SIGN, _OTHER_POINT, _OTHER_DIGITS, _NO_NUMBER = 20, 4, 1, 0.1


def read_box(darkness: Grey, kind: str) -> Reading:
    """`darkness` holds a box's handwriting alone, and is 0 elsewhere. `kind` names the kind of answer."""
    if kind not in _GRAMMARS:
        return Reading("", Doubt.FOR_A_PERSON)
    shape = Shape(darkness)
    text, confidence = _read_line(shape.darkness, _GRAMMARS[kind])
    # A stacked fraction whose strokes touch looks a little like one tall digit.
    is_sure = confidence >= (_SURE if len(text) > 1 else _CLEAR)
    doubt = shape.doubt(text, is_clear=confidence >= _CLEAR) or (None if is_sure else Doubt.UNCLEAR)
    # Where semicolons part the numbers, the commas are decimal points.
    listed = text.replace(",", ".").split(";") if ";" in text else text.split(",")
    return Reading(", ".join(listed), doubt)


def _read_line(darkness: Grey, grammar: Grammar) -> tuple[str, float]:
    """The second, slower view is taken only where the first is not clear."""
    seen = []
    for view in _VIEWS:
        seen.append(decode(recognize(darkness, view), grammar))
        text, confidence = likeliest(seen)
        if confidence >= _CLEAR:
            break
    return text, confidence


def likeliest(views: list[dict[str, float]]) -> tuple[str, float]:
    """The best text, given each view's probabilities, and its share of the weight beside its rivals."""
    mean: dict[str, float] = defaultdict(float)
    for texts in views:
        for text, probability in _favouring_points(texts).items():
            mean[text] += probability / len(views)
    if not mean:
        return "", 0
    best = max(mean, key=mean.__getitem__)
    rivals = sum(_weight(text, best) * probability for text, probability in mean.items() if text != best)
    return best, mean[best] / (mean[best] + rivals + _NO_NUMBER * (1 - sum(mean.values())))


def _favouring_points(texts: dict[str, float]) -> dict[str, float]:
    """The probabilities keep their sum."""
    weights = {t: own * (_FOR_A_POINT if re.search(r"\d\.\d", t) else 1) for t, own in texts.items() if own}
    before, after = sum(texts.values()), sum(weights.values())
    return {text: weight * before / after for text, weight in weights.items()}


def _weight(rival: str, best: str) -> float:
    if rival.count("-") != best.count("-"):
        return _OTHER_SIGN
    return _OTHER_POINT if rival.replace(".", "") == best.replace(".", "") else _OTHER_DIGITS
