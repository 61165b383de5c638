"""The cases that are not about one answer, such as late work or a row that is nobody's."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from flask import abort, redirect, request, url_for
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.desk import Changed, Script, effects, pictures
from autograder.desk.answers import digest
from autograder.desk.effects import Effect
from autograder.errors import AutograderError
from autograder.grading import Decide
from autograder.grading.deciding.decide import SETTLED_BY_A_MARK, SETTLED_BY_ASSIGNING, WorkedOn
from autograder.record import cases, received, students
from autograder.record.cases import Case, CaseKind
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.desk.frame import DESK, decide_at_desk, marked_exam, may_decide, open_cases, page, pages
from autograder.web.guard import for_markers
from autograder.web.notices import Refusal

Action = Callable[[Decide], object]

_STUDENTS_SHOWN = 4
_TRIED_FIRST = {CaseKind.LATE: ("use", "waive"), CaseKind.MISFIT: tuple(WorkedOn)}


@pages.get(f"{DESK}/cases/<id>")
@for_markers
def case(name: str, id: str) -> bytes | Response:
    exam = marked_exam(name)
    queue = open_cases(exam)
    if (shown := next((each for each in queue if each.id == id), None)) is None:
        return redirect(url_for(".overview", name=name, **request.args))  # type: ignore[arg-type]
    keys = shown.submissions[:1] if shown.kind is not CaseKind.LATE else []
    said, actions = caller().said, _actions(shown, {})
    tried = {each: actions[each] for each in _TRIED_FIRST.get(shown.kind, ())}
    if (
        isinstance(said, Refusal)
        and said.typed.get("action") == "assign"
        and shown.kind in SETTLED_BY_ASSIGNING
    ):
        tried["assign"] = _actions(shown, said.typed)["assign"]
    found = {each: _effects(exam, action) for each, action in tried.items()}
    return page(
        "case.html",
        exam,
        case=shown,
        queue=queue,
        seen=effects.seen(exam, shown),
        students=[students.person(exam.record, key) for key in shown.students[:_STUDENTS_SHOWN]],
        submission=received.submission(exam.record, keys[0]) if keys else None,
        pictures=[each for key in keys for each in pictures.of_submission(exam, key)],
        late=effects.late_answers(Script(exam, shown.students[0])) if shown.kind is CaseKind.LATE else [],
        effects=found,
        effect_seen=_seen(found.get("assign", [])),
        is_assignable=shown.kind in SETTLED_BY_ASSIGNING and caller().is_instructor,
        takes_points=shown.kind in (*SETTLED_BY_A_MARK, CaseKind.DISPUTE),
    )


@pages.post(f"{DESK}/cases/<id>")
@for_markers
def settle_case(name: str, id: str) -> Response:
    exam, form = marked_exam(name), request.form
    later = [each.id for each in open_cases(exam)]
    later = later[later.index(id) + 1 :] if id in later else later

    def record(by: Decide) -> str:
        found = cases.starting_with(exam.record, exam.key, id)
        if not found:
            raise Changed("Not recorded: someone has decided that case meanwhile.")
        if not may_decide(found[0]):
            abort(403, "This case is for instructors. Your link is a marker's.")
        if effects.seen(exam, found[0]) != form.get("seen"):
            raise Changed(
                "Not recorded: this case has changed since it was shown to you. Look again, and decide."
            )
        if (action := _actions(found[0], form).get(chosen := form.get("action", ""))) is None:
            raise forms.Refused("Choose what to do with the case.")
        with forms.about(_box_of(chosen, found[0])):
            if chosen == "assign" and found[0].kind in SETTLED_BY_ASSIGNING:
                _refuse_unseen_losses(effects.effects(exam, action))
            action(by)
        return "The case is decided."

    def onward() -> str:
        ids = [each.id for each in open_cases(exam)]
        following = next((each for each in [id, *later, *ids] if each in ids), None)
        return url_for(".case", name=name, id=following) if following else url_for(".overview", name=name)

    return decide_at_desk(name, record, onward)


def _actions(case: Case, typed: Mapping[str, str]) -> dict[str, Action]:
    points, reason, student, version, item, days = (
        typed.get(field, "").strip() for field in ("points", "reason", "student", "version", "item", "days")
    )

    def mark(by: Decide) -> None:
        for who, item in by.answers_of(case.id):
            by.mark(who, item, points, reason)

    def use_late(by: Decide, days: str) -> None:
        if days and not (days.isdecimal() and len(days) < 4):
            raise AutograderError("Give a whole number of days.")
        who = students.person(by.record, case.students[0])
        by.late(who, use=True, days=int(days) if days else None, reason=reason)

    return {
        "mark": mark,
        "uphold": lambda by: by.settle(case.id, reason, upheld=True, points=points or "100%"),
        "assign": lambda by: by.assign(case.id, student=student, version=version, item=item, reason=reason),
        "use": partial(use_late, days=days),
        "waive": partial(use_late, days="0"),
        "dismiss": lambda by: by.dismiss(case.id, reason),
        **{each: partial(Decide.assign, id=case.id, sheet=each, reason=reason) for each in WorkedOn},
    }


def _box_of(action: str, case: Case) -> str:
    assigned = "item" if case.kind is CaseKind.HEADING else "student"
    return {"mark": "points", "uphold": "points", "use": "days", "assign": assigned}.get(action, "")


def _effects(exam: Exam, action: Action) -> list[Effect]:
    """Nothing for an action that would be refused."""
    with suppress(AutograderError):
        return effects.effects(exam, action)
    return []


def _seen(found: list[Effect]) -> str:
    return digest([(each.student.key, each.before, each.after, len(each.marks)) for each in found])


def _refuse_unseen_losses(found: list[Effect]) -> None:
    losers = [str(each.student) for each in found if each.replaces_work]
    if losers and request.form.get("effect_seen") != _seen(found):
        raise AutograderError(
            f"Not assigned yet: this replaces work of {', '.join(losers)}. See what would change, and assign "
            "it again if that is right."
        )
