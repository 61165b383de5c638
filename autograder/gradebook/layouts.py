"""What each LMS wants in a file of grades, as data."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    label: str
    exports: tuple[str, ...]
    """The roster layouts that this LMS exports. The first has the grade columns."""
    identity: Mapping[str, str]
    """The first columns: under each heading a kind of identifier, or name, first_name, last_name or section."""
    keys: tuple[str, ...]
    """The identifiers by which the LMS finds a student, the best first."""
    column: str
    """A pattern for the export's grade headings. It has a `title`, and may have a `prefix` and `points`."""
    new_column: str
    """The heading for a title that the export lacks."""
    new_advice: str
    """What becomes of such a column, and what to do about it."""
    percent_sign: str | None = None
    """If set, a column of unknown points gets percentages with this after them, and so has the right scale."""
    advice: str = ""
    """What to do with any column."""
    unfit: tuple[str, str] | None = None
    """A pattern for headings under which points would go astray, and why. `{renew}` says how to give a new export."""
    one_key: bool = False
    """The instructor picks one key column, which must then be filled in every row."""
    key_prefix: str = ""
    excused: str = ""
    points_row: str = ""
    """The label of a row that holds each column's points."""
    closing: tuple[str, str] | None = None
    """A last column's heading, and its cell."""
    quote_all: bool = False


LAYOUTS = {
    "canvas": Layout(
        "Canvas",
        exports=("Canvas gradebook",),
        identity={
            "Student": "name",
            "ID": "lms_id",
            "SIS User ID": "id",
            "SIS Login ID": "login",
            "Section": "section",
        },
        keys=("lms_id", "id", "login"),
        column=r"(?P<title>.*)\s\(\d+\)",
        new_column="{title}",
        new_advice="Canvas takes the published assignment with exactly that title, or offers to make one.",
        percent_sign="%",  # An assignment that exists keeps its points, whatever the file says.
        unfit=(
            "(Current|Final) (Score|Points|Grade)|Override (Score|Grade)",
            "Canvas takes such a heading for one of its totals. Give the assignment another title.",
        ),
        excused="EX",
        points_row="    Points Possible",
    ),
    "moodle": Layout(
        "Moodle",
        exports=("Moodle grades", "Moodle participants", "Moodle grading worksheet"),
        identity={"ID number": "id", "Email address": "email", "Username": "login"},
        keys=("id", "email", "login"),
        column=r"(?P<prefix>[^:]+: )?(?P<title>.*) \(Real\)",
        new_column="{title}",
        new_advice="Moodle offers to make a grade item for it.",
        percent_sign="",  # The item that an import makes is out of 100.
        advice="In Moodle, map {heading!r} to a grade item whose maximum is {points}.",
        one_key=True,
    ),
    "blackboard": Layout(
        "Blackboard",
        exports=("Blackboard",),
        identity={
            "Last Name": "last_name",
            "First Name": "first_name",
            "Username": "login",
            "Student ID": "id",
        },
        keys=("login",),
        column=r"(?P<title>.*) \[[^\[\]\d]*(?P<points>\d[\d.,]*)?[^\[\]]*\] ?\|\d+",
        new_column="{title}",
        new_advice="Blackboard makes a text column worth 0 points: edit it to show a score out of {points}.",
        unfit=(
            r"(Percentage|Letter)\] ?\|\d+$",
            "Set its primary display to Score in Blackboard. {renew}",
        ),
        quote_all=True,
    ),
    "brightspace": Layout(
        "Brightspace",
        exports=("Brightspace",),
        identity={"OrgDefinedId": "id", "Username": "login"},
        keys=("id", "login"),
        column=r"(?P<title>.*) Points Grade(?: <(?:.*?MaxPoints:(?P<points>\d[\d.,]*))?.*>)?",
        new_column="{title} Points Grade",
        new_advice="Let Brightspace create the item as you import, with {points} points.",
        key_prefix="#",
        closing=("End-of-Line Indicator", "#"),
    ),
}
