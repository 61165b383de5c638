"""The marking desk's pages. What they show and decide is worked out in `autograder.desk`.

Each module adds its pages to the one blueprint.
"""

from autograder.web.desk import answers, audit, blank, cases, grid, overview, report, rubrics  # noqa: F401
from autograder.web.desk.frame import pages

__all__ = ["pages"]
