"""Pictures, data files, DataFrames, boxes in tables and sketches, on paper and in the browser."""

import json
import re
from base64 import b64decode
from contextlib import chdir
from io import BytesIO
from urllib.error import HTTPError
from urllib.request import urlopen

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from autograder import AutograderError, draw
from autograder.authoring import load
from autograder.course.materials import Materials
from autograder.course.watching import Watch
from autograder.rendering import Cover, Document, Mode, Question, Renderer, data_file

RENDERER = Renderer()
RED = 255, 0, 0
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><path d="M0 0h90v90h-90z" fill="red"/></svg>'
BOXES = """\
# Boxes
## Complete it.
| x | half | even |
|---|---|---|
| 3 | [[half]] | [[even]] |
```{python}
half = step(1.5, Number(decimals=1))
even = step("no", Choice(["yes", "no"]))
```
## Sketch it.
```{python}
sketch(Plot("Axes", "x", "y", x_range=(0, 1), y_range=(0, 1)))
```
- [1] It rises.

The model answer.
"""


def rendered(path, format, mode=Mode.SHEET):
    return RENDERER.render(Document(mode, Cover("Test"), [Question.alone(draw(load(path), 0))]), format)


def colours(pdf):
    return {colour for _, colour in pypdfium2.PdfDocument(pdf)[0].render().to_pil().getcolors(10**6)}


def picture(format, size=(60, 60), **options):
    Image.new("RGB", size, RED).save(file := BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.png", picture("PNG")), ("a (1).JPG", picture("JPEG")), ("a.svg", SVG.encode())],
    ids=["png", "jpeg", "svg"],
)
def test_a_picture_is_shown_from_any_folder(folder, name, content):
    folder.write(f"problems/plots/{name}", content)
    path = folder.write(
        "problems/mine.md", f'# Title\n![A "red" $1 [square]](plots/{name})\n## Red?\nAnswer: yes'
    )
    with chdir(folder.path.parent):
        page, pdf = rendered(path, "html").decode(), rendered(path, "pdf")
    [(data, alt)] = re.findall(r'<img src="data:image/[^,]*,([^"]*)" alt="([^"]*)"', page)
    assert (b64decode(data), alt) == (content, "A &quot;red&quot; $1 [square]")
    assert any(red > 250 and green < 5 for red, green, _ in colours(pdf))


def test_a_photograph_is_set_upright_and_reduced(folder):
    (exif := Image.Exif())[0x0112] = 6  # Turned a quarter.
    folder.write("a.jpg", picture("JPEG", (4000, 400), exif=exif))
    page = rendered(folder.write("mine.md", "# Title\n![It](a.jpg)\n## Red?\nAnswer: yes"), "html").decode()
    shown = Image.open(BytesIO(b64decode(re.search(r'<img src="[^,]*,([^"]*)', page)[1])))
    assert (shown.size, dict(shown.getexif())) == ((200, 2000), {})


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_damaged_picture_is_named_with_its_line(folder, name):
    folder.write(name, picture("PNG")[:50] if name == "a.png" else SVG[:50])
    with pytest.raises(AutograderError, match=f"line 3: .*{name}"):
        rendered(folder.write("mine.md", f"# Title\nSee\n![It]({name})\n## Red?\nAnswer: yes"), "html")


def test_a_picture_in_the_solution_is_not_on_the_sheet(folder):
    folder.write("a.png", picture("PNG"))
    path = folder.write("mine.md", "# Title\n## Red?\nAnswer: yes\n\n![It](a.png)")
    assert [RED in colours(rendered(path, "pdf", mode)) for mode in (Mode.SHEET, Mode.SOLUTION)] == [
        False,
        True,
    ]


def test_a_linked_file_is_attached_once(folder):
    folder.write("d.csv", "x\né\n".encode("utf-8-sig"))
    path = folder.write("mine.md", "# Title\n[Data](d.csv)\n## See [them](./d.csv). Right?\nAnswer: yes")
    assert dict(PdfReader(BytesIO(rendered(path, "pdf"))).attachments) == {"d.csv": ["x\né\n".encode()]}


