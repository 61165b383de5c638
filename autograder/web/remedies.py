"""What to press to mend something. A remedy that is not listed needs no particular control."""

from autograder.errors import Remedy

_MARK_NOW = "Press “Mark now” on the assessment's page."

WORDING = {
    Remedy.ADD_PROBLEM: "To add that to them, run `autograder generate {file}` in the course's folder.",
    Remedy.RENAME: "To keep its numbers, run `autograder rename {former}.toml {exam}` in the course's folder.",
    Remedy.ISSUE_ANEW: "For new numbers, run `autograder generate {file} --force` in the course's folder.",
    Remedy.GRADE: _MARK_NOW,
    Remedy.GRADE_FILES: _MARK_NOW,
    Remedy.ACCEPT_CHANGES: "To accept this, tick the box beside “Mark now” on the assessment's page, and press that.",
    Remedy.REVIEW: "Decide them under “Marking”.",
    Remedy.HISTORY: "It may have been undone already.",
    Remedy.FORCE_MARKS: "To go on with the marks as they stand, tick “Go on although the marks may still change”.",
    Remedy.FORCE_RELEASE: "To release the marks all the same, tick “Release all the same”.",
    Remedy.SEPARATE_COLUMNS: "Untick one of them, or give it another title in its file.",
    Remedy.SCALE_POINTS: "Choose “Scale the points” to convert the marks.",
    Remedy.KEEP_POINTS: "Choose “Keep the points” to write them as they are.",
}
