"""What to press to mend something. A remedy that is not listed needs no particular control."""

from autograder.errors import Remedy

_MARK_NOW = "Press “Mark now” on the assessment's overview."

WORDING = {
    Remedy.GENERATE: "Issue its sheets under “Sheets”.",
    Remedy.IMPORT_ROSTER: "Upload the roster under “Class”.",
    Remedy.ADD_PROBLEM: "To add that to them, issue them again under “Sheets”.",
    Remedy.RENAME: "To keep its numbers and marks, choose “Keep the numbers” as you issue it under “Sheets”.",
    Remedy.ISSUE_ANEW: "Or issue it there as a new assessment.",
    Remedy.REISSUE_LAYOUT: "To renumber them, reissue their order under “Sheets”.",
    Remedy.REISSUE_PROBLEM: "To replace it, reissue {problem} under “Sheets”.",
    Remedy.REISSUE_ALL: "Or reissue every problem under “Sheets”.",
    Remedy.GRADE: _MARK_NOW,
    Remedy.GRADE_FILES: "Upload the students' work under “Answers”. If it is in, press “Mark now” on the overview.",
    Remedy.DRY_RUN: "To try it, upload it with “Only try it” ticked.",
    Remedy.ACCEPT_CHANGES: "An instructor can accept this, with “Accept the changes” after “Mark now”.",
    Remedy.PREVIEW_CHANGES: f"{_MARK_NOW} It shows what that moves, and you can accept it there.",
    Remedy.REVIEW: "Decide them under “Marking”.",
    Remedy.HISTORY: "It may have been undone already.",
    Remedy.UNDO: "To count it again, press “Count it again” under “Answers”.",
    Remedy.FORCE_MARKS: "To go on with the marks as they stand, tick “Go on although the marks may still change”.",
    Remedy.FORCE_RELEASE: "To release the marks all the same, tick “Release all the same”.",
    Remedy.FORCE_IMPORT: "If it is the right file, press “Record it all the same”.",
    Remedy.NEW_EXPORT: "Then choose a fresh export under “Columns in the LMS”.",
    Remedy.FRESH_EXPORT: "If the column is newer than that file, choose a fresh export under “Columns in the LMS”.",
    Remedy.IMPORT_EXPORT: "Upload {lms}'s gradebook export as the roster, or choose it under “Columns in the LMS”.",
    Remedy.NAME_COLUMN: "Name one under “Columns in the LMS”.",
    Remedy.SEPARATE_COLUMNS: "Give one of them another heading under “Columns in the LMS”.",
    Remedy.OTHER_COLUMN: "To fill another, name it under “Columns in the LMS”.",
    Remedy.ONE_UPLOAD: "For one file, choose a fresh export under “Columns in the LMS”. Its grades fill the gaps.",
    Remedy.SCALE_POINTS: "Choose “Scale the points” to convert the marks.",
    Remedy.KEEP_POINTS: "Choose “Keep the points” to write them as they are.",
    Remedy.NAME_ROSTER_COLUMN: "Name the right one under “How to read the file”.",
    Remedy.NO_NAME_COLUMN: "If there is none, tick “The file has no names”.",
    Remedy.NEW_COURSE: "A new class needs a course of its own, in another folder.",
    Remedy.ADD_SECTION: "To add a section, tick “Keep the students who are not in the file”.",
    Remedy.FORCE_ROSTER: "{condition}, tick “Import it all the same”.",
    Remedy.MERGE: "If they are one person, merge {keep} and {other} under “Class”.",
    Remedy.ADD_CATEGORIES: "Say what counts under “Grades”.",
    Remedy.CHOOSE_STEP: "To ask an earlier step, leave out the later ones under “Problems”.",
}
