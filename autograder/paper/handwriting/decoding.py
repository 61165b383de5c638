"""From the recogniser's probabilities to the texts that a grammar allows."""

import re
from collections import defaultdict
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from autograder.paper.handwriting.recognizer import Probabilities, characters

_BEAM, _LEAST = 24, 1e-4
_NOTHING = ""

# Where only a number can stand, these characters are its symbols.
_LOOKALIKES = {
    _NOTHING: " ", "0": "OoD°〇。οО", "1": "lI|AΛ∧^ʌ丨", "2": "Zz", "3": "З", "4": "hu", "5": "Ss", "6": "bG",
    "7": "", "8": "", "9": "gq", "-": "−–—一_~", "/": "", "%": "％", ".": "·•．",
}  # fmt: skip
_COMMAS = ",，、"


class Grammar(NamedTuple):
    """`lookalikes` pairs each symbol with the other characters that are taken for it."""

    pattern: re.Pattern[str]
    lookalikes: tuple[tuple[str, str], ...]


_NUMBER = r"-?(\d+(\.\d+)?|\.\d+)(/\d+(\.\d+)?|%)?"
NUMBER = Grammar(
    re.compile(rf"{_NUMBER}\.?"), tuple((_LOOKALIKES | {".": _LOOKALIKES["."] + _COMMAS}).items())
)
"""A comma is taken for a point, since handwriting can't tell them apart."""

_LIST = rf"{_NUMBER}([,;]{_NUMBER})+"
NUMBERS = Grammar(
    re.compile(rf"{_LIST}|\({_LIST}\)|\[{_LIST}\]|\{{{_LIST}\}}"),
    tuple(
        (
            _LOOKALIKES | {",": _COMMAS[1:], ";": "；", "(": "（", ")": "）"} | dict.fromkeys("[]{}", "")
        ).items()
    ),
)


def decode(probabilities: Probabilities, grammar: Grammar) -> dict[str, float]:
    """Each text's probability, by a beam search that adds up all the ways in which the steps can spell it (CTC).

    They add up to little where the writing is no number at all.
    """
    symbols = [symbol for symbol, _ in grammar.lookalikes]
    steps = np.column_stack([probabilities[:, own].sum(axis=1) for own in _columns(grammar)])
    # A state is a text, and the symbol of the last step: a repeated one goes on spelling the same character.
    beam = {("", _NOTHING): 1.0}
    for step in steps.tolist():
        likely = [(s, p) for s, p in zip(symbols, step, strict=True) if p > _LEAST or s == _NOTHING]
        following: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), so_far in beam.items():
            for symbol, probability in likely:
                following[text if symbol == last else text + symbol, symbol] += so_far * probability
        beam = dict(sorted(following.items(), key=itemgetter(1), reverse=True)[:_BEAM])
    texts: dict[str, float] = defaultdict(float)
    for (text, _), probability in beam.items():
        if grammar.pattern.fullmatch(text):
            texts[text.removesuffix(".")] += probability
    return texts


def free_text(probabilities: Probabilities) -> str:
    """The likeliest character at each step, with no grammar."""
    best = probabilities.argmax(axis=1)
    return "".join(characters()[index] for index in best[np.diff(best, prepend=-1) != 0]).strip()


@cache
def _columns(grammar: Grammar) -> list[list[int]]:
    index = {character: column for column, character in enumerate(characters())}
    return [
        [index[each] for each in (symbol, *others) if each in index] for symbol, others in grammar.lookalikes
    ]
