"""A problem's texts and figures, with a variant's values put in. A public one may not stand on a key."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from autograder.authoring import Rule, Step, Variant, fill, names_in
from autograder.authoring.rule import at_line
from autograder.authoring.text import placed
from autograder.errors import AutograderError
from autograder.figures import as_figure
from autograder.rendering.sketches import on_axes, split_sketch
from autograder.rendering.typesetter import Typesetter

Content = dict[str, Any]


def public_text(variant: Variant, text: str, place: str) -> str:
    if (names := names_in(text)) and variant.problem.needs(names):
        secret = next(name for name in names if variant.problem.needs((name,)))
        try:
            variant.problem.refuse_keys([secret], place)
        except ValueError as error:
            raise placed(error, text, f"<< {secret} ") from error
    return fill(text, variant.scope)


def typeset(convert: Callable[[str], Markup], text: str, filled: str) -> Markup:
    try:
        return convert(filled)
    except AutograderError as error:
        raise placed(error, text) from error


def figures_of(setter: Typesetter, variant: Variant, rules: list[Rule]) -> list[Content]:
    """A figure's function returns None where there is nothing to draw."""
    figures = []
    for rule in rules:
        with at_line(rule.line):
            if (result := rule(variant.scope)) is not None:
                figure = as_figure(result, rule.function.__doc__ or "")
                figures.append(
                    {
                        "svg": figure.svg(setter.environment),
                        "alt": figure.alt,
                        "width": figure.width,
                        "height": figure.height,
                    }
                )
    return figures


def public_figures(setter: Typesetter, variant: Variant, rules: list[Rule]) -> list[Content]:
    for rule in rules:
        variant.problem.refuse_keys(rule.inputs, f"The figure {rule.name}")
    return figures_of(setter, variant, rules)


def question_figures(setter: Typesetter, variant: Variant, step: Step) -> Markup:
    figures = public_figures(setter, variant, step.question_figures)
    return Markup().join(setter.drawing(each["svg"], each["alt"], each["width"]) for each in figures)


def sketched(setter: Typesetter, variant: Variant, step: Step, answer: str) -> tuple[Markup, str]:
    """What a student drew on the step's axes in the browser, if anything, and the rest of their answer."""
    strokes, words = split_sketch(answer)
    if not (strokes and step.axes and (axes := figures_of(setter, variant, [step.axes]))):
        return Markup(), answer
    return setter.drawing(on_axes(axes[0]["svg"], strokes), "The student's sketch", axes[0]["width"]), words
