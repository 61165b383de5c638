"""Finds the logo, the formula sheet and the appended pages that the settings name."""

from dataclasses import replace
from pathlib import Path

from autograder.course.assessment import Assessment
from autograder.course.course import Course
from autograder.course.settings import AssessmentSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.rendering import Extras
from autograder.rendering.statistical_tables import Distribution


def extras_of(course: Course, settings: AssessmentSettings) -> Extras:
    def path(name: str) -> Path:
        return course.folders.root / name.replace("\\", "/")

    logo = course.settings.logo if settings.logo is None else settings.logo
    return Extras(
        path(logo) if logo else None,
        settings.cover_page,
        path(settings.formula_sheet) if settings.formula_sheet else None,
        tuple(map(Distribution, dict.fromkeys(settings.tables))),
        tuple(map(path, settings.append)),
    )


def try_extras(course: Course, assessment: Assessment) -> None:
    """Read each file, so that a fault in one names its setting and issues nothing."""
    extras = extras_of(course, assessment.settings)
    readings = {
        "logo": lambda: extras.picture,
        "formula_sheet": lambda: replace(extras, tables=()).references(
            assessment.materials.renderer.html_setter
        ),
        "append": lambda: extras.appended,
    }
    for name, read in readings.items():
        try:
            if path := getattr(extras, name):
                for each in path if isinstance(path, tuple) else [path]:
                    _refuse_missing(each)
                read()
        except AutograderError as error:
            is_own = getattr(assessment.settings, name) is not None
            file = assessment.file if is_own else SettingsFile(course.folders.settings)
            raise file.fault([name], str(error)) from error


def _refuse_missing(path: Path) -> None:
    if not path.is_file():
        raise AutograderError(f"There is no file {path}. Name it relative to the course's folder.")
