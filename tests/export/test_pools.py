import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path
from random import Random
from string import ascii_lowercase

import pytest

from autograder import Bank, Course, Exam, Number, draw, mark
from autograder.export import pools
from autograder.problem_checks.students import work_through
from autograder.reference.printed_tables import p_value_bounds

CRABS = '[[problem]]\nid = "lda-crabs"\nname = "crabs"\n'
PINNED = CRABS + "given = { a = [1.5, 2.5], b = [2.0, 3.0, 4.0], x_new = 2.5 }\n"


def exported_variants(folder, count):
    with Course(folder.path) as course:
        exam = Exam(course, "quiz")
        return [
            entry.draw(exam.seed("export", name, number + 1))
            for name, entry in exam.assessment.entries.items()
            for number in range(count)
        ]


def test_the_whole_bank_exports_to_both_and_agrees_with_our_marking(export):
    bank = Bank(export.course / "none").all()
    problems = [each for each in bank if not all(kind.needs_person for kind in draw(each, 0).kinds.values())]
    settings = "".join(f'[[problem]]\nid = "{problem.id}"\n' for problem in problems)
    questions = export.moodle(settings)
    assert len({question.category for question in questions}) == len(problems)
    for question, variant in zip(questions, exported_variants(export.course, 1), strict=True):
        students = [work_through(variant, Random(seed), rounding=seed / 3).values for seed in range(4)]
        for letter, (name, kind) in zip(ascii_lowercase, variant.kinds.items(), strict=False):
            gaps = question.parts.get(letter, [])
            assert gaps or kind.needs_person
            assert all(any(answer.percent == 100 for answer in gap.answers) for gap in gaps)
            if numeric := [gap for gap in gaps if gap.kind == "NUMERICAL"]:
                for value in [kind.read(kind.write(variant.key[name])), *(own[name] for own in students)]:
                    numbers = kind.numbers(kind.align(value, variant.key[name]))
                    for gap, number in zip(numeric, numbers, strict=True):
                        assert (
                            gap.answer_for(f"{number:.4g}" if kind.exact and number % 1 else number).percent
                            == 100
                        )
            if numeric and isinstance(kind, Number):
                for answer in numeric[0].answers:
                    verdict = mark(variant, {name: answer.text.partition(":")[0]})[name].verdict
                    assert (verdict == "correct") == (answer.percent == 100), (question.name, name)

    package = export.canvas(settings)
    assert len(package.groups) == len(package.items) == len(problems)
    assert all(item.spans or 0 < len(item.right) < len(item.options) for item in package.items)


def test_the_range_covers_honest_rounding_that_the_tolerance_alone_would_not(export):
    questions = export.moodle(CRABS, 10)
    beyond = 0
    for question, variant in zip(questions, exported_variants(export.course, 10), strict=True):
        for seed in range(10):
            boundary = work_through(variant, Random(seed), rounding=0.8).values["boundary"]
            beyond += abs(boundary - variant.key["boundary"]) > 0.0005
            assert question.parts["h"][0].answer_for(boundary).percent == 100
    assert beyond


def test_a_result_that_needs_no_rounding_widens_no_later_range(export):
    (question,) = export.moodle(PINNED)
    (variance,), (boundary,) = question.parts["e"], question.parts["h"]
    assert [variance.answer_for(typed).percent for typed in (0.832, 0.833, 0.834)] == [0, 100, 0]
    assert [boundary.answer_for(typed).percent for typed in (2.15, 2.162, 2.175)] == [0, 100, 0]


@pytest.mark.parametrize(("lms", "name"), [("moodle", "moodle.xml"), ("canvas", "canvas.zip")])
def test_the_bytes_are_the_same_each_time_and_in_workers(export, monkeypatch, lms, name):
    export.run(lms, CRABS, 10)
    first = (export.course / f"private/quiz/{name}").read_bytes()
    monkeypatch.setattr(pools, "_FEW", 0)
    export.run(lms, CRABS, 10)
    assert (export.course / f"private/quiz/{name}").read_bytes() == first
    assert f"Wrote {Path('private', 'quiz', name)}" in export.said


