"""A variant as a notebook shows it."""

from markupsafe import escape

from autograder.authoring import Variant
from autograder.rendering.document import Cover, Document, Mode, Question
from autograder.rendering.renderer import Renderer


def to_frame(variant: Variant) -> str:
    """Its questions and worked solution, in a frame that keeps their styles from the notebook's."""
    document = Document(
        Mode.SOLUTION if variant.key else Mode.SHEET, Cover(variant.problem.id), [Question.alone(variant)]
    )
    page = Renderer(None).render(document, "html").decode()
    style = "width: 100%; height: 36em; border: 0; resize: vertical; background: white"
    return f'<iframe title="{escape(variant.problem.id)}" style="{style}" srcdoc="{escape(page)}"></iframe>'
