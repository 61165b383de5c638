"""Gives each student or version a sheet, freezes it in the record, and writes it and its solution."""

from autograder.issuing.handouts import generate, solutions
from autograder.issuing.reissuing import reissue

__all__ = ["generate", "reissue", "solutions"]
