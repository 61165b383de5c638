"""Reads the class from an LMS's export or a registrar's spreadsheet."""

from autograder.rosters.reading import Roster, Skipped, read_roster

__all__ = ["Roster", "Skipped", "read_roster"]
