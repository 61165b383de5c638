"""What the students' views share: their blueprint, the sitting that an address names, and what a script sent."""

from io import BytesIO
from typing import Annotated, Any, TypeVar

from flask import Blueprint, abort, request, send_file
from pydantic import BaseModel, Field, ValidationError
from werkzeug import Response

from autograder.answers.kinds.written import MAX_LENGTH
from autograder.files import safe_name
from autograder.issuing.documents import Job
from autograder.web.caller import caller
from autograder.web.course_files import Served
from autograder.web.sitting import Phase, Sitting

Model = TypeVar("Model", bound=BaseModel)
Text = Annotated[str, Field(max_length=MAX_LENGTH)]
Edits = dict[str, tuple[Text, Annotated[int, Field(ge=0, lt=2**53)]]]
"""By item: its text, and when that was typed."""

pages = Blueprint("student", __name__)


def sent(model: type[Model]) -> Model:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, "The request is not what a sheet sends. Reload the page.")


def missing() -> Any:
    abort(404, "There is nothing here for you now.")


def sitting_of(served: Served) -> Sitting:
    me = caller()
    return Sitting(me.connection.exam(served), me.records, me.site.clock())


def find(name: str) -> tuple[Served, Sitting]:
    """What is hidden looks just like what does not exist."""
    served = caller().site.files.get(name) or missing()
    sitting = sitting_of(served)
    return (served, sitting) if sitting.phase is not Phase.HIDDEN else missing()


def rendered_pdf(job: Job) -> bytes:
    return caller().in_worker(job.render, "pdf")


def download(pdf: bytes, stem: str) -> Response:
    return send_file(BytesIO(pdf), as_attachment=True, download_name=f"{safe_name(stem)}.pdf")
