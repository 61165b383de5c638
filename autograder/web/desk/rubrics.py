"""The forms that change a rubric. Each stands beside one answer, and returns to it."""

from flask import request
from werkzeug import Response

from autograder.desk import Changed, Script, add_rubric_item, edit_rubric_item, remove_rubric_item
from autograder.errors import counted
from autograder.grading import Decide
from autograder.web.desk.answers import ANSWER
from autograder.web.desk.frame import decide_at_desk, pages
from autograder.web.guard import for_markers


@pages.post(f"{ANSWER}/rubric")
@for_markers
def add_to_rubric(name: str, key: int, item: str) -> Response:
    def add(by: Decide) -> str:
        add_rubric_item(by, Script(by.exam, key).answer(item), *_entered())
        return "The item is in the rubric."

    return decide_at_desk(name, add)


@pages.post(f"{ANSWER}/rubric/<id>")
@for_markers
def edit_rubric(name: str, key: int, item: str, id: str) -> Response:
    def edit(by: Decide) -> str:
        answer = Script(by.exam, key).answer(item)
        if request.form.get("seen") != answer.seen_of_rubric(id):
            raise Changed(
                "Not recorded: someone has changed this item meanwhile. Save again if yours should count."
            )
        if "remove" in request.form:
            remove_rubric_item(by, answer, id)
        else:
            edit_rubric_item(by, answer, id, *_entered())
        done = "removed" if "remove" in request.form else "changed" if by.made else "as it was"
        return (
            f"The item is {done}."
            + f" The marks of {counted(len(by.touched), 'student')} follow it." * bool(by.touched)
        )

    return decide_at_desk(name, edit)


def _entered() -> tuple[str, str]:
    return request.form.get("worth", ""), request.form.get("words", "")
