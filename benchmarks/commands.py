"""For growth.py: the commands, in the order in which a course uses them. No mail is sent."""

import re
import shlex
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

from common import Cost, run

from autograder import Course, Exam
from autograder.issuing.simulation import simulate_class
from autograder.record import cases, decisions
from autograder.record.cases import CaseKind
from autograder.tables import write_csv

PRACTICE = "lda-crabs"
ONLINE = 2
"""The first students hand in nothing here, and answer on the server later."""
_HEDGE = "or so?"
_SETTINGS = """
[[category]]
name = "All"
weight = 100
assessments = ["*"]

[mail]
host = "127.0.0.1"
sender = "teacher@example.edu"
address = "{login}@example.edu"
"""


def student_id(number: int) -> str:
    return str(20_000_000 + number)


class Commands:
    def __init__(self, scratch: Path, assessment: str, format: str) -> None:
        self.folder, self.assessment, self.format = scratch / "course", assessment, format
        self.costs: dict[str, Cost] = {}

    def time(self, command: str, arguments: str = "", which: str = "") -> None:
        """`which` tells two runs of one command apart."""
        self.costs[f"`{command}`{which}"] = run(self.folder, *command.split(), *shlex.split(arguments))

    def on_exam(self, command: str, arguments: str = "", which: str = "") -> None:
        self.time(command, f"{self.assessment}.toml {arguments}", which)

    def start(self, students: int) -> None:
        """A class from Canvas, and an assessment that can be answered online too."""
        self.folder.mkdir()
        self.time("init", f"--with {self.assessment}")
        exam, course = self.folder / f"{self.assessment}.toml", self.folder / "course.toml"
        exam.write_bytes(b"online = true\n" + exam.read_bytes())
        course.write_bytes(f'practice = ["{PRACTICE}"]\n'.encode() + course.read_bytes() + _SETTINGS.encode())
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [[f"Number{n}, Student", 10_000 + n, student_id(n), f"s{n}", "A"] for n in range(students)]
        (self.folder / "roster.csv").write_bytes(write_csv(header, rows))
        self.time("roster", "roster.csv")

    def hand_out(self) -> None:
        for command in "generate", "solutions":
            self.on_exam(command, f"--format {self.format}")
            self.on_exam(command, f"--format {self.format}", ", with nothing to do")
        self.time("links", "--base-url http://127.0.0.1")
        self.time("staff", "Tess --role marker")
        self.on_exam("mail --what link")
        self.on_exam("score-sheet")

    def grade(self) -> None:
        self._download_from_canvas()
        self.on_exam("grade", "submissions.zip")
        for command in "review", "history", "results", "report":
            self.on_exam(command)

    def decide(self) -> None:
        first, second = self._cases(CaseKind.UNREADABLE, _HEDGE)[:2]
        self.on_exam("read-as", f"1 --case {first}")
        self.on_exam("dismiss", second)
        self.on_exam("assign", f"{self._cases(CaseKind.UNMATCHED)[0]} --student {student_id(ONLINE)}")
        self.on_exam("mark", f"100% --student {student_id(5)} --item 1a --reason Shown")
        self.on_exam("extend", f"{student_id(6)} --minutes 10")
        self.on_exam("late", f"{student_id(6)} --days 1")
        self.on_exam("dispute", f"{student_id(7)} 1a --reason Rounded")
        self.on_exam("settle", f"{self._cases(CaseKind.DISPUTE)[0]} --uphold --points 100% --reason Fair")
        self.on_exam("excuse", f"{student_id(8)} --reason Ill")
        self.on_exam("release", "--force")
        self.on_exam("undo", str(self._last_decision()))

    def give_back(self) -> None:
        for command in "gradebook --to canvas", "gradebook --to xlsx":
            self.on_exam(command, "--force")
        self.time("term", "--force")
        self.on_exam("feedback", f"--format {self.format}")
        self.on_exam("feedback", f"--format {self.format}", ", with nothing to do")
        for command in "mail --what feedback", "feedback-zip --to canvas":
            self.on_exam(command, f"--format {self.format} --force")

    def mark_everyone_again(self) -> None:
        self.on_exam("grade", which=", with nothing new")
        self.on_exam("drop", "1c --reason Untaught")
        self.on_exam("void", "submissions.zip")

    def finish(self) -> None:
        """These come last, since most of them outdate everyone's marks."""
        self.time("backup", "../backups")
        self.time("restore", shlex.join([str(next(self.folder.parent.glob("backups/*.zip"))), "../restored"]))
        self.on_exam("reissue", f"--student {student_id(9)} --force")
        self.time("accommodate", f"{student_id(10)} 1.5")
        self.time("merge", f"{student_id(11)} {student_id(12)}")
        self.on_exam("rename", "renamed")

    def without_a_class(self) -> None:
        """Commands whose work is the same in a class of any size."""
        (self.folder / "cases.jsonl").write_text(
            '{"spec": {"kind": "number", "value": 0.8333}, "answer": "5/6"}\n'
        )
        self.time("--help")
        self.time("list")
        self.time("preview", PRACTICE)
        self.time("check", PRACTICE)
        self.time("catalogue --topic regression")
        self.time("judge", "cases.jsonl")
        self.time("export --to moodle", "renamed.toml")
        self.time("spares", "renamed.toml --sheets 5")
        self.time("new", "own-problem")
        self.time("demo", "../demo")

    def _download_from_canvas(self) -> None:
        """A file from each student of a class that rounds, slips and skips. One in ten needs review.

        One student's comes from an account that is not on the roster.
        """
        with Course(self.folder) as course:
            students, answers = course.students()[ONLINE + 1 :], defaultdict[str, dict[str, str]](dict)
            for id, item, answer in simulate_class(Exam(course, self.assessment)):
                answers[id][item] = answer
        with ZipFile(self.folder / "submissions.zip", "w") as archive:
            archive.writestr("auditor_999_89999_answers.txt", "1a: A")
            for each in students:
                own, user = answers[each.id], each.identifier("lms_id")
                decimals = [item for item, text in own.items() if re.fullmatch(r"\d+\.\d+", text)]
                hedged = {item: f"{each.key} {_HEDGE}" for item in decimals[-1:] if each.key % 10 == 0}
                name = each.sort_name.replace(", ", "").lower()
                table = write_csv(["item", "answer"], (own | hedged).items())
                archive.writestr(f"{name}_{user}_{90_000 + each.key}_answers.csv", table)

    def _cases(self, kind: CaseKind, text: str = "") -> list[str]:
        with Course(self.folder) as course:
            return [
                each.id
                for each in cases.queue(course.record, Exam(course, self.assessment).key)
                if each.kind is kind and text in each.text
            ]

    def _last_decision(self) -> int:
        with Course(self.folder) as course:
            return decisions.load(course.record, Exam(course, self.assessment).key)[-1].key
