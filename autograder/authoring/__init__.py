"""What a problem is: its steps, its texts, its variants and the files that hold it."""

from autograder.authoring.bank import Bank, UnknownProblem, fingerprint, load
from autograder.authoring.problem import Given, Mistake, Problem, Reject, Rng, Step, exact, require
from autograder.authoring.rule import ProblemError, Rule, blaming
from autograder.authoring.text import fill, names_in
from autograder.authoring.variant import Frozen, Scope, Variant

__all__ = [
    "Bank",
    "Frozen",
    "Given",
    "Mistake",
    "Problem",
    "ProblemError",
    "Reject",
    "Rng",
    "Rule",
    "Scope",
    "Step",
    "UnknownProblem",
    "Variant",
    "blaming",
    "exact",
    "fill",
    "fingerprint",
    "load",
    "names_in",
    "require",
]
