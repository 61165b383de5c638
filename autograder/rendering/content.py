"""Turns a question into what its templates print. A student's sheet is never handed a key."""

from collections.abc import Mapping, Sequence
from functools import partial

from markupsafe import Markup

from autograder.authoring import Step, Variant, blaming, fill
from autograder.authoring.forms import as_rows, is_pandas
from autograder.rendering.document import Mode, Question, add_points, show_points
from autograder.rendering.parts import Part
from autograder.rendering.pieces import Content, public_figures, public_text, question_figures, typeset
from autograder.rendering.typesetter import Typesetter


def data_file(variant: Variant) -> bytes | None:
    """The student's own data as CSV, if the problem comes with any."""
    if (rule := variant.problem.dataset) is None:
        return None
    from autograder.tables import write_csv

    with blaming(variant.problem.path, f"the data file of {variant.problem.id}"):
        variant.problem.refuse_keys(rule.inputs, "The data file")
        if is_pandas(columns := rule(variant.scope)):
            return write_csv(*as_rows(columns))
        if not isinstance(columns, Mapping):
            raise ValueError('Give the data set as a DataFrame, or as a dict of columns: {"x": x, "y": y}.')
        return write_csv(columns, zip(*columns.values(), strict=True))


def data_file_name(file_stem: str, problem_name: str) -> str:
    return f"{file_stem}-{problem_name}.csv" if file_stem else f"{problem_name}.csv"


def content_of(setter: Typesetter, question: Question, mode: Mode) -> Content:
    return contents_of(setter, [question], mode)[0]


def contents_of(setter: Typesetter, questions: Sequence[Question], mode: Mode) -> list[Content]:
    """For questions on one problem. Each piece is made for all of them in a row."""
    problem = questions[0].variant.problem
    setter = setter.of(problem)
    with blaming(problem.path, f"{problem.id} can't be rendered"):
        texts = [public_text(question.variant, problem.text, "The problem's text") for question in questions]
        statements = list(map(partial(_statement, setter), questions, texts))
        for question, statement in zip(questions, statements, strict=True):
            statement["figures"] = public_figures(setter, question.variant, problem.figures)
        parts = [_parts(setter, question) for question in questions]
        for name in problem.steps:
            Part.build([own[name] for own in parts if name in own], mode)
        for question, own, statement in zip(questions, parts, statements, strict=True):
            contents = {name: part.content for name, part in own.items()}
            _place_boxes(setter, question.variant, contents, mode)
            statement["parts"] = list(contents.values())
            statement["ends_small"] = mode is Mode.SHEET and _ends_small(question.variant, contents)
    return statements


def _statement(setter: Typesetter, question: Question, text: str) -> Content:
    variant, problem = question.variant, question.variant.problem
    data = data_file(variant)
    return {
        "number": question.number,
        "code": question.code,
        "id": problem.id,
        "topic": problem.topic,
        "title": typeset(setter.inline, problem.title, public_text(variant, problem.title, "The title")),
        "points": question.worth,
        "text": typeset(setter.block, problem.text, text),
        "long": text.count("\n") > 30 or len(text) > 2500 or "![" in text,  # It may need more than a page.
        "data": data and {"name": data_file_name("", question.name), "text": data.decode()},
        "earned": show_points(add_points([marked.points for marked in question.marks.values()])),
    }


def _parts(setter: Typesetter, question: Question) -> dict[str, Part]:
    steps, unasked = question.variant.problem.steps, _unasked_before(question)
    return {name: Part(setter, question, steps[name], unasked.get(name, ())) for name in question.points}


def _unasked_before(question: Question) -> dict[str, list[Step]]:
    """The steps that are left out, each under the first part that can't be answered without it."""
    problem = question.variant.problem
    left, found = [step for step in problem.steps.values() if step.name not in question.points], {}
    for name in question.points if left else ():
        needed = problem.ancestors(problem.steps[name], problem.steps[name].rule)
        found[name] = [step for step in left if step.name in needed]
        left = [step for step in left if step.name not in needed]
    return found


def shared_question(setter: Typesetter, variant: Variant, step: Step, boxes: Mapping[str, str]) -> Markup:
    """The question that holds this step's box and others. Where `boxes` has nothing for one, it stays empty."""
    steps = [each for each in variant.problem.steps.values() if each.boxed_in is step.boxed_in]
    cells = {each.name: boxes.get(each.name, " ") for each in steps}
    text = public_text(variant, step.boxed_in, f"The question of {step.name}")
    shared = typeset(lambda markdown: setter.with_boxes(markdown, cells), step.boxed_in, text)
    return shared + question_figures(setter, variant, steps[0])


def _place_boxes(setter: Typesetter, variant: Variant, parts: dict[str, Content], mode: Mode) -> None:
    """The first part of a shared question brings its text. An answer that needs more than a line stays below."""
    groups: dict[int, list[Step]] = {}
    for step in map(variant.problem.steps.__getitem__, parts):
        if step.boxed_in:
            groups.setdefault(id(step.boxed_in), []).append(step)
    for steps in groups.values():
        boxes = {}
        for step in steps:
            part = parts[step.name]
            part["in_shared"] = mode is Mode.SHEET and not part["options"] and part["lines"] == 1
            noted = part | {"points": f"{part['points']} bonus"} if part["bonus"] else part
            boxes[step.name] = (
                setter.embedder.box(noted, setter.environment)
                if part["in_shared"]
                else setter.inline(f"({part['letter']})")
            )
        room = max(step.room for step in steps)
        parts[steps[0].name]["shared"] = {
            "text": shared_question(setter, variant, steps[0], boxes),
            "room": room,
        }


def _ends_small(variant: Variant, parts: dict[str, Content]) -> bool:
    """Whether the last two parts fit on one page together."""
    last = [variant.problem.steps[name] for name in list(parts)[-2:]]
    return len(last) == 2 and all(
        _is_small(step, fill(step.ask, variant.scope), parts[step.name]) for step in last
    )


def _is_small(step: Step, ask: str, part: Content) -> bool:
    """Whether the part surely takes less than half a page. Having Typst measure it would add a third to its time."""
    if step.axes or step.boxed_in or step.question_figures or "![" in ask:
        return False
    lines = (
        len(ask) // 40 + 2 * ask.count("\n") + sum([2 + len(each["label"]) // 80 for each in part["options"]])
    )
    return bool(part["height"] + 7 * part["room"] + 5 * lines < 100)
