"""Finds the logo, the formula sheet and the appended pages that the settings name."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.course.assessment import Assessment
from autograder.course.folders import Folders
from autograder.course.own_templates import Feature, features_of, refuse_lacking, refuse_outdated
from autograder.course.settings import AssessmentSettings, CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.markup import MarkupError, to_html
from autograder.rendering import Extras
from autograder.rendering.statistical_tables import Distribution


def extras_of(folders: Folders, course: CourseSettings, own: AssessmentSettings) -> Extras:
    def path(name: str) -> Path:
        return folders.root / name.replace("\\", "/")

    logo = course.logo if own.logo is None else own.logo
    return Extras(
        path(logo) if logo else None,
        own.cover_page,
        path(own.formula_sheet) if own.formula_sheet else None,
        tuple(map(Distribution, dict.fromkeys(own.tables))),
        tuple(map(path, own.append)),
    )


def try_extras(course: CourseSettings, assessment: Assessment) -> None:
    """Read each file, so that a fault in one names its setting and issues nothing. The templates must show all."""
    extras, file = extras_of(assessment.folders, course, assessment.settings), assessment.file
    _try_templates(assessment, extras)
    if extras.logo:
        named_in = file if assessment.settings.logo else SettingsFile(assessment.folders.settings)
        _try(named_in, "logo", [extras.logo], lambda: extras.picture)
    if extras.formula_sheet:
        alone, setter = replace(extras, tables=()), assessment.materials.renderer.html_setter
        _try(file, "formula_sheet", [extras.formula_sheet], lambda: alone.references(setter))
    _try(file, "append", list(extras.append), lambda: extras.appended)


def try_instructions(assessment: Assessment) -> None:
    """A fault in them then names their file, and issues nothing."""
    try:
        to_html(assessment.settings.instructions)
    except MarkupError as error:
        raise assessment.file.fault(["instructions"], str(error)) from error


def _try_templates(assessment: Assessment, extras: Extras) -> None:
    used = {
        Feature.LOGO: extras.logo,
        Feature.COVER: extras.cover_page,
        Feature.PAGES: extras.formula_sheet or extras.tables or extras.append,
    }
    in_problems = features_of(entry.problem for entry in assessment.entries.values())
    refuse_lacking(assessment.folders, in_problems | {feature for feature in used if used[feature]})
    refuse_outdated(assessment.folders)


def _try(file: SettingsFile, setting: str, paths: list[Path], read: Callable[[], object]) -> None:
    for path in paths:
        if not path.is_file():
            raise file.fault([setting], f"There is no file {path}. Name it relative to the course's folder.")
    try:
        read()
    except AutograderError as error:
        raise file.fault([setting], str(error)) from error
