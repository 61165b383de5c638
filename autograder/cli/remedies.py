"""What to type to mend something."""

from autograder.errors import Remedy

WORDING = {
    Remedy.GENERATE: "Run `autograder generate {file}`.",
    Remedy.CONFIRM: "To go on, add --force.",
    Remedy.IMPORT_ROSTER: "Import it with `autograder roster FILE`.",
    Remedy.ADD_PROBLEM: "To add that to them, run `autograder generate {file}`.",
    Remedy.RENAME: "To keep its numbers and marks, run `autograder rename {former}.toml {exam}`.",
    Remedy.ISSUE_ANEW: "For new numbers, run `autograder generate {file} --force`.",
    Remedy.REISSUE_LAYOUT: "To renumber them, run `autograder reissue {file} --layout`.",
    Remedy.REISSUE_PROBLEM: "To replace it, run `autograder reissue {file} --problem {problem}`.",
    Remedy.REISSUE_ALL: "Or replace all sheets with `autograder reissue {file} --all`.",
    Remedy.GRADE: "Run `autograder grade {file}`.",
    Remedy.GRADE_FILES: "Run `autograder grade {file} FILE` with the answers.",
    Remedy.DRY_RUN: "To try it, add --dry-run.",
    Remedy.ACCEPT_CHANGES: "To accept this, run `autograder grade {file} --accept-changes`.",
    Remedy.REVIEW: "See `autograder review {file}`.",
    Remedy.MARK_CASE: "Give it points with `autograder mark {file} POINTS --case {case} --reason TEXT`.",
    Remedy.HISTORY: "See `autograder history {file}`.",
    Remedy.UNDO: "To count it again, run `autograder undo {file} {number}`.",
    Remedy.FORCE_MARKS: "To go on with the marks as they stand, add --force.",
    Remedy.FORCE_RELEASE: "To release the marks all the same, add --force.",
    Remedy.FORCE_IMPORT: "To record it all the same, add --force.",
    Remedy.NEW_EXPORT: "Then give a new export with --export.",
    Remedy.IMPORT_EXPORT: "Import {lms}'s gradebook export with `autograder roster FILE`, or give it with --export.",
    Remedy.NAME_COLUMN: 'Name one with --column "{exam}={heading}".',
    Remedy.SEPARATE_COLUMNS: 'Give one another column with --column "{exam}=HEADING".',
    Remedy.OTHER_COLUMN: "To fill another, see --column and --export.",
    Remedy.ONE_UPLOAD: "For one file, give a fresh export with --export, whose grades then fill the gaps.",
    Remedy.SCALE_POINTS: "Add --points scale to convert the marks.",
    Remedy.KEEP_POINTS: "Add --points keep to write the points as they are.",
}
