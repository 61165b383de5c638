"""A simulated class's answers to its sheets, for the demo and the benchmarks."""

from collections.abc import Iterator
from random import Random

from autograder.course.exam import Exam
from autograder.drawing import mistaken_values
from autograder.issuing.sheets import issue
from autograder.problem_checks import slip, work_through


def simulate_class(exam: Exam, seed: int = 0) -> Iterator[list[str]]:
    """Rows of student, item and answer, from students who round, slip, make named mistakes and skip steps."""
    current, random = issue(exam), Random(seed)
    for holder, sheet in current.sheets.items():
        carelessness = random.uniform(0, 0.25)
        for slot in exam.slots(sheet):
            stored = current.variants[sheet.variant_id(slot)]
            variant = exam.assessment.entries[slot.name].thaw(stored.frozen)
            slips: dict[str, object] = {}
            for step in variant.problem.steps.values():
                if random.random() < carelessness:
                    named = [value for _, value in mistaken_values(variant, step)]
                    wrong = (
                        random.choice(named)
                        if named and random.random() < 0.6
                        else slip(variant, step.name, random)
                    )
                    slips |= {} if wrong is None else {step.name: wrong}
            for name, text in work_through(variant, random, rounding=0.7, slips=slips).texts.items():
                if random.random() > carelessness / 4 and name in slot.steps:
                    yield [
                        holder.student.id if holder.student else sheet.version,
                        f"{slot.name}.{name}",
                        text,
                    ]
