"""The command line: a thin layer over the Python API. Each command imports what it needs when it runs."""

from autograder.cli import backups, course, export, grades, problems, publish, report, review, serve, sheets
from autograder.cli.app import main

__all__ = [
    "backups",
    "course",
    "export",
    "grades",
    "main",
    "problems",
    "publish",
    "report",
    "review",
    "serve",
    "sheets",
]
