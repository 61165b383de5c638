"""The class report: how an assessment went, and what a person should look at. It changes no mark."""

from autograder.reporting.page import report

__all__ = ["report"]
