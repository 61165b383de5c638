"""The class report: how an assessment went, and what a person should look at. It changes no mark."""

from autograder.reporting.page import render, report

__all__ = ["render", "report"]
