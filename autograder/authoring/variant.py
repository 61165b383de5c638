"""A variant is a problem with one set of given data: its answer kinds, its key and its option orders."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any
from zlib import crc32

from autograder.answers import (
    Bound,
    Choice,
    Kind,
    Number,
    Question,
    Unreadable,
    WithOptions,
    table_brackets,
    to_spec,
)
from autograder.authoring.forms import like_result
from autograder.authoring.problem import Given, Problem, Step
from autograder.authoring.rule import LineError, Rule, blaming
from autograder.authoring.text import fill
from autograder.errors import suggest

Frozen = dict[str, Any]


class Scope(dict[str, Any]):
    """Values by name. A step or derived value that is not supplied is worked out when first used."""

    __slots__ = ("variant",)

    def __init__(self, variant: "Variant", supplied: Mapping[str, Any]) -> None:
        self.update(supplied)
        self.variant = variant
        for name, value in variant.restored.items():
            if self.get(name) is variant.given[name]:
                self[name] = value

    def __missing__(self, name: str) -> Any:
        variant, problem = self.variant, self.variant.problem
        if name in problem.steps:
            result = problem.steps[name].rule(self)
            value = variant.kinds[name].value(result)
            if self is variant.scope and getattr(result, "ndim", 0) > 0:
                variant.arrays[name] = result
        elif self is not variant.scope and not problem.needs((name,)):
            value = variant.scope[name]
        elif name in problem.derived:
            value = problem.derived[name](self)
        elif name in problem.shown:
            value = problem.shown[name](self)
        elif name in problem.shared:
            value = problem.shared[name]
        else:
            known = [*variant.given, *problem.drawn, *problem.derived, *problem.steps]
            raise NameError(f"{name!r} is not given, derived or a step. {suggest(name, known)}", name=name)
        self[name] = value
        return value

    def as_computed(self, name: str) -> Any:
        """The value, as an array or a DataFrame if it is a step that was computed as one."""
        value = self[name]
        return like_result(self.variant.arrays[name], value) if name in self.variant.arrays else value


class Variant:
    """Solves the problem for the given data. One that is `unsolved` has no key, and is only fit for a sheet.

    `plain` says that the problem draws no arrays or DataFrames, which it would take a draw, and numpy, to find out.
    """

    def __init__(
        self, problem: Problem, given: Given, *, unsolved: bool = False, plain: bool = False
    ) -> None:
        self.problem, self.given = problem, given
        self.arrays: dict[str, Any] = {}
        """The results of the steps that were computed as arrays or DataFrames."""
        self.kinds: dict[str, Kind[Any]] = {}
        self.options: dict[str, tuple[str, ...]] = {}
        """For steps that were turned into multiple choice: the answers on offer, as they would be typed."""
        with blaming(problem.path, f"{problem.id} can't be solved"):
            self.restored = {} if plain else problem.as_drawn(given)
            self.scope = Scope(self, given)
            if clash := list(filter(problem.works_out, given)):
                raise ValueError(f"{clash[0]!r} is both given and worked out. Rename one.")
            for name, step in problem.steps.items():
                self.kinds[name] = self._kind(name, step.kind) if isinstance(step.kind, Rule) else step.kind
        self.key: dict[str, Any] = {}
        self._results: dict[Rule, Any] = {}
        try:
            for name in () if unsolved else problem.steps:
                self.key[name] = self.scope[name]
        except BaseException:
            with blaming(
                problem.path, f"{problem.id} can't be solved at step {name}", problem.steps[name].rule.line
            ):
                raise

    def __repr__(self) -> str:
        return f"<Variant of {self.problem.id}>"

    def _repr_html_(self) -> str:
        from autograder.rendering.notebook import to_frame

        return to_frame(self)

    def _kind(self, name: str, rule: Rule) -> Kind[Any]:
        self.problem.refuse_keys(rule.inputs, f"The answer kind of {name}")
        if not isinstance(kind := rule(self.scope), Kind):
            raise ValueError(
                f"The step {name} needs an answer kind, such as Number(decimals=2), not {kind!r}."
            )
        return kind

    def result(self, step: Step, rule: Rule) -> Any:
        """What a route or a mistake of the step gives on the key's values. None if it does not apply."""
        if rule is step.rule:
            return self.key[step.name]
        if rule not in self._results:
            result = rule(self.scope)
            try:
                self._results[rule] = None if result is None else self.kinds[step.name].value(result)
            except ValueError as error:
                raise LineError(rule.line, str(error)) from error
        return self._results[rule]

    def asked(self, name: str) -> Kind[Any]:
        """The kind of answer that the student is asked for."""
        kind = self.kinds[name]
        if name not in self.options:
            return kind
        return Choice({text: kind.show(kind.read(text)) for text in self.options[name]})

    def question(self, name: str) -> Question:
        """What the student sees of a step, whose words an answer may repeat."""
        step = self.problem.steps[name]
        return Question(*(fill(text, self.scope) for text in (step.ask, step.symbol, self.problem.text)))

    def brackets(self, name: str) -> list[Bound]:
        """The possible answers, if the step asks for a p-value's bounds from a table that the problem prints."""
        asks_for_bounds = "bounds" in self.problem.steps[name].ask and isinstance(self.kinds[name], Number)
        return table_brackets(self.question(name)) if asks_for_bounds else []

    def read(self, name: str, text: str) -> Any:
        """The value of an answer; for a step turned into multiple choice, of the option that was picked."""
        kind, question = self.kinds[name], partial(self.question, name)
        if name not in self.options:
            return kind.read_reply(text, question, self.key.get(name))
        try:
            return kind.read(self.asked(name).read(text))
        except Unreadable:
            with suppress(Unreadable):  # The student may have written the value instead of its letter.
                return kind.read_reply(text, question, self.key.get(name))
            raise

    def right_option(self, name: str) -> str | None:
        """None unless the step was turned into multiple choice, and its key is still among the options."""
        kind, key = self.kinds[name], self.key[name]
        return next((each for each in self.options.get(name, ()) if kind.matches(kind.read(each), key)), None)

    def printed_key(self, name: str) -> str:
        """The right answer, as the student would write it."""
        option = self.right_option(name) if name in self.options else None
        return self.kinds[name].write(self.key[name]) if option is None else self.asked(name).write(option)

    def dumped_key(self) -> dict[str, Any]:
        return {name: self.kinds[name].dump(value) for name, value in self.key.items()}

    def lettered(self) -> dict[str, WithOptions[Any]]:
        """The steps whose options are told apart by letters, so that their order matters."""
        kinds = self.kinds.items()
        return {name: kind for name, kind in kinds if isinstance(kind, WithOptions) and kind.lettered}

    def arrange(self, orders: Mapping[str, Sequence[str]]) -> None:
        """Put lettered options in these orders."""
        for name, kind in self.lettered().items() if orders else ():
            if name in orders:
                with blaming(self.problem.path, f"the options of {name} differ from those that were issued"):
                    self.kinds[name] = kind.arranged(orders[name])

    def _refuse_moved_options(self, specs: Mapping[str, Any]) -> None:
        """A document's questions and options are named by their place, so a move would change what a letter means."""
        now = {name: dict(kind.statements) for name, kind in self.lettered().items()}
        for name, spec in specs.items():
            if (issued := spec.get("statements")) and issued != (own := now.get(name, {})):
                among_own = any(
                    text != own.get(option) and text in own.values() for option, text in issued.items()
                )
                if among_own or issued in now.values():
                    raise ValueError(
                        f"The options of {name} have moved. Put questions and options back in order."
                    )

    def freeze(self) -> Frozen:
        """The variant as JSON data."""
        return {
            "problem": self.problem.id,
            "given": self.given,
            "specs": {name: to_spec(kind) for name, kind in self.kinds.items()},
            "key": self.dumped_key(),
            "orders": {name: list(kind.options) for name, kind in self.lettered().items()},
            "options": {name: list(options) for name, options in self.options.items()},
        } | ({"wordings": wordings} if (wordings := _wordings(self.problem)) else {})

    @classmethod
    def thaw(
        cls, problem: Problem, frozen: Frozen, *, unsolved: bool = False, plain: bool = False
    ) -> "Variant":
        """What was issued, solved by today's code."""
        with blaming(problem.path, f"{problem.id} differs from what was issued"):
            if gone := [name for name in frozen["key"] if name not in problem.steps]:
                raise ValueError(f"The step {gone[0]} is gone.")
            variant = cls(problem, problem.defaults | frozen["given"], unsolved=unsolved, plain=plain)
            variant._refuse_moved_options(frozen["specs"])
            _refuse_moved_questions(frozen.get("wordings", {}), _wordings(problem))
        variant.arrange(frozen["orders"])
        variant.options = {name: tuple(options) for name, options in frozen["options"].items()}
        return variant


@lru_cache(maxsize=256)
def _wordings(problem: Problem) -> dict[str, int]:
    """A checksum of each question that is named by its place."""
    by_place = (step for name, step in problem.steps.items() if re.fullmatch(r"q\d+", name))
    return {step.name: crc32(step.ask.encode()) for step in by_place}


def _refuse_moved_questions(issued: Mapping[str, int], now: Mapping[str, int]) -> None:
    """A question may be reworded. One that turns up in another's place would take that one's answers."""
    if not issued or issued == now:
        return
    places = {wording: name for name, wording in now.items() if wording != issued.get(name)}
    for name, wording in issued.items():
        if wording != now.get(name) and wording in places:
            raise ValueError(
                f"The question {name} has moved to {places[wording]}. Put the questions back in order, and add "
                "new ones at the end."
            )
