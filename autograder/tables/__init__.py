"""Tables in and out: CSV and spreadsheets as text, and the students that their rows name."""

from autograder.tables.identity import Identity, IdentityColumns, find_header, identity_columns
from autograder.tables.reading import read_tables
from autograder.tables.table import MAX_BYTES, Row, Table
from autograder.tables.writing import csv_lines, write_csv

__all__ = [
    "MAX_BYTES",
    "Identity",
    "IdentityColumns",
    "Row",
    "Table",
    "csv_lines",
    "find_header",
    "identity_columns",
    "read_tables",
    "write_csv",
]
