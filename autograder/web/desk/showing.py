"""Sets an answer, its question and its key as HTML, for the desk's templates."""

from typing import Any

from markupsafe import Markup, escape

from autograder import markup
from autograder.answers import Unreadable, is_blank
from autograder.authoring import fill
from autograder.desk import Answer
from autograder.rendering import Mode, Question
from autograder.rendering.content import content_of, shared_question
from autograder.rendering.pieces import Content, sketched
from autograder.rendering.typesetter import Typesetter


class Shown:
    """It remembers each problem that it has set, so make one for each page."""

    def __init__(self, setter: Typesetter) -> None:
        self._setter = setter
        self._problems: dict[tuple[int, str], Content] = {}

    def problem(self, answer: Answer) -> Content:
        """The answer's problem with its worked solution."""
        script, name = answer.script, answer.item.problem
        if (key := (answer.student.key, name)) not in self._problems:
            points = {
                item.step: each.mark.max_points
                for item, each in script.answers.items()
                if item.problem == name
            }
            question = Question(script.work.sheet.slot(name).number, name, answer.variant, points)
            self._problems[key] = content_of(self._setter, question, Mode.SOLUTION)
        return self._problems[key]

    def part(self, answer: Answer) -> Content:
        parts: list[Content] = self.problem(answer)["parts"]
        return next(part for part in parts if part["item"] == answer.item)

    def table(self, answer: Answer) -> Markup:
        """The table that holds the answer's box, if one does."""
        if not answer.step.boxed_in:
            return Markup()
        return shared_question(
            self._own(answer), answer.variant, answer.step, {answer.item.step: "<mark>?</mark>"}
        )

    def typed(self, answer: Answer) -> Markup:
        """What the student wrote or drew."""
        if not answer.kind.needs_person:
            return Markup("<code>{}</code>").format(answer.mark.answer)
        drawing, words = sketched(self._own(answer), answer.variant, answer.step, answer.mark.answer)
        return drawing + Markup('<p class="verbatim">{}</p>').format(with_maths(words)) * bool(words)

    def read_as(self, answer: Answer) -> Markup:
        if answer.kind.needs_person or is_blank(answer.text):
            return Markup()
        try:
            value = answer.variant.read(answer.item.step, answer.text)
            return self.words(answer.kind.show(value, rounded=False))
        except (Unreadable, markup.MarkupError):
            return Markup()

    def value(self, answer: Answer, value: Any) -> Markup:
        """A key or a follow-through value. A model answer is a block."""
        if answer.kind.needs_person:
            return self._own(answer).block(value)
        return self.words(answer.kind.show(value))

    def key(self, answer: Answer) -> Markup:
        return (
            self.value(answer, answer.key)
            if answer.kind.needs_person
            else Markup(self.part(answer)["result"])
        )

    def working(self, answer: Answer) -> Markup:
        return self._own(answer).block(fill(answer.step.work, answer.variant.scope))

    def words(self, markdown: str, answer: Answer | None = None) -> Markup:
        return (self._own(answer) if answer else self._setter).inline(markdown)

    def _own(self, answer: Answer) -> Typesetter:
        return self._setter.of(answer.variant.problem)


def with_maths(text: str) -> Markup:
    """A student's text as it was typed, but for its formulas. One that can't be set stays as it is."""
    pieces, end = [], 0
    for formula in markup.MATH.finditer(text):
        try:
            pieces += [escape(text[end : formula.start()]), Markup(markup.to_html_inline(formula[0]))]
        except markup.MarkupError:
            continue
        end = formula.end()
    return Markup().join([*pieces, escape(text[end:])])
