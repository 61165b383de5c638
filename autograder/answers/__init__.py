"""Answer kinds: how what a student types is read, shown back and compared with a key."""

from autograder.answers.formulas.expression import Expression
from autograder.answers.intervals import Intervals
from autograder.answers.judging import Judgement, judge, plain
from autograder.answers.kind import Kind, Question, Unreadable
from autograder.answers.kinds.arrays import Matrix, Vector
from autograder.answers.kinds.choices import Choice, Selection, WithOptions
from autograder.answers.kinds.factorization import Factorization
from autograder.answers.kinds.formula import Formula
from autograder.answers.kinds.interval import Interval
from autograder.answers.kinds.number import Number
from autograder.answers.kinds.region import Region
from autograder.answers.kinds.sets import Set
from autograder.answers.kinds.written import RubricItem, Written
from autograder.answers.numeric import Numeric
from autograder.answers.reading.conventions import Bound, table_brackets
from autograder.answers.reading.text import is_blank
from autograder.answers.specs import from_spec, to_spec

__all__ = [
    "Bound",
    "Choice",
    "Expression",
    "Factorization",
    "Formula",
    "Interval",
    "Intervals",
    "Judgement",
    "Kind",
    "Matrix",
    "Number",
    "Numeric",
    "Question",
    "Region",
    "RubricItem",
    "Selection",
    "Set",
    "Unreadable",
    "Vector",
    "WithOptions",
    "Written",
    "from_spec",
    "is_blank",
    "judge",
    "plain",
    "table_brackets",
    "to_spec",
]