def test_a_dataframe_is_a_table_and_a_data_set(folder):
    frame = 'pd.DataFrame({"n": [1, 2], "x": [0.5, None], "g": ["a|b", "$|c|$"]}, pd.Index(["u", "v"], name="id"))'
    source = f"# Title\n```{{python}}\nd = {frame}\ndataset(d)\n```\n<< d >>\n## Right?\nAnswer: yes"
    path = folder.write("mine.md", source)
    assert data_file(draw(load(path), 0)) == b'id,n,x,g\nu,1,0.5,"a|b"\nv,2,,"$|c|$"\n'
    cells = re.findall(r"<t[dh] [^>]*>(.*?)</t[dh]>", rendered(path, "html").decode())
    assert cells[:-1] == ["id", "n", "x", "g", "u", "1", "0.5", "a|b", "v", "2", ""]


def test_boxes_and_axes_are_among_a_printed_sheets_places(course):
    course.write("problems/boxes.md", BOXES)
    course.run("generate", course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "boxes"'))
    [page] = (sheet := PdfReader(course / "handouts/quiz/007.pdf")).pages
    _, places = json.loads(sheet.metadata["/Keywords"])
    assert [note[1] for *_, note in places if note[0] == "box"] == ["boxes.half", "boxes.q3"]
    assert "model answer" not in page.extract_text()


def test_a_box_and_a_sketch_are_filled_in_kept_and_handed_back(course, browser):
    course.write("problems/boxes.md", BOXES)
    course.run(
        "generate", course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "boxes"'), "--format", "html"
    )
    with browser.new_context() as context:
        (page := context.new_page()).goto((course / "handouts/quiz/007.html").as_uri())
        page.get_by_role("table").get_by_label("3, half").fill("1.5")
        page.get_by_label("no", exact=True).check()
        for _ in range(2):
            ink = page.locator(".ink")
            ink.drag_to(ink, source_position={"x": 20, "y": 150}, target_position={"x": 200, "y": 30})
        page.get_by_role("button", name="Undo the last line").click()
        page.get_by_label("describe your sketch").fill("It goes up.")
        page.reload()
        expect(page.locator(".ink polyline")).to_have_count(1)
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save answers").click()
        saved.value.save_as(course / "saved.json")
    course.run("grade", "quiz.toml", "saved.json")
    marks = [course.marks()["007", f"boxes.{step}"]["verdict"] for step in ("half", "even", "q3")]
    assert marks == ["correct", "correct", "review"]
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    feedback = (course / "private/quiz/feedback/007.html").read_text(encoding="utf-8")
    assert "<code>It goes up.</code>" in feedback
    drawn = b64decode(re.search(r'<img src="data:image/svg\+xml;base64,([^"]*)', feedback)[1]).decode()
    start, *_, end = (
        point.split(",") for point in re.findall(r'<polyline points="([^"]*)"', drawn)[-1].split()
    )
    assert int(start[0]) < int(end[0]) and int(start[1]) > int(end[1])


def test_a_watched_preview_follows_each_save_and_survives_a_fault(folder, browser):
    path = folder.write("problems/mine.md", "# Title\n## First?")
    with Watch(Materials.around(folder.path), "mine") as watch, browser.new_context() as context:
        watch.refresh()
        (page := context.new_page()).goto(watch.address)
        expect(page.get_by_role("alert")).to_contain_text("line 2")
        path.write_text("# Title\n## Second? ![It](a.svg)\nAnswer: yes\n\nBecause.")
        watch.refresh()
        expect(page.get_by_role("alert")).to_contain_text("no file a.svg")
        folder.write("problems/a.svg", SVG)
        watch.refresh()
        expect(page.frame_locator("#sheet").get_by_alt_text("It")).to_be_visible()
        expect(page.frame_locator("#solution").get_by_text("Because.")).to_be_visible()
        with pytest.raises(HTTPError, match="404"):
            urlopen(watch.address.replace(watch.secret, "guess") + "since/0")
