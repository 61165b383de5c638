"""The pages on which an instructor runs a course: thin layers over the Python API."""

from autograder.web.instructor import (
    answers,
    bank,
    grades,
    overview,
    problems,
    returning,
    roster,
    settings,
    sheets,
    tasks,
)

BLUEPRINTS = [
    module.pages
    for module in (overview, roster, bank, problems, settings, sheets, answers, returning, grades, tasks)
]
