import io

from pypdf import PdfReader

from autograder import Bank, Number, Problem, draw
from autograder.rendering import Cover, Document, Mode, Question, Renderer, can_draw

UNDRAWABLE = "\U000e0fff\U0003134a\U0001fbfa"


def render(problem, mode=Mode.SHEET, **cover):
    document = Document(mode, Cover("Quiz", **cover), [Question.alone(draw(problem, 0))])
    return PdfReader(io.BytesIO(Renderer().render(document, "pdf")))


def alt_texts(node):
    node = node.get_object()
    if isinstance(node, list):
        return [alt for child in node for alt in alt_texts(child)]
    if not isinstance(node, dict):
        return []
    return ([node["/Alt"]] if node.get("/S") == "/Figure" else []) + (
        alt_texts(node["/K"]) if "/K" in node else []
    )


def test_figures_are_tagged_with_their_alt_text():
    [alt] = alt_texts(render(Bank()["dag-factorization"]).trailer["/Root"]["/StructTreeRoot"])
    assert alt.startswith("A directed graph. Arrows: from")


def test_greek_and_cyrillic_names_need_no_system_font():
    assert "Ελένη Дмитриева" in render(Bank()["knn"], name="Ελένη Дмитриева").pages[0].extract_text()


def test_a_name_in_any_script_is_drawn_or_reported_never_boxed(course):
    names = {"1": "小明 王", "2": "สมชาย", "3": "प्रिया", "4": UNDRAWABLE}
    course.run(
        "roster", course.write("r.csv", "id,name\n" + "".join(f"{n},{name}\n" for n, name in names.items()))
    )
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "confusion-rates"')
    lacking = ", ".join(id for id, name in names.items() if not can_draw(name))
    assert lacking.endswith("4")
    assert f"can draw the name of {lacking}," in course.run("generate", "quiz.toml").stderr
    assert ("王" in PdfReader(course / "handouts/quiz/1.pdf").pages[0].extract_text()) == can_draw("小明 王")


def test_a_data_file_is_attached_to_the_pdf():
    problem = Problem("own", title="Own", text="")
    problem.draw(lambda rng: {"x": [1, 2.5]})
    problem.data(lambda x: {"x": x})
    problem.step(Number(), ask="Add them.")(lambda x: sum(x))
    assert render(problem).attachments["own.csv"] == [b"x\n1\n2.5\n"]
