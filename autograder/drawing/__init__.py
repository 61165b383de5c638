"""From a problem to a variant that can be marked fairly."""

from autograder.drawing.distractors import choices, offer_choices
from autograder.drawing.fairness import could_pass, flaws, honest_trail, mistaken_values
from autograder.drawing.variants import draw, draw_all, pin

__all__ = [
    "choices",
    "could_pass",
    "draw",
    "draw_all",
    "flaws",
    "honest_trail",
    "mistaken_values",
    "offer_choices",
    "pin",
]
