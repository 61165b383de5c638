"""The command line: a thin layer over the Python API. Each command imports what it needs when it runs."""

from autograder.cli import problems
from autograder.cli.app import main

__all__ = ["main", "problems"]
