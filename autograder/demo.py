"""An example course, run from roster to feedback with simulated students."""

from collections.abc import Mapping
from pathlib import Path

from autograder import files, paper
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.course.roster import import_roster
from autograder.course.starting import init
from autograder.desk import Judgement, Script, add_rubric_item, settle
from autograder.errors import AutograderError
from autograder.files import Written
from autograder.grading import Decide, feedback, grade, is_graded
from autograder.issuing import generate, solutions
from autograder.issuing.simulation import simulate_class
from autograder.parallel import Progress, no_progress
from autograder.record.results import Status
from autograder.record.students import Student
from autograder.rendering import show_points
from autograder.tables import write_csv

Answers = Mapping[Student, Mapping[str, str]]

_NAMES = (
    "Amara Okoye", "Björn Lindqvist", "Chloé Moreau", "Dmitri Volkov", "Elena Ruiz", "Farid Haddad",
    "Grace Whitfield", "Hana Novák", "Isaac Mensah", "Julia Kowalska", "Kenji Mori", "Leila Farouk",
)  # fmt: skip
_ON_PAPER, _MARKED_ALREADY = 6, 2


def run_demo(folder: Path, progress: Progress = no_progress) -> tuple[Written, list[list[str]]]:
    """The files that were written, and the grades as a table. It runs again in its own folder, but no other."""
    roster = write_csv(
        ["id", "name", "email"],
        [[f"S{n:03}", name, f"s{n:03}@example.edu"] for n, name in enumerate(_NAMES, 1)],
    )
    path = folder / "roster.csv"
    if folder.is_dir() and any(folder.iterdir()) and not (path.is_file() and path.read_bytes() == roster):
        raise AutograderError(f"{folder} is not empty. Name a new folder: autograder demo DIR")
    files.write(path, roster)
    written = Written(init(folder, ["midterm"]))
    with Course(folder) as course:
        import_roster(course, path)
        exam = Exam(course, "midterm.toml")
        written.paths += generate(exam, ["pdf", "html"], progress=progress).paths
        written.paths += solutions(exam, progress=progress).paths
        if not is_graded(exam):
            _sit(exam, written, progress)
        graded = grade(exam, progress=progress)
        written.paths += [*graded.paths, *feedback(exam, progress=progress).paths]
    rows = [
        [
            s.id,
            s.name,
            show_points(g.points),
            f"of {show_points(g.max_points)}",
            "awaits the desk" * (g.status is Status.REVIEW),
        ]
        for s, g in graded.grades.items()
        if g.points is not None
    ]
    return written, rows


def _sit(exam: Exam, written: Written, progress: Progress) -> None:
    """Half of the class writes by hand, if scans can be read here, and the others type."""
    students, rows = exam.course.students(), list(simulate_class(exam))
    on_paper = {
        student: {item: text for id, item, text in rows if id == student.id}
        for student in students[: _ON_PAPER * paper.has_extra()]
    }
    typed = [row for row in rows if all(row[0] != student.id for student in on_paper)]
    root = exam.course.folders.root
    handed_in = [exam.write(root / "answers.csv", write_csv(["student", "item", "answer"], typed))]
    if on_paper:
        handed_in.append(exam.write(root / "scans.pdf", _scanned(exam, on_paper, progress)))
    else:
        written.notes.append(
            "Everyone typed their answers. With the extra `paper`, half of the class is scanned."
        )
    grade(exam, handed_in, progress=progress)
    for student in list(on_paper)[:_MARKED_ALREADY]:
        _mark(exam, student, on_paper[student])
    written.paths += handed_in


def _scanned(exam: Exam, on_paper: Answers, progress: Progress) -> bytes:
    from autograder.paper.handwriting.simulated_class import Sitter, scanned_pile

    sitters = []
    for student, answers in on_paper.items():
        numbers = {item: text for item, text in answers.items() if text.replace(".", "").isdigit()}
        working = {item: f"{4 * float(text):g} / 4 = {text}" for item, text in list(numbers.items())[1::3]}
        struck = {item: f"{float(text) + 1:g}" for item, text in list(numbers.items())[2:3]}
        sitters.append(Sitter(exam.handouts / f"{student.file_name}.pdf", answers, working, struck))
    return scanned_pile(sitters, progress)


def _mark(exam: Exam, student: Student, answers: Mapping[str, str]) -> None:
    """Does what a person would at the desk: says what each waiting answer is, and gives marks for method."""
    by = Decide(exam, "Simulated marker")
    for item, text in answers.items():
        if (answer := Script(exam, student).answer(item)).findings:
            settle(by, answer, Judgement(reading=text))
    for answer in [
        each for each in Script(exam, student).answers.values() if each.text and not each.mark.points
    ][:1]:
        if not answer.rubric:
            add_rubric_item(by, answer, "50%", "The method is right.")
        answer = Script(exam, student).answer(answer.item)
        settle(by, answer, Judgement(rubric=[answer.rubric[0].id], comment="Check your arithmetic."))
