"""Builds the problem from a document's settings, draw and questions."""

import ast
import re
from pathlib import Path
from types import ModuleType

from autograder.authoring.documents.calls import call_in
from autograder.authoring.documents.code import LIBRARIES, Namespace, statements
from autograder.authoring.documents.draw import Draw
from autograder.authoring.documents.foreign import refuse_foreign_markup
from autograder.authoring.documents.graph import Graph
from autograder.authoring.documents.outline import Cell, Line, outline
from autograder.authoring.documents.questions import Question, prose
from autograder.authoring.problem import Problem
from autograder.authoring.rule import LineError, at_line
from autograder.authoring.text import is_template, mentions
from autograder.errors import AutograderError
from autograder.files import read_text


def read_document(path: Path, module: ModuleType) -> Problem:
    """`module` is where the document's classes belong."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", path.stem):
        raise AutograderError("The file's name is the problem's id. Use only letters, digits, - and _ in it.")
    settings, introduction, sections = outline(read_text(path))
    for section in introduction, *sections:
        refuse_foreign_markup(section)
    title = prose([Line(introduction.number, introduction.heading)])
    problem = Problem(path.stem.replace("_", "-"), title=title, text=prose(introduction.body), **settings)
    code = {cell: statements(cell) for section in (introduction, *sections) for cell in section.cells}
    everything = [statement for cell in code.values() for statement in cell]
    namespace = Namespace(path, module.__name__)
    graph = Graph(problem, namespace, everything)
    texts: list[str] = [problem.title, problem.text, *_templates_in(code)]
    draw = Draw(graph, texts)
    for statement in (statement for cell in introduction.cells for statement in code[cell]):
        with at_line(statement.lineno):
            _introduce(statement, draw)
    for section in sections:
        question = Question(graph, section, code)
        texts += [part.text for part in section.body[question.start : question.end] if isinstance(part, Line)]
        texts += question.texts
        question.build()
    problem.drawer, problem.as_drawn = draw, draw.as_drawn
    for library in LIBRARIES:
        if mentions(texts, library):
            namespace.load(library)
    problem.shared, problem.drawn = namespace.shared, graph.drawn
    graph.derive_functions(lambda name: mentions(texts, name))
    return problem


def _introduce(statement: ast.stmt, draw: Draw) -> None:
    graph, problem = draw.graph, draw.graph.problem
    if (call := call_in(statement)) is None:
        draw.add(statement)
    elif call.word == "derived":
        draw.add_derived(call.as_assignment())
    elif call.word == "figure":
        problem.figure(call.figure(graph))
    elif call.word == "dataset":
        problem.data(graph.expression("dataset", call.value))
    elif call.word == "defaults":
        problem.defaults |= graph.constant(call.value, "A default")
    else:
        raise LineError(call.line, f"{call.word} belongs to a question. Write ## and the question above it.")


def _templates_in(code: dict[Cell, list[ast.stmt]]) -> list[str]:
    """Such as a mistake's feedback."""
    likely = (each for cell, body in code.items() if is_template(cell.code) for each in body)
    constants = (node.value for each in likely for node in ast.walk(each) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str) and is_template(value)]
