"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest

from autograder import Bank
from autograder.cli import main
from autograder.course.starting import starters

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    """Each fenced block's language, the file that it is to be saved as, and its content."""
    found = re.findall(r"^(`{3,})(\w+) ?(\S*)\n(.*?)^\1", text(name), re.MULTILINE | re.DOTALL)
    return [block[1:] for block in found]


def follow(name, folder):
    """Do as the page says, and return the folder where that ends."""
    for language, file, content in blocks(name):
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


def test_the_guide(folder):
    course = follow("guide.md", folder)
    assert [(row["points"], row["max_points"]) for row in course.grades().values()] == [
        ("6", "20"),
        ("5", "20"),
        ("6", "20"),
    ]


def test_the_settings_example(course):
    follow("settings.md", course).run("generate", "settings.toml", "--format", "html")
    assert "There are 20 points" in (course / "handouts/settings/007.html").read_text(encoding="utf-8")


def test_the_authoring_guides_problem_is_the_one_that_new_writes(folder):
    follow("authoring.md", folder)
    assert (folder / "problems/mean_interval.md").read_text(encoding="utf-8") in text("authoring.md")


@pytest.mark.parametrize("page", ["documents.md", "python-problems.md"])
def test_the_example_problems_pass_check(folder, page):
    follow(page, folder)
    ids = [path.stem.replace("_", "-") for path in (folder / "problems").iterdir()]
    assert f"{len(ids)} of {len(ids)} problems pass" in folder.run("check", *ids, "-n", 3).stderr


def test_the_python_examples(folder, capsys):
    with chdir(folder.path):
        for _, _, content in blocks("api.md"):
            exec(content, {})
    assert capsys.readouterr().out == "Ann Lee 1/2 of 39\n"


def test_the_banks_page_lists_every_problem_and_ready_assessment():
    page = text("bank.md")
    assert [p.id for p in Bank().all() if f"| `{p.id}` | {p.title} |" not in page] == []
    assert [name for name in starters() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    content = page.read_text(encoding="utf-8")
    prose = re.sub(r"(`+).*?\1", "", content, flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
    for name, rest in re.findall(r"(?:^|`)autograder ([a-z][a-z-]+)([^`\n#]*)", content, re.MULTILINE):
        options = {
            spelling for each in main.commands[name].params for spelling in (*each.opts, *each.secondary_opts)
        }
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", rest)) <= options | {"--help"}, (name, rest)
