"""The problems and templates at hand in a folder, for browsing, previewing and starting problems."""

import json
import re
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder import files
from autograder.authoring import Bank, Problem, Variant, load
from autograder.authoring.bank import is_document
from autograder.authoring.summary import Summary
from autograder.course.folders import Folders
from autograder.course.own_templates import OURS, features_of, refuse_lacking
from autograder.drawing import draw, pin
from autograder.errors import AutograderError, suggest

if TYPE_CHECKING:
    from autograder.rendering import Renderer

STARTED = time.time_ns()
"""No problem or template was loaded before this."""
_SUFFIXES = ".md", ".py"
_STARTER = OURS / "starters" / "problem.md"


class Materials:
    """The problems and templates that a folder has at hand: ours, and its own."""

    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.bank = Bank(folders.problems)

    @classmethod
    def around(cls, path: Path) -> "Materials":
        return cls(Folders.find(path) or Folders(path))

    @cached_property
    def renderer(self) -> "Renderer":
        from autograder.rendering import Renderer

        return Renderer(self.folders.templates if self.folders.is_course else None)

    def problem(self, id: str) -> Problem:
        """The problem with this id, or in this file."""
        return load(self.path_of(id)) if id.casefold().endswith(_SUFFIXES) else self.bank[id]

    def path_of(self, id: str) -> Path:
        """The file of the problem, which need not load."""
        if id.casefold().endswith(_SUFFIXES) and not Path(id).is_file():
            raise AutograderError(f"There is no file {id}. Check its name, and the folder that you are in.")
        return Path(id).resolve() if id.casefold().endswith(_SUFFIXES) else self.bank.path_of(id)

    def search(self, words: Sequence[str] = (), topic: str = "") -> list[Problem]:
        """The problems of the topic whose id, title or questions hold all the words."""
        return [self.bank[summary.id] for summary in self.summaries(words, topic)]

    def summaries(self, words: Sequence[str] = (), topic: str = "") -> list[Summary]:
        """Those of the same problems, which is far quicker."""
        summaries = self.bank.summaries()
        topics = dict.fromkeys(summary.topic for summary in summaries)
        if topic and topic.casefold() not in map(str.casefold, topics):
            raise AutograderError(f"There is no topic {topic!r}. {suggest(topic, topics)}")
        on_topic = (summary for summary in summaries if topic.casefold() in ("", summary.topic.casefold()))
        return [summary for summary in on_topic if all(map(summary.mentions, words))]

    def refuse_broken(self) -> None:
        if self.bank.broken:
            raise AutograderError("\n".join(map(str, self.bank.broken.values())))

    def variant(self, id: str, seed: int = 0, given: Path | None = None) -> Variant:
        """The variant of this seed, or with the data in a JSON file."""
        problem = self.problem(id)
        if given is None:
            return draw(problem, seed)
        try:
            data = json.loads(files.read_text(given))
        except (ValueError, RecursionError) as error:
            raise AutograderError(f"{given} is not JSON: {error}.") from error
        if not isinstance(data, dict):
            raise AutograderError(f'{given} must hold one object, such as {{"x": [1, 2, 3]}}.')
        return pin(problem, data, seed)

    def preview(
        self, variant: Variant, format: str, *, sheet: bool = False, path: Path | None = None
    ) -> Path:
        name = f"{variant.problem.id}{'-sheet' if sheet else ''}"
        return files.write(path or self._path(name, format), self.rendered([variant], format, sheet=sheet))

    def catalogue(
        self, problems: Sequence[Problem], format: str, *, seed: int = 0, path: Path | None = None
    ) -> Path:
        if not problems:
            raise AutograderError("No problem matches. See `autograder list`.")
        topics = list(dict.fromkeys(problem.topic for problem in problems))
        variants = [draw(each, seed) for each in sorted(problems, key=lambda each: topics.index(each.topic))]
        content = self.rendered(variants, format, title="Problem catalogue")
        return files.write(path or self._path("catalogue", format), content)

    def start_problem(self, id: str, source: str = "") -> list[Path]:
        """Write a document that works as it is, or copy the problem `source` and the files beside it."""
        if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", id):
            raise AutograderError(f"Write the id {id!r} in small letters, digits and hyphens: mean-interval.")
        model = self.bank[source] if source else None
        original = model.path if model and model.path else _STARTER
        if not is_document(original):
            raise AutograderError(f"{source} is a Python file. Copy {original} by hand, and change its id.")
        path = self.folders.problems / f"{id.replace('-', '_')}.md"
        if path.exists() or self.bank.is_own(id):
            raise AutograderError(f"There is already a problem {id}. Choose another id.")
        if id != source and self.bank.is_ours(id):
            raise AutograderError(
                f"There is already a problem {id} in the bank. Choose another id, or add --from {id} to adapt it."
            )
        beside = {path.parent / name: original.parent / name for name in (model.files if model else ())}
        for target, file in beside.items():
            if ".." in target.parts:
                raise AutograderError(f"{source} uses {file}, which is outside its folder. Copy it by hand.")
            if target.exists() and target.read_bytes() != file.read_bytes():
                raise AutograderError(f"{source} needs its own {target.name}. Rename {target} first.")
        return [
            files.write(target, file.read_bytes()) for target, file in ({path: original} | beside).items()
        ]

    def _path(self, name: str, format: str) -> Path:
        folder = self.folders.private / "previews" if self.folders.is_course else self.folders.root
        return folder / f"{name}.{format}"

    def rendered(
        self, variants: list[Variant], format: str, *, sheet: bool = False, title: str = ""
    ) -> bytes:
        from autograder.rendering import Cover, Document, Mode, Question

        refuse_lacking(self.folders, features_of(variant.problem for variant in variants))
        questions = [Question.alone(variant, number) for number, variant in enumerate(variants, 1)]
        cover = Cover(title or variants[0].problem.id, show_ids=len(variants) > 1)
        return self.renderer.render(
            Document(Mode.SHEET if sheet else Mode.SOLUTION, cover, questions), format
        )
