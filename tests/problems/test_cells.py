"""To check a document's cells, ruff needs them as a Python file."""

import json
import subprocess
import sys
from pathlib import Path

from autograder.authoring.documents.code import FIGURES, LIBRARIES, PROVIDED
from autograder.authoring.documents.outline import outline
from autograder.authoring.documents.words import WORDS

ROOT = Path(__file__).parents[2]
DOCUMENTS = [*ROOT.glob("problems/*/*.md"), ROOT / "templates/starters/problem.md"]


def as_python(document):
    """The cells' code on its own lines, with comments in place of the prose."""
    source = document.read_text(encoding="utf-8")
    _, introduction, questions = outline(source)
    lines = ["#"] * (source.count("\n") + 1)
    for cell in (cell for section in (introduction, *questions) for cell in section.cells):
        for number, line in enumerate(cell.code.split("\n"), cell.number):
            lines[number - 1] = line
    return "\n".join(lines) + "\n"


def ruff_check(documents, folder):
    for document in documents:
        (folder / f"{document.stem}.py").write_text(as_python(document), encoding="utf-8")
    provided = json.dumps([*PROVIDED, *FIGURES, *LIBRARIES, *WORDS, "HERE", "rng", "answer"])
    options = ["--config", f"builtins = {provided}"]
    command = [sys.executable, "-m", "ruff", "check", "--config", ROOT / "problems/ruff.toml", *options]
    arguments = ["--ignore", "E402", "--no-cache", "--quiet", "--output-format", "concise", folder]
    result = subprocess.run([*command, *arguments], capture_output=True, text=True)
    return result.stdout + result.stderr


def test_the_banks_cells_pass_ruff(tmp_path):
    assert ruff_check(DOCUMENTS, tmp_path) == ""


def test_a_fault_in_a_cell_is_found_on_its_line(tmp_path):
    document = tmp_path / "faulty.md"
    document.write_text("# Title\n\n## Question\n\n```{python}\nimport os\n```\n")
    assert "faulty.py:6:8: F401" in ruff_check([document], tmp_path)
