"""One sheet for proofreading. It needs no class, and nobody will get its numbers."""

from dataclasses import replace

from autograder.course.exam import Exam
from autograder.course.extras import try_extras
from autograder.issuing.layout import picks
from autograder.rendering import Document, Mode, Question


def sample(exam: Exam, mode: Mode = Mode.SHEET, seed: int = 0) -> bytes:
    """The PDF of a sheet, or of its solution, as the assessment's file now stands."""
    try_extras(exam.course.settings, exam.assessment)
    holder, questions = f"sample {seed}", []
    for number, name in enumerate(picks(exam, holder, (), trim=False), 1):
        entry = exam.assessment.entries[name]
        variant = entry.draw(exam.seed("sample", holder, name))
        questions.append(Question(number, name, variant, entry.points(entry.asked), bonus=entry.bonus))
    cover = replace(exam.cover(), draft=True, code="draft", file_stem="draft")
    return exam.assessment.materials.renderer.render(Document(mode, cover, questions), "pdf")
