"""Puts the files that students and markers hand in on record, and works out whose each submission is."""

from autograder.importing.recording import Imported, import_files
from autograder.importing.senders import identify_senders

__all__ = ["Imported", "identify_senders", "import_files"]
