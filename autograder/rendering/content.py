"""Turns a question into what its templates print. A student's sheet is never handed a key."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from autograder.answers import Kind, Number, Selection, Unreadable, WithOptions, Written
from autograder.answers.kinds.written import MAX_LENGTH
from autograder.authoring import Rule, Step, Variant, blaming, fill, names_in
from autograder.authoring.forms import as_rows, is_pandas
from autograder.authoring.rule import at_line
from autograder.authoring.text import placed
from autograder.authoring.values import as_fraction
from autograder.errors import AutograderError
from autograder.figures import as_figure
from autograder.marking import CREDITED
from autograder.markup import MarkupError, escape
from autograder.rendering.boxes import Size, size_for_words, size_of
from autograder.rendering.document import Marked, Mode, Question, add_points, show_points
from autograder.rendering.sketches import on_axes, split_sketch
from autograder.rendering.typesetter import Typesetter

Content = dict[str, Any]

_MAX_ROOM = 12  # Lines for the working of a part and of the steps before it that are not asked.
_CUT = f" … (cut after {MAX_LENGTH:,} characters)"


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


def content_of(setter: Typesetter, question: Question, mode: Mode) -> Content:
    return contents_of(setter, [question], mode)[0]


def contents_of(setter: Typesetter, questions: Sequence[Question], mode: Mode) -> list[Content]:
    """For questions on one problem. Each step is set for all of them in a row."""
    problem = questions[0].variant.problem
    setter = setter.of(problem)
    with blaming(problem.path, f"{problem.id} can't be rendered"):
        statements = [_statement(setter, question) for question in questions]
        for question, statement in zip(questions, statements, strict=True):
            statement["figures"] = _public_figures(setter, question.variant, problem.figures)
        parts: list[dict[str, Content]] = [{name: {} for name in question.points} for question in questions]
        unasked = list(map(_unasked_before, questions))
        for name, step in problem.steps.items():
            for question, own, before in zip(questions, parts, unasked, strict=True):
                if name in own:
                    own[name] = _part(setter, question, step, mode, before.get(name, ()))
        for question, own, statement in zip(questions, parts, statements, strict=True):
            _place_boxes(setter, question.variant, own, mode)
            statement["parts"] = list(own.values())
            statement["ends_small"] = mode is Mode.SHEET and _ends_small(question.variant, own)
    return statements


def _statement(setter: Typesetter, question: Question) -> Content:
    variant, problem = question.variant, question.variant.problem
    data, text = data_file(variant), _public(variant, problem.text, "The problem's text")
    return {
        "number": question.number,
        "code": question.code,
        "id": problem.id,
        "topic": problem.topic,
        "title": _set(setter.inline, problem.title, _public(variant, problem.title, "The title")),
        "points": question.worth,
        "text": _set(setter.block, problem.text, text),
        "long": text.count("\n") > 30 or len(text) > 2500 or "![" in text,  # It may need more than a page.
        "data": data and {"name": data_file_name("", question.name), "text": data.decode()},
        "earned": show_points(add_points([marked.points for marked in question.marks.values()])),
    }


def shared_question(setter: Typesetter, variant: Variant, step: Step, boxes: Mapping[str, str]) -> Markup:
    """The question that holds this step's box and others. Where `boxes` has nothing for one, it stays empty."""
    steps = [each for each in variant.problem.steps.values() if each.boxed_in is step.boxed_in]
    cells = {each.name: boxes.get(each.name, " ") for each in steps}
    text = _public(variant, step.boxed_in, f"The question of {step.name}")
    shared = _set(lambda markdown: setter.with_boxes(markdown, cells), step.boxed_in, text)
    return shared + _question_figures(setter, variant, steps[0])


def sketched(setter: Typesetter, variant: Variant, step: Step, answer: str) -> tuple[Markup, str]:
    """What a student drew on the step's axes in the browser, if anything, and the rest of their answer."""
    strokes, words = split_sketch(answer)
    if not (strokes and step.axes and (axes := _figures(setter, variant, [step.axes]))):
        return Markup(), answer
    return setter.drawing(on_axes(axes[0]["svg"], strokes), "The student's sketch", axes[0]["width"]), words


def _unasked_before(question: Question) -> dict[str, list[Step]]:
    """The steps that are left out, each under the first part that can't be answered without it."""
    problem = question.variant.problem
    left, found = [step for step in problem.steps.values() if step.name not in question.points], {}
    for name in question.points if left else ():
        needed = problem.ancestors(problem.steps[name], problem.steps[name].rule)
        found[name] = [step for step in left if step.name in needed]
        left = [step for step in left if step.name not in needed]
    return found


