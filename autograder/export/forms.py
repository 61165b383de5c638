"""How each kind of answer is asked where only numbers and options can be marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from markupsafe import Markup

from autograder.answers import (
    Choice,
    Expression,
    Formula,
    Interval,
    Intervals,
    Matrix,
    Number,
    Numeric,
    Region,
    Selection,
    Set,
    Vector,
)
from autograder.answers.formulas.printing import symbol
from autograder.authoring import Step, fill
from autograder.drawing import choices, could_pass, mistaken_values
from autograder.export.blanks import Mistaken, blanks
from autograder.export.model import Blank, Form, Option, Options, Row
from autograder.marking import Trail
from autograder.markup import escape
from autograder.rendering.typesetter import Typesetter

CHOICES = 5
MAX_TICKS = 15
SEVERAL_BLANKS = "Asked as one box for each number, each with its share of the points"


@dataclass
class Asker:
    """Asks one step. `honest` holds what rounding can lead to, and `label` and `hint` are as on a sheet."""

    honest: Trail
    step: Step
    label: Markup
    hint: Markup
    setter: Typesetter

    def __post_init__(self) -> None:
        variant = self.honest.variant
        self.kind, self.key = variant.kinds[self.step.name], variant.key[self.step.name]
        self.mistakes = [
            Mistaken(mistake, value, self.setter.inline(fill(mistake.feedback, variant.scope)))
            for mistake, value in mistaken_values(variant, self.step)
        ]

    def explained_mistakes(self) -> list[tuple[Markup, Markup]]:
        """For the worked solution, where the answer's own feedback can't name them."""
        return [
            (self.setter.inline(f"Not {self._label(value)}"), feedback)
            for _, value, feedback in self.mistakes
            if not could_pass(self.honest, self.step, value)
        ]

    def form(self, offered: Sequence[str], one_field: bool, seed: str) -> Form | None:
        """`offered` are the options that the assessment set. None if no form can ask the step."""
        kind = self.kind
        if kind.needs_person:
            return None
        if isinstance(kind, Choice):
            labels = (label for _, label in kind.entries)
            return self._one_of(list(zip(kind.options, labels, strict=True)))
        if len(offered) > 1:
            return self._one_of([(value, self._label(value)) for value in map(kind.read, offered)])
        if brackets := self.honest.variant.brackets(self.step.name):
            bounds = self._one_of([(bracket, self._label(bracket)) for bracket in brackets])
            return bounds._replace(change="Asked as a choice among the table's bounds")
        if not self.step.condition and (form := self._direct(one_field)):
            return form
        if len(values := choices(self.honest.variant, self.step.name, CHOICES, Random(seed)).values()) < 2:
            return None
        form = self._one_of([(value, self._label(value)) for value in values])
        return form._replace(change="Asked as multiple choice")

    def _direct(self, one_field: bool) -> Form | None:
        """A form in which the student gives the answer itself."""
        kind = self.kind
        match kind:
            case Number():
                return Form([[self.label, *self._blanks(kind)]], self.hint)
            case Selection():
                return self._ticks(list(kind.options), [label for _, label in kind.entries])
            case Set() if len(kind.universe) <= MAX_TICKS:
                return self._ticks(kind.universe, list(map(escape, kind.universe)))
            case _ if one_field:
                return None
            case Interval():
                return self._numbers(kind, [self._listed("[", self._blanks(kind), "]")])
            case Vector() if not kind.up_to_scale:
                return self._numbers(kind, [self._listed("(", self._blanks(kind), ")")])
            case Matrix() if not kind.up_to_scale:
                cells, width = self._blanks(kind), len(self.key[0])
                rows: list[Row] = [cells[start : start + width] for start in range(0, len(cells), width)]
                return self._numbers(kind, [[self.label], *rows] if self.label else rows)
            case Formula() if self.key.is_polynomial and self.key.terms:
                return self._numbers(kind, [self._polynomial(self.key, self._blanks(kind))])
            case Region() if self.key.boundaries:
                return self._region(kind, self.key)
        return None

    def _blanks(self, kind: Numeric[Any]) -> list[Blank]:
        return blanks(self.honest, self.step, kind, self.mistakes)

    def _numbers(self, kind: Numeric[Any], rows: list[Row]) -> Form:
        return Form(rows, self.setter.inline(kind.precision), SEVERAL_BLANKS)

    def _listed(self, opening: str, cells: list[Blank], closing: str) -> Row:
        separated = [cell for blank in cells for cell in (Markup(","), blank)]
        return [self.label, Markup(opening), *separated[1:], Markup(closing)]

    def _polynomial(self, key: Expression, cells: list[Blank]) -> Row:
        row: list[Blank | Markup] = []
        for (monomial, _), blank in zip(key.terms, cells, strict=True):
            powers = " ".join(symbol(str(base)) + f"^{{{power}}}" * (power != 1) for base, power in monomial)
            row += [Markup("+"), blank, self.setter.inline(powers and f"${powers}$")]
        return [self.label, *row[1:]]

    def _region(self, kind: Region, key: Intervals) -> Form:
        """Its side as a choice, and its boundaries as numbers. Whole regions on offer would give those away."""
        count = len(key.boundaries)
        names = [f"c_{{{index + 1}}}" for index in range(count)] if count > 1 else ["c"]
        shape = key.with_boundaries(range(count))
        sides = [
            Option(
                self.setter.inline(f"${side.typeset(kind.variable, lambda end: names[int(end)])}$"),
                Fraction(side == shape),
            )
            for side in sorted([shape, ~shape], key=lambda side: side.pieces)
        ]
        ends: list[Row] = [
            [self.setter.inline(f"where ${name} =$"), blank]
            for name, blank in zip(names, self._blanks(kind), strict=True)
        ]
        change = "Asked as a choice of side and a box for each boundary, which share the points"
        return Form([[Options(sides)], *ends], self.setter.inline(kind.precision), change, diagnoses=False)

    def _ticks(self, names: Sequence[str], labels: Sequence[str]) -> Form:
        """With "None of these", since an LMS takes no ticks for no answer."""
        kind, key = self.kind, self.key
        shares = isinstance(kind, Selection) and kind.scoring != "all-or-nothing" and key
        cost = Fraction(-1, max(len(names) - len(key), 1) if shares else 1)
        options = [
            Option(self.setter.inline(label), Fraction(1) if name in key else cost)
            for name, label in zip(names, labels, strict=True)
        ]
        options.append(Option(Markup("None of these"), Fraction(-1 if key else 1)))
        as_on_sheets = isinstance(kind, Selection) and kind.scoring == "right-minus-wrong"
        change = "" if as_on_sheets else "Asked as tick boxes, where some of the right ticks earn some credit"
        return Form(
            [[Options(options, multiple=True)]], Markup("tick all that apply"), change, diagnoses=False
        )

    def _label(self, value: Any) -> str:
        """Exported options have no letters, so that an LMS may shuffle them."""
        if not isinstance(kind := self.kind, Selection):
            return kind.show(value)
        entries = zip(kind.options, kind.entries, strict=True)
        return "; ".join(label for name, (_, label) in entries if name in value) or "none"

    def _one_of(self, labelled: list[tuple[Any, str]]) -> Form:
        kind, variant = self.kind, self.honest.variant
        options = []
        for value, label in labelled:
            why = kind.explain(value) if isinstance(kind, Choice) else ""
            credit, feedback = Fraction(0), self.setter.inline(fill(why, variant.scope))
            if kind.matches(value, self.key) or could_pass(self.honest, self.step, value):
                credit = Fraction(1)
            elif named := [each for each in self.mistakes if kind.matches(value, each.value)]:
                credit, feedback = named[0].mistake.credit, named[0].feedback
            options.append(Option(self.setter.inline(label), credit, feedback))
        return Form([[Options(options)]], Markup())
