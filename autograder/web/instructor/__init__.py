"""The pages on which an instructor runs a course: thin layers over the Python API."""

from autograder.web.instructor import (
    accommodations,
    answers,
    bank,
    copies,
    grades,
    lms,
    mail,
    overview,
    own_problems,
    problems,
    progress,
    returning,
    roster,
    settings,
    sheets,
    tasks,
    team,
)

BLUEPRINTS = [
    module.pages
    for module in (
        overview,
        roster,
        bank,
        problems,
        settings,
        sheets,
        answers,
        returning,
        grades,
        tasks,
        progress,
        accommodations,
        team,
        lms,
        mail,
        own_problems,
        copies,
    )
]
