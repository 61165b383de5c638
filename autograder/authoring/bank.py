"""Finds and loads problems. The bank's files and a course's own are loaded alike."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

import autograder.problems
import autograder.reference
from autograder.authoring.advice import AUTHORS_MODULE
from autograder.authoring.beside import files_beside
from autograder.authoring.documents import read_document
from autograder.authoring.problem import Problem
from autograder.authoring.rule import ProblemError, blaming
from autograder.authoring.summary import Summary
from autograder.errors import AutograderError, Remedy, suggest
from autograder.files import read_text

BANK = Path(autograder.problems.__file__).parent
OWN_TOPIC = "course"


class UnknownProblem(AutograderError):
    """No file defines this id."""


class Bank:
    """The problems on offer. One in the course's folder takes the place of the bank's with the same id."""

    def __init__(self, own: Path | None = None) -> None:
        self.own = own if own and own.is_dir() and own.resolve() != BANK.resolve() else None
        self.broken: dict[Path, ProblemError] = {}
        self._found: dict[str, Problem] = {}

    def __getitem__(self, id: str) -> Problem:
        if id not in self._found:
            self._found[id] = self._find(id)
        return self._found[id]

    def all(self) -> list[Problem]:
        """Every problem that loads, by topic. The faults of the others are then in `broken`."""
        problems = {
            problem.id: problem for problem in self._load(_bank_files().values(), BANK)
        } | self._own_problems()
        return list(problems.values())

    def summaries(self) -> list[Summary]:
        """The same problems, sooner: the bank's documents are known to load, so their cells are not run."""
        found = {
            id: Summary.of_document(id, _topic(path, BANK), path)
            if is_document(path)
            else Summary.of(load(path, BANK))
            for id, path in _bank_files().items()
        }
        own = {id: Summary.of(problem) for id, problem in self._own_problems().items()}
        return list(({id: each for id, each in found.items() if not self._broken_file(id)} | own).values())

    def is_own(self, id: str) -> bool:
        return id in self._own_problems()

    def is_ours(self, id: str) -> bool:
        return id in _bank_files()

    def path_of(self, id: str) -> Path:
        """The problem's file, whether or not it loads."""
        path = None if self.is_own(id) else self._broken_file(id)
        return path or self[id].path or Path()

    def _broken_file(self, id: str) -> Path | None:
        for path in self.broken:
            named = path.suffix == ".py" and f'"{id}"'.encode() in path.read_bytes().replace(b"'", b'"')
            if named or path.stem.replace("_", "-") == id:
                return path
        return None

    def _find(self, id: str) -> Problem:
        if own := self._own_problems().get(id):
            return own
        if path := self._broken_file(id):  # The bank's problem must not stand in for an edited copy.
            raise self.broken[path]
        if bank_file := _bank_files().get(id):
            return load(bank_file, BANK)
        known = [*_bank_files(), *self._own_problems()]
        faults = "".join(f"\nThis file did not load: {error}" for error in self.broken.values())
        raise UnknownProblem(
            f"There is no problem {id!r}. {suggest(id, known)} {Remedy.LIST_PROBLEMS.advice()}{faults}"
        )

    def _own_problems(self) -> dict[str, Problem]:
        problems: dict[str, Problem] = {}
        for problem in self._load(_files(self.own), self.own) if self.own else ():
            if (twin := problems.setdefault(problem.id, problem)) is not problem:
                raise ProblemError(
                    f"{twin.path} and {problem.path} both have the id {twin.id!r}. Change one."
                )
        return problems

    def _load(self, paths: Iterable[Path], root: Path) -> Iterator[Problem]:
        for path in paths:
            try:
                yield load(path, root)
            except ProblemError as error:
                self.broken[path] = error


def load(path: Path, root: Path | None = None) -> Problem:
    """The problem that a file defines. Its topic is its folder below `root`."""
    with blaming(path, "this problem file can't be loaded"):
        files = files_beside(path, read_text(path)) if is_document(path) else {}
        return _execute(path, path.read_bytes(), tuple(files.items()), _topic(path, root))


def _topic(path: Path, root: Path | None) -> str:
    return OWN_TOPIC if path.parent == root else path.parent.name.replace("_", "-")


def is_document(path: Path) -> bool:
    return path.suffix.casefold() == ".md"


def fingerprint(problem: Problem) -> str:
    """Changes with any code or file that could move a mark: the problem's, the solvers' and the marker's."""
    return hashlib.sha256(_shared_code() + problem.digest.encode()).hexdigest()[:16]


@cache
def _shared_code() -> bytes:
    package = Path(__file__).parent.parent
    folders = Path(autograder.reference.__file__).parent, package / "answers", package / "marking"
    return hashlib.sha256(
        b"".join(path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    ).digest()


@cache
def _execute(path: Path, source: bytes, files: tuple[tuple[str, str], ...], topic: str) -> Problem:
    module = ModuleType(f"{AUTHORS_MODULE}{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    problem = read_document(path, module) if is_document(path) else _run(path, source, module)
    problem.path, problem.files, problem.topic = path, dict(files), topic
    problem.digest = hashlib.sha256(source + "".join(problem.files.values()).encode()).hexdigest()[:16]
    problem.validate()
    return problem


def _run(path: Path, source: bytes, module: ModuleType) -> Problem:
    # Python's cache of compiled files goes by whole seconds, so it could miss an author's edit.
    cached = (
        SourceFileLoader(module.__name__, str(path)).get_code(module.__name__)
        if path.is_relative_to(BANK)
        else None
    )
    exec(cached or compile(source, str(path), "exec"), vars(module))
    problem = getattr(module, "problem", None)
    if not isinstance(problem, Problem):
        raise AutograderError("It must set `problem = Problem(...)`. Start other files' names with _.")
    return problem


@cache
def _bank_files() -> dict[str, Path]:
    """By id, for which each is named."""
    return {path.stem.replace("_", "-"): path for path in _files(BANK)}


def _files(folder: Path) -> list[Path]:
    depth = len(folder.parts)
    paths = [
        *folder.rglob("*.py"),
        *(path for path in folder.rglob("*.[mM][dD]") if path.stem.upper() != "README"),
    ]
    return sorted(path for path in paths if not any(part[0] in "._" for part in path.parts[depth:]))
