"""Every problem in the bank passes the battery, and the worked examples come out as R has them."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from pypdf import PdfReader

from autograder import Bank, check
from autograder.course.starting import starters

BANK = Bank()
PROBLEMS = BANK.all()
EXAMPLES = json.loads((Path(__file__).parent.parent / "reference/data/worked-examples.json").read_text())


def test_every_file_loads_and_is_named_for_its_problem():
    assert not BANK.broken
    assert len(PROBLEMS) == 108
    assert [p.id for p in PROBLEMS if p.path.stem.replace("_", "-") != p.id] == []


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.id)
def test_the_problem_passes_check(problem):
    assert check(problem, n=16).faults == []


@pytest.mark.parametrize(("id", "seed"), [("loocv-regression", 456), ("lda-crabs", 982)])
def test_a_slip_onto_a_pole_is_no_fault_of_the_problem(id, seed):
    assert check(BANK[id], n=1, seed=seed).faults == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["problem"])
def test_the_worked_example_comes_out(folder, example):
    arguments = (
        "preview",
        example["problem"],
        "--given",
        folder.write("given.json", json.dumps(example["given"])),
    )
    key = json.loads(folder.run(*arguments, "--format", "json").stdout)["key"]
    for step, value in example["expect"].items():
        assert key[step] == (value if isinstance(value, dict) else pytest.approx(value, rel=1e-6))
    folder.run(*arguments)


def test_the_five_crabs_solution_shows_the_lectures_values(folder):
    given = folder.write("given.json", json.dumps(EXAMPLES[0]["given"]))
    folder.run("preview", "lda-crabs", "--given", given, "--format", "html")
    folder.run("preview", "lda-crabs", "--given", given)
    assert "<mfrac><mn>5</mn><mn>6</mn></mfrac>" in (folder / "lda-crabs.html").read_text(encoding="utf-8")
    assert "2.162" in "".join(page.extract_text() for page in PdfReader(folder / "lda-crabs.pdf").pages)


@pytest.mark.parametrize("name", starters())
def test_a_ready_assessment_allows_the_time_and_the_tools_that_its_problems_need(name):
    path = Path(__file__).parents[2] / "templates" / "starters" / f"{name}.toml"
    settings = tomllib.loads(path.read_text(encoding="utf-8"))
    instructions = settings.get("instructions", "")
    slots = [[BANK[id] for id in entry.get("pool") or [entry["id"]]] for entry in settings["problem"]]
    assert "software" in instructions or [each.id for slot in slots for each in slot if each.software] == []
    if allowed := re.search(r"You have (\d+) minutes", instructions):
        assert sum(max(each.minutes for each in slot) for slot in slots) <= int(allowed[1])


@pytest.mark.parametrize("name", starters())
def test_the_ready_assessments_key_earns_full_marks(course, name):
    course.run("init", "--with", name)
    course.run("solutions", f"{name}.toml", "--format", "html")
    course.run("grade", f"{name}.toml", f"private/{name}/key.csv", "--dry-run")
    assert {row["percent"] for row in course.rows(f"private/{name}/dry-run/grades.csv")} == {"100"}
