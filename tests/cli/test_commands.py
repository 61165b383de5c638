import json
import os
import re
import subprocess
import sys

import pytest
from pypdf import PdfReader

from autograder.cli import main


@pytest.mark.parametrize("name", main.commands)
def test_each_help_has_an_example(folder, name):
    assert f"autograder {name}" in folder.run(name, "--help").stdout.partition("Example:")[2].splitlines()[1]


def test_help_loads_no_heavy_library():
    code = "import sys, autograder.cli; print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split())
    assert "click" in loaded
    assert not loaded & {"numpy", "pydantic", "jinja2", "typst", "lark", "rich", "flask"}


def test_the_shell_completes_commands_and_problem_ids(folder):
    def complete(words):
        variables = {
            "_AUTOGRADER_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        command = [sys.executable, "-c", "from autograder.cli import main; main(prog_name='autograder')"]
        return subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True
        ).stdout.split()

    assert complete("autograder gene") == ["plain,generate"]
    assert complete("autograder preview lda-cr") == ["plain,lda-crabs"]


def test_the_demo_runs_the_whole_loop_and_runs_again(folder):
    first = folder.run("demo").stdout
    assert len(list((folder / "demo/private/midterm/feedback").glob("*.pdf"))) == 12
    assert {row["verdict"] for row in folder.rows("demo/private/midterm/marks.csv")} >= {
        "correct",
        "follow-through",
    }
    assert "awaits the desk" in first
    pages = PdfReader(folder / "demo/private/midterm/feedback/S001.pdf").pages
    assert any("The method is right." in page.extract_text() for page in pages)
    assert folder.run("demo").stdout.split("S001 ")[1] == first.split("S001 ")[1]


def test_the_demo_keeps_out_of_a_real_course(course):
    assert "not empty" in course.run("demo", ".", status=1).stderr


def test_list_filters_by_topic_and_word(folder):
    found = json.loads(folder.run("list", "--json", "--topic", "Generative", "CRABS", "LDA").stdout)
    crabs = {"id": "lda-crabs", "topic": "generative", "title": "Classifying crabs with LDA"}
    assert crabs | {"minutes": 25, "software": False} in found
    assert len(found) < 4
    assert "Did you mean 'regression'" in folder.run("list", "--topic", "regresion", status=1).stderr


def test_list_adds_up_the_minutes_of_an_assessment(course):
    for name, settings in {
        "a": "minutes: 10",
        "b": "minutes: 4",
        "c": "minutes: 8\nsoftware: yes",
        "d": "",
    }.items():
        course.write(f"problems/{name}.md", f"---\n{settings}\n---\n# Title\n## Is it?\nAnswer: yes")
    problems = '[[problem]]\nid = "a"\n[[problem]]\npool = ["b", "c"]\n[[problem]]\nid = "d"'
    result = course.run("list", course.write("quiz.toml", f'title = "Quiz"\n{problems}'))
    assert "8 min, software" in result.stdout
    assert (
        "about 16 minutes and needs software. That leaves out those that state no time: d." in result.stderr
    )


def test_new_copies_a_problem_of_the_bank(course):
    assert "--from lda-crabs" in course.run("new", "lda-crabs", status=1).stderr
    course.run("new", "my-crabs", "--from", "lda-crabs")
    keys = [course.run("preview", id, "--format", "json").stdout for id in ("my-crabs", "lda-crabs")]
    assert keys[0] == keys[1]


def test_list_names_a_broken_file_and_lists_the_rest(course):
    course.write("problems/bad.py", "import nothing_here")
    result = course.run("list", status=1)
    assert "knn" in result.stdout
    assert "bad.py, line 1" in result.stderr


def test_a_new_problem_works_as_it_is_and_previews_stay_private(course):
    course.run("new", "mean-interval")
    assert "mean-interval: ok" in course.run("check", "mean-interval", "-n", 20).stdout
    course.run("preview", "mean-interval")
    assert (course / "private/previews/mean-interval.pdf").is_file()
    assert "already" in course.run("new", "mean-interval", status=1).stderr


def test_check_exits_with_1_and_a_seed_on_a_fault(folder):
    folder.run("new", "mine")
    path = folder / "problems/mine.md"
    path.write_text(path.read_text().replace("<< sigma >>$ g", "5$ g"))
    assert "autograder check mine --seed 0 -n 1" in folder.run("check", "mine", "-n", 2, status=1).stdout


def test_a_formula_that_cannot_be_rendered_is_named_with_its_problem(folder):
    folder.run("new", "mine")
    path = folder / "problems/mine.md"
    path.write_text(path.read_text().replace(r"\bar x", r"\barr x"))
    message = folder.run("preview", "mine", status=1).stderr
    assert "mine can't be rendered" in message
    assert r"\barr x" in message


def test_the_catalogue_holds_each_problem_of_a_topic(folder):
    folder.run("catalogue", "--topic", "selection", "--format", "html")
    page = (folder / "catalogue.html").read_text(encoding="utf-8")
    ids = [row["id"] for row in json.loads(folder.run("list", "--topic", "selection", "--json").stdout)]
    assert [id for id in ids if f"<code>{id}</code>" in page] == ids != []


def test_judge_answers_every_line_even_after_a_bad_one(folder):
    case = json.dumps(
        {"spec": {"kind": "number", "value": 0.8333, "decimals": 2}, "answer": "5/6", "why": ""}
    )
    result = folder.run("judge", input=f"{case}\n{{\n\n{case.replace('5/6', '2 or 3')}\n", status=1)
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == [
        "correct",
        "error",
        "unreadable",
    ]


def test_outside_a_course_the_message_says_what_to_do(folder):
    assert "autograder init" in folder.run("generate", "midterm.toml", status=1).stderr


def test_commands_work_from_outside_the_courses_folder(course):
    course.crabs()
    type(course)(course.path.parent).run("solutions", f"{course.path.name}/quiz.toml", "--format", "html")
    assert (course / "private/quiz/key.csv").is_file()


def test_help_lists_each_command_once_under_a_heading_with_its_whole_summary(folder):
    listing = folder.run("--help").stdout.partition("Start a course:")[2]
    assert sorted(re.findall(r"(?m)^  (\S+)", listing)) == sorted(main.commands)
    assert "Other:" not in listing
    assert "..." not in listing


def test_the_rosters_changes_come_after_the_class(course):
    more = course.write("more.csv", "id,name\n105,Late Comer\n")
    said = course.run("roster", "--add", more).output
    assert said.index("Ann Lee") < said.index("Added Late Comer") < said.index("`autograder generate`")
