"""Tables in and out: CSV and spreadsheets as text, and the students that their rows name."""

from autograder.tables.identity import Identity, IdentityColumns, find_header, identity_columns
from autograder.tables.reading import read_tables
from autograder.tables.roster import Roster, Skipped, read_roster
from autograder.tables.table import MAX_BYTES, Row, Table
from autograder.tables.writing import write_csv

__all__ = [
    "MAX_BYTES",
    "Identity",
    "IdentityColumns",
    "Roster",
    "Row",
    "Skipped",
    "Table",
    "find_header",
    "identity_columns",
    "read_roster",
    "read_tables",
    "write_csv",
]
