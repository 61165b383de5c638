"""Readers for both exports, written from the importers' rules and sharing nothing with the writers."""

import re
from base64 import b64decode
from dataclasses import dataclass
from decimal import Decimal
from html import unescape
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

AWKWARD = (Path(__file__).parent / "data" / "awkward.py").read_bytes()
QTI = "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}"

_GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
_ANSWER = re.compile(r"(=|%-?\d+%)?(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)
_NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


@dataclass
class Answer:
    percent: int
    text: str
    feedback: str

    @property
    def span(self):
        assert re.fullmatch(f"{_NUMBER}:{_NUMBER}", self.text)
        centre, radius = map(Decimal, self.text.split(":"))
        return centre - radius, centre + radius


class Gap:
    def __init__(self, weight, kind, body):
        self.weight, self.kind, self.answers = int(weight), kind, []
        for alternative in body.split("~"):
            grade, *texts = _ANSWER.fullmatch(alternative).groups("")
            decoded = (unescape(text).replace(r"\}", "}").replace(r"\#", "#") for text in texts)
            self.answers.append(Answer(100 if grade == "=" else int(grade.strip("%") or 0), *decoded))

    def answer_for(self, typed):
        """The first that fits."""
        number = Decimal(str(typed))
        return next((a for a in self.answers if a.span[0] <= number <= a.span[1]), Answer(0, "", ""))

    def percents(self):
        return {unescape(answer.text): answer.percent for answer in self.answers}


class Cloze:
    def __init__(self, node, category):
        self.category, self.name = category, node.findtext("name/text")
        source, self.solution = node.findtext("questiontext/text"), node.findtext("generalfeedback/text")
        self.gaps = [Gap(*found) for found in _GAP.findall(source)]
        self.visible = _GAP.sub("", source)
        _, *parts = re.split(r"(?:<strong>Part |<td[^>]*>\()([a-z])(?:</strong>|\) )", source)
        self.parts = {
            letter: [Gap(*found) for found in _GAP.findall(text)]
            for letter, text in zip(parts[::2], parts[1::2], strict=True)
        }
        self.files, self.solution_files = (
            {file.get("name"): b64decode(file.text) for file in node.find(place).iter("file")}
            for place in ("questiontext", "generalfeedback")
        )


class CanvasItem:
    def __init__(self, node):
        self.node, self.name = node, node.get("title")
        self.fields = {field[0].text: field[1].text for field in node.iter("qtimetadatafield")}
        self.text = node.findtext("presentation/material/mattext")
        self.feedback = {each.get("ident"): each.findtext(".//mattext") for each in node.iter("itemfeedback")}
        self.solution = self.feedback["general_fb"]
        self.options = {
            each.get("ident"): each.findtext(".//mattext") for each in node.iterfind(".//render_choice/*")
        }
        self.scored = [each for each in node.iter("respcondition") if each.find("setvar") is not None]
        self.spans = [
            (Decimal(each.findtext("vargte")), Decimal(each.findtext("varlte")))
            for each in node.iterfind(".//conditionvar[vargte]")
        ]
        places = "conditionvar/varequal", "conditionvar/and/varequal"
        self.right = [self.options[e.text] for c in self.scored for p in places for e in c.iterfind(p)]

    def accepts(self, typed):
        return any(low <= Decimal(str(typed)) <= high for low, high in self.spans)


class Package:
    def __init__(self, path):
        with ZipFile(path) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.manifest = ElementTree.fromstring(self.members["imsmanifest.xml"])
        href = self.manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
        root = ElementTree.fromstring(self.members[href])
        for node in root.iter():
            assert node.tag.startswith(QTI)
            node.tag = node.tag.removeprefix(QTI)
        self.quiz = root.find("assessment")
        self.groups = self.quiz.findall("section/section")
        self.items = [CanvasItem(node) for node in self.quiz.iter("item")]


class Exporter:
    """Exports an assessment that is given as the lines after its title. `said` holds the last messages."""

    def __init__(self, course):
        self.course = course
        course.write("problems/awkward.py", AWKWARD)

    def run(self, lms, settings, count, *options, status=0):
        self.course.write("quiz.toml", f'title = "Quiz <1> & \\u0001"\n{settings}')
        self.said = self.course.run(
            "export", "quiz.toml", "--to", lms, "-n", count, *options, status=status
        ).stderr

    def moodle(self, settings, count=1):
        self.run("moodle", settings, count)
        questions = []
        for node in ElementTree.parse(self.course / "private/quiz/moodle.xml").getroot():
            if node.get("type") == "category":
                category = node.findtext("category/text")
            else:
                assert node.get("type") == "cloze"
                questions.append(Cloze(node, category))
        return questions

    def canvas(self, settings, *steps, count=1):
        self.run("canvas", settings, count, *(word for step in steps for word in ("--step", step)))
        return Package(self.course / "private/quiz/canvas.zip")


@pytest.fixture
def export(folder):
    """In a course with no roster, unless the test has made one."""
    if not (folder / "course.toml").exists():
        folder.run("init")
    return Exporter(folder)