def test_pools_record_nothing_and_share_no_numbers_with_sheets(course, export):
    def record():
        with closing(sqlite3.connect(course / "course.db")) as database:
            return list(database.iterdump())

    before, settings = record(), '[[problem]]\nid = "regression-data"\n'
    files = {content for question in export.moodle(settings, 4) for content in question.files.values()}
    assert len(files) == 4 and record() == before
    course.run("generate", "quiz.toml", "--format", "html")
    issued = {path.read_bytes() for path in (course / "handouts/quiz").glob("*.csv")}
    assert len(issued) == 4 and not issued & files
    assert files < {content for question in export.moodle(settings, 5) for content in question.files.values()}


def test_points_tolerances_and_choices_are_the_assessments(export):
    steps = "steps.prior_a = { points = 9, decimals = 1 }\nsteps.variance = { choices = 3 }\n"
    (question,) = export.moodle(f"{PINNED}points = 20\n{steps}")
    (prior,), (variance,) = question.parts["a"], question.parts["e"]
    assert prior.weight / sum(gap.weight for gap in question.gaps) == 9 / 20
    assert prior.answer_for(0.44).percent == 100 and "1 decimal" in question.visible
    assert len(variance.answers) == 3 and variance.percents()[r"\(0.833\)"] == 100
    assert "quiz/1 crabs: 20" in export.said and "same numbers: crabs" in export.said
    (item,) = export.canvas(f"{PINNED}choices = 3\n", "crabs.variance").items
    assert item.right == [r"\(0.833\)"] and len(item.options) == 3


def test_a_pool_is_split_so_that_no_student_draws_a_problem_twice(export):
    pool = '[[problem]]\npick = 2\npoints = 6\npool = ["knn", "ols-simple", "confusion-rates"]\n'
    assert [(question.category, question.name) for question in export.moodle(pool)] == [
        ("$course$/top/quiz/1 knn or confusion-rates", "knn 1"),
        ("$course$/top/quiz/1 knn or confusion-rates", "confusion-rates 1"),
        ("$course$/top/quiz/2 ols-simple", "ols-simple 1"),
    ]
    groups = export.canvas(pool, count=2).groups
    assert [(len(group.findall("item")), group.findtext(".//points_per_item")) for group in groups] == [
        (4, "6"),
        (2, "6"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["moodel", 1], "Did you mean 'moodle'?"),
        (["moodle", 0], "from 1 to 2000"),
        (["moodle", 10**9], "from 1 to 2000"),
        (["moodle", 1, "--step", "crabs.boundary"], "asks every step"),
        (["canvas", 1, "--step", "crabs.boundry"], "Did you mean 'crabs.boundary'?"),
        (["canvas", 1, "--step", "crabs.boundary", "--step", "crabs.variance"], "only one step of crabs"),
        (["canvas", 1, "--step", "awkward.explained"], "can't mark explained of awkward"),
    ],
)
def test_bad_requests_are_refused(export, arguments, message):
    lms, *rest = arguments
    export.run(lms, CRABS + '[[problem]]\nid = "awkward"\n', *rest, status=1)
    assert message in export.said


@pytest.mark.parametrize(
    ("id", "letter", "smallest"), [("one-sample-t", "d", "0.01"), ("paired-t", "e", "0.005")]
)
def test_a_p_value_from_a_table_is_a_choice_among_its_bounds(export, id, letter, smallest):
    questions = export.moodle(f'[[problem]]\nid = "{id}"\n', 4)
    assert "among the table's bounds" in export.said
    for question, variant in zip(questions, exported_variants(export.course, 4), strict=True):
        (gap,) = question.parts[letter]
        percents = {unescape(text).strip(" \\()"): percent for text, percent in gap.percents().items()}
        assert len(percents) == 6
        assert f"p < {smallest}" in percents
        assert percents[p_value_bounds(variant.key["p_value"], sides=2 if smallest == "0.01" else 1)] == 100
        assert list(percents.values()).count(100) <= 2  # Rounding may cross a column.