def _as_bonus(markdown: str) -> str:
    """A list, a table or a display must still start its line."""
    return f"**Bonus.** {markdown}" if markdown[:1].isalpha() else f"**Bonus.**\n\n{markdown}"


def _part(setter: Typesetter, question: Question, step: Step, mode: Mode, unasked: Sequence[Step]) -> Content:
    variant, name, letter = question.variant, step.name, question.letters[step.name]
    text, is_bonus = _public(variant, step.ask, f"The question of {name}"), name in question.bonus
    ask = _set(setter.block, step.ask, _as_bonus(text) if is_bonus else text)
    if step.question_figures and not step.boxed_in:
        ask += _question_figures(setter, variant, step)
    try:
        symbol = _public(variant, step.symbol and f"${step.symbol.strip()}$", "A symbol")[1:-1]
        content: Content = _asked(setter, variant.asked(name), symbol) | {
            "ask": ask,
            "letter": letter,
            "label": f"{question.number}{letter}",
            "item": f"{question.name}.{name}",
            "points": show_points(question.points[name]),
            "bonus": is_bonus,
            "room": min(step.room + sum(each.room for each in unasked), max(step.room, _MAX_ROOM)),
            "axes": next(iter(_public_figures(setter, variant, [step.axes])), None) if step.axes else None,
            "shared": None,
            "in_shared": False,
        }
        if variant.kinds[name].needs_person:
            content |= _box(size_for_words(question.points[name], step.room)) | {"room": 0}
        if mode is not Mode.SHEET:
            _add_solution(setter, content, question, step, symbol)
            for earlier in reversed(unasked):
                content["work"] = _worked_aside(setter, variant, earlier) + content["work"]
    except Exception as error:
        raise placed(error, _likely_source(error, variant, step)) from error
    if mode is Mode.FEEDBACK:
        content["mark"] = _mark(setter, question, step, question.marks[name])
    return content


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


def _likely_source(error: Exception, variant: Variant, step: Step) -> str:
    """The symbol or the option that a fault in a part's markup quotes, or else its question."""
    kind = variant.kinds[step.name]
    options = dict(kind.statements).values() if isinstance(kind, WithOptions) else ()
    quoted = error.source if isinstance(error, MarkupError) else None
    return next(
        (text for text in (step.symbol, *options) if quoted and quoted.rstrip(" =") in text), step.ask
    )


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


def _add_solution(setter: Typesetter, content: Content, question: Question, step: Step, symbol: str) -> None:
    variant = question.variant
    kind, key = variant.kinds[step.name], variant.key[step.name]
    content["work"] = _set(setter.block, step.work, fill(step.work, variant.scope))
    content["figures"] = _figures(setter, variant, step.figures) if step.figures else []
    if isinstance(kind, Written):
        scale = question.points[step.name] / step.points
        rubric = [
            f"- **{show_points(scale * points)}** · {fill(text, variant.scope)}"
            for points, text in kind.rubric
        ]
        model = [key, *["**Points**", "\n".join(rubric)] * bool(rubric)]
        content["work"] += setter.block("\n\n".join(model))
        content["result"] = Markup()
        return
    result = _result(kind, key, symbol)
    if content["options"] and isinstance(asked := variant.asked(step.name), WithOptions):
        picked: Any = variant.right_option(step.name) if step.name in variant.options else key
        content["options"] = [
            option
            | {
                "right": name in picked if content["multiple"] else name == picked,
                "why": _set(setter.inline, why := asked.explain(name), fill(why, variant.scope)),
            }
            for option, name in zip(content["options"], asked.options, strict=True)
        ]
        if asked.lettered and picked is not None:
            letters = escape(variant.printed_key(step.name))
            result = f"({letters}) {result}" if step.name in variant.options else letters
    content["result"] = setter.inline(f"For example: {result}" if step.condition else result)


def _worked_aside(setter: Typesetter, variant: Variant, step: Step) -> Markup:
    """The solution of a step that was not asked, as the start of a later one's."""
    symbol = fill(step.symbol and f"${step.symbol.strip()}$", variant.scope)[1:-1]
    result = _result(variant.kinds[step.name], variant.key[step.name], symbol)
    texts = fill(step.ask, variant.scope), fill(step.work, variant.scope), f"This gives {result}."
    return _set(setter.block, step.work, "\n\n".join(texts)) + Markup("\n\n")


