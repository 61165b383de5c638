"""The authors' hints, for problems that can be checked and for practice."""

from collections.abc import Mapping

from markupsafe import Markup

from autograder.authoring import Variant, fill
from autograder.marking.mistakes import holds_key
from autograder.rendering import Renderer
from autograder.web.caller import caller
from autograder.web.sitting import Sitting
from autograder.web.student.panels import letters

Hints = dict[str, list[Markup]]
"""By the letter of a part."""


def hints_on(sitting: Sitting) -> dict[str, Hints]:
    """By problem. An assessment without attempts gives none."""
    exam, sheet, found = sitting.exam, sitting.sheet, {}
    for slot in exam.slots(sheet) if sheet and exam.settings.attempts else ():
        entry = exam.assessment.entries[slot.name]
        if sheet and any(step.hints for step in entry.problem.steps.values()):
            variant = entry.thaw(sitting.stored[sheet.variant_id(slot)].frozen)
            named = {item.step: letter for item, letter in letters(slot).items()}
            found[slot.name] = hints_of(caller().site.renderer, variant, named)
    return found


def hints_of(renderer: Renderer, variant: Variant, letters: Mapping[str, str]) -> Hints:
    """A hint that holds a key is left out."""
    setter, found = renderer.html_setter.of(variant.problem), {}
    for name, letter in letters.items():
        step = variant.problem.steps[name]
        texts = ((hint, fill(hint, variant.scope)) for hint in step.hints)
        if safe := [setter.block(text) for hint, text in texts if not holds_key(variant, step, hint, text)]:
            found[letter] = safe
    return found
