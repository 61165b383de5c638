"""The written parts that an assessment adds to a problem."""

from collections.abc import Mapping
from copy import copy
from inspect import Parameter, Signature
from typing import Any

from autograder.answers import Written
from autograder.authoring import Problem, Rule, Step, Variant, exact, fill, names_in
from autograder.course.settings import StepSettings
from autograder.markup import to_html


def with_added_steps(problem: Problem, added: Mapping[str, StepSettings]) -> Problem:
    """A copy, since other assessments and practice share the problem."""
    longer = copy(problem)
    longer.steps = problem.steps | {name: _step(name, settings) for name, settings in added.items()}
    return longer


def try_texts(variant: Variant, settings: StepSettings) -> None:
    """Raises what would otherwise come up only when the issued sheets are rendered or marked."""
    variant.problem.refuse_keys(names_in(settings.ask), "The question")
    for text in settings.ask, settings.answer, *(item.text for item in settings.rubric):
        to_html(fill(text, variant.scope))


def _step(name: str, settings: StepSettings) -> Step:
    rubric: Any = [(exact(item.points), item.text) for item in settings.rubric]
    points = sum(points for points, _ in rubric) or exact(settings.points or 1)
    return Step(_model_answer(name, settings.answer), Written(rubric), settings.ask, "", "", points, room=0)


def _model_answer(name: str, text: str) -> Rule:
    inputs = names_in(text)

    def filled(*values: Any) -> str:
        return fill(text, dict(zip(inputs, values, strict=True)))

    parameters = [Parameter(each, Parameter.POSITIONAL_ONLY) for each in inputs]
    filled.__name__, vars(filled)["__signature__"] = name, Signature(parameters)
    return Rule(filled)
