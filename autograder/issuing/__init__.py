"""Gives each student or version a sheet, freezes it in the record, and writes it and its solution."""

from autograder.issuing.handouts import generate, solutions
from autograder.issuing.reissuing import reissue
from autograder.issuing.spare_sheets import spares

__all__ = ["generate", "reissue", "solutions", "spares"]