def _mark(setter: Typesetter, question: Question, step: Step, marked: Marked) -> Content:
    kind = question.variant.kinds[step.name]
    try:
        value = (
            None
            if marked.verdict == "blank"
            else question.variant.read(step.name, marked.reading or marked.answer)
        )
    except Unreadable:
        value = None
    # A scan has no text of its own, so a person's reading takes the place of ours.
    reread = marked.is_scanned and (marked.reading or marked.verdict == "blank")
    answer = marked.reading if reread else marked.answer
    drawing, answer = sketched(setter, question.variant, step, answer)
    full = marked.points >= marked.max_points and (marked.points or marked.verdict in CREDITED)
    return {
        "answer": setter.drawable(answer if len(answer) <= MAX_LENGTH else answer[:MAX_LENGTH] + _CUT),
        "read_as": setter.inline(
            "" if value is None or kind.needs_person else setter.drawable(kind.show(value, rounded=False))
        ),
        "image": marked.image,
        "is_scanned": marked.is_scanned,
        "drawing": drawing,
        "verdict": marked.verdict,
        "standing": "full" if full else "partial" if marked.points else "none",
        "points": "" if marked.of_whole else show_points(marked.points),
        "reason": setter.inline(setter.drawable(marked.reason)),
        "rubric": [(points, setter.inline(setter.drawable(words))) for points, words in marked.rubric],
    }


def _figures(setter: Typesetter, variant: Variant, rules: list[Rule]) -> list[Content]:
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


def _public_figures(setter: Typesetter, variant: Variant, rules: list[Rule]) -> list[Content]:
    for rule in rules:
        variant.problem.refuse_keys(rule.inputs, f"The figure {rule.name}")
    return _figures(setter, variant, rules)


def _question_figures(setter: Typesetter, variant: Variant, step: Step) -> Markup:
    figures = _public_figures(setter, variant, step.question_figures)
    return Markup().join(setter.drawing(each["svg"], each["alt"], each["width"]) for each in figures)


def _public(variant: Variant, text: str, place: str) -> str:
    if (names := names_in(text)) and variant.problem.needs(names):
        secret = next(name for name in names if variant.problem.needs((name,)))
        try:
            variant.problem.refuse_keys([secret], place)
        except ValueError as error:
            raise placed(error, text, f"<< {secret} ") from error
    return fill(text, variant.scope)


def _set(convert: Callable[[str], Markup], text: str, filled: str) -> Markup:
    try:
        return convert(filled)
    except AutograderError as error:
        raise placed(error, text) from error


def data_file_name(file_stem: str, problem_name: str) -> str:
    return f"{file_stem}-{problem_name}.csv" if file_stem else f"{problem_name}.csv"


@lru_cache(maxsize=4096)
def _asked(setter: Typesetter, kind: Kind[Any], symbol: str) -> Content:
    """Where and how a part is answered."""
    entries = kind.entries if isinstance(kind, WithOptions) else ()
    return {
        "kind": kind.name,
        "symbol": setter.inline(f"${symbol} =$" if symbol and not entries else ""),
        "hint": setter.inline(kind.hint),
        "options": [{"value": value, "label": setter.inline(label)} for value, label in entries],
        "lettered": isinstance(kind, WithOptions) and kind.lettered,
        "multiple": isinstance(kind, Selection),
    } | _box(size_of(kind))


def _box(size: Size) -> Content:
    return size._asdict() | {"wide": not size.width}


def _result(kind: Kind[Any], key: Any, symbol: str) -> str:
    """The key as asked for, after its symbol."""
    if isinstance(kind, Number):
        return _number(kind, key, symbol)
    shown = kind.show(key)
    return f"${symbol} = {shown[1:]}" if symbol and shown.startswith("$") else shown


@lru_cache(maxsize=4096)
def _number(kind: Number, key: float, symbol: str) -> str:
    """Where it is rounded and is a simple fraction, that comes first."""
    lead, relation, written = symbol, "=", kind.write(key)
    if "/" not in written and abs(float(written) - key) > 1e-12 * abs(key):
        relation = r"\approx"
        if abs(key) < 10 and (fraction := as_fraction(key, largest=30)):
            lead = f"{symbol} = {fraction}" if symbol else fraction
    return f"${lead} {relation} {kind.show(key)[1:]}" if lead else kind.show(key)
