"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tomllib
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest

from autograder import Bank
from autograder.cli import main
from autograder.course.starting import starters

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, until=None):
    """Each fenced block's language, the file that it is to be saved as, and its content."""
    content = text(name)[: text(name).index(until) if until else None]
    found = re.findall(r"^(`{3,})(\w+) ?(\S*)\n(.*?)^\1", content, re.MULTILINE | re.DOTALL)
    return [block[1:] for block in found]


def prose(page):
    """The page without its fenced blocks."""
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """Those that GitHub makes of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)(`+).*?\1", "", prose(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def follow(name, folder, until=None):
    """Do as the page says, and return the folder where that ends."""
    for language, file, content in blocks(name, until):
        if file:
            folder.write(file, content)
        for program, *arguments in (
            shlex.split(line, comments=True) for line in content.splitlines() if language == "sh"
        ):
            if program == "cd":
                folder = type(folder)(folder / arguments[0])
            else:
                folder.run(*arguments)
    return folder


def test_a_quiz_by_commands(folder):
    course = follow("course.md", folder, until="## The roster")
    assert [(row["points"], row["max_points"]) for row in course.grades().values()] == [
        ("6", "20"),
        ("5", "20"),
        ("6", "20"),
    ]


def test_the_settings_example(course):
    follow("settings.md", course).run("generate", "settings.toml", "--format", "html")
    assert "There are 20 points" in (course / "handouts/settings/007.html").read_text(encoding="utf-8")


def test_the_walk_through_of_a_problem_shows_the_one_that_new_writes(course):
    follow("own-problem.md", course).run("generate", "week-3.toml", "--format", "html")
    assert (course / "problems/mean_interval.md").read_text(encoding="utf-8") in text("own-problem.md")


def test_the_homework_of_the_walk_through_can_be_issued(course):
    follow("online-homework.md", course).run("generate", "homework-1.toml", "--format", "html")
    assert "Homework 1" in (course / "handouts/homework-1/007.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["problems.md", "api.md"])
def test_the_example_problems_pass_check(folder, page):
    follow(page, folder)
    ids = [path.stem.replace("_", "-") for path in (folder / "problems").iterdir()]
    assert f"{len(ids)} of {len(ids)} problems pass" in folder.run("check", *ids, "-n", 3).stderr


def test_the_python_examples(folder, capsys):
    with chdir(folder.path):
        for _, _, content in blocks("api.md", until="## Marking as the desk does"):
            exec(content, {})
    assert capsys.readouterr().out == "Ann Lee 1/2 of 39\n"


def test_the_banks_page_counts_every_topic_and_lists_every_ready_assessment():
    page = text("bank.md")
    counted = {topic: int(count) for topic, count in re.findall(r"\| `(\w+)` \| (\d+) \|", page)}
    assert counted == Counter(problem.topic for problem in Bank().all())
    assert [name for name in starters() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_to_one_heading_in_it(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file.name, at) for file, at in links(page) if at and anchors(file).count(at) != 1] == []


def test_every_page_is_in_the_readme_and_every_picture_is_shown():
    assert set(PAGES[2:]) <= {file for file, _ in links(PAGES[0])}
    assert set((ROOT / "docs/images").iterdir()) <= {file for page in PAGES for file, _ in links(page)}


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES[2:])
    assert [name for name in main.commands if not re.search(rf"(autograder |`){name}[ `\n]", manual)] == []


def test_the_table_of_packages_has_the_layers_that_are_enforced():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    table = text("architecture.md").partition("| Package | Job |")[2].partition("\n\n")[0]
    rows = re.findall(r"(?m)^\| (`.*?`) \|", table)
    assert [re.findall(r"\w+", row) for row in rows] == [layer.split(" | ") for layer in layers]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_options_exist(page):
    content = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"(?:^|`)autograder ([a-z][a-z-]+)([^`\n#]*)", content, re.MULTILINE):
        options = {
            spelling for each in main.commands[name].params for spelling in (*each.opts, *each.secondary_opts)
        }
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", rest)) <= options | {"--help"}, (name, rest)
