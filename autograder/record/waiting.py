"""The findings as the marking desk sorts them: those about one answer, and the rest."""

from autograder.record import cases
from autograder.record.cases import Case, CaseKind
from autograder.record.database import Record
from autograder.record.items import Item

_FOUND_IN_A_MARK = (
    CaseKind.WRITTEN,
    CaseKind.UNREADABLE,
    CaseKind.DOUBTFUL,
    CaseKind.UNSCORED,
    CaseKind.CHANGED,
    CaseKind.UNSURE,
)
_MAY_LACK_A_MARK = (
    CaseKind.CONFLICT,
    CaseKind.POINTS,
    CaseKind.DISPUTE,
)  # As for a whole problem, or if excused.
ABOUT_AN_ANSWER = *_FOUND_IN_A_MARK, *_MAY_LACK_A_MARK

_ON_AN_ANSWER = (
    f"(kind IN {tuple(map(str, _FOUND_IN_A_MARK))} OR kind IN {tuple(map(str, _MAY_LACK_A_MARK))} "
    "AND EXISTS (SELECT 1 FROM marks "
    "WHERE (marks.assessment, marks.student, marks.item) = (findings.assessment, findings.student, findings.item)))"
)


def by_item(record: Record, assessment: int | None) -> dict[Item, int]:
    """How many students' answers to each item wait for a person."""
    sql = f"SELECT item, count(DISTINCT student) FROM findings WHERE assessment = ? AND {_ON_AN_ANSWER}"
    return {Item.named(item): count for item, count in record.rows(f"{sql} GROUP BY item", assessment)}


def by_student(record: Record, assessment: int | None) -> dict[int, int]:
    sql = f"SELECT student, count(DISTINCT item) FROM findings WHERE assessment = ? AND {_ON_AN_ANSWER}"
    return dict(record.rows(f"{sql} GROUP BY student", assessment))


def students(record: Record, assessment: int | None, item: Item) -> list[int]:
    """Those whose answer to the item waits, in order."""
    sql = f"SELECT DISTINCT student FROM findings WHERE assessment = ? AND item = ? AND {_ON_AN_ANSWER}"
    return [student for (student,) in record.rows(f"{sql} ORDER BY student", assessment, item)]


def count(record: Record, assessment: int | None, item: Item) -> int:
    sql = (
        f"SELECT count(DISTINCT student) FROM findings WHERE assessment = ? AND item = ? AND {_ON_AN_ANSWER}"
    )
    return record.value(sql, assessment, item, default=0)


def with_short_answers(record: Record, assessment: int | None, item: Item, longest: int) -> list[int]:
    """Those whose answer was never marked, and has at most so many characters."""
    sql = "SELECT DISTINCT student FROM findings WHERE assessment = ? AND item = ? AND kind IN (?, ?, ?)"
    kinds = CaseKind.WRITTEN, CaseKind.UNREADABLE, CaseKind.DOUBTFUL
    rows = record.rows(f"{sql} AND length(text) <= ? ORDER BY student", assessment, item, *kinds, longest)
    return [student for (student,) in rows]


def other_cases(record: Record, assessment: int | None) -> list[Case]:
    return cases.grouped(cases.select(record, f"assessment = ? AND NOT ({_ON_AN_ANSWER})", assessment))
