"""A marker's changes to a rubric. They hold for everyone's answer to the item."""

from fractions import Fraction

from autograder import markup
from autograder.desk.answers import Answer
from autograder.desk.entries import BadEntry, entry, within_limit
from autograder.errors import AutograderError
from autograder.grading import Decide
from autograder.grading.points.by_hand import read_points
from autograder.grading.points.rubrics import signed
from autograder.record.decisions import RubricAddition, RubricEdit, RubricItem

MAX_ITEMS = 40


def add_rubric_item(by: Decide, answer: Answer, points: str, words: str) -> None:
    """`answer` is any answer to the item. Negative points are taken off, and the words may hold maths."""
    if len(answer.rubric) >= MAX_ITEMS:
        raise BadEntry(f"A rubric has at most {MAX_ITEMS} items.", "words")
    share, text = _share(answer, points), _words(words)
    if any((each.share, each.text) == (share, text) for each in answer.rubric):
        raise BadEntry("The rubric has that item already.", "words")
    by.change_rubric(RubricAddition(item=answer.item, share=share, text=text))


def edit_rubric_item(by: Decide, answer: Answer, id: str, points: str, words: str) -> None:
    """Words that stay as they were shown keep each student's own numbers."""
    old = _find(answer, id)
    share = None if points.strip() == signed(old.share * answer.mark.max_points) else _share(answer, points)
    text = None if words.split() == old.text.split() else _words(words)
    if share is not None or text is not None:
        by.change_rubric(RubricEdit(item=answer.item, id=id, share=share, text=text))


def remove_rubric_item(by: Decide, answer: Answer, id: str) -> None:
    """Everyone who has it loses it."""
    by.change_rubric(RubricEdit(item=answer.item, id=_find(answer, id).id, removed=True))


def _find(answer: Answer, id: str) -> RubricItem:
    if found := [each for each in answer.rubric if each.id == id]:
        return found[0]
    raise AutograderError("That item is no longer in the rubric.")


def _share(answer: Answer, points: str) -> Fraction:
    most, points = answer.mark.max_points, points.strip()
    with entry("worth"):
        size = read_points(points.lstrip("+-−"), most) / (most or 1)
    return -size if points.startswith(("-", "−")) else size


def _words(words: str) -> str:
    """They must be fit for the feedback's page and its PDF."""
    if not (words := " ".join(within_limit(words, "words").split())):
        raise BadEntry("Say what the item is for. Students read this.", "words")
    if markup.REFERENCE.search(words):
        raise BadEntry("An item can't show a picture or a file.", "words")
    with entry("words"):
        markup.to_html_inline(words)
        markup.to_typst_inline(words)
    return words
