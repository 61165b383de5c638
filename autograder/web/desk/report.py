"""The class report as a page, with links to the sheets that it flags and a button for each remedy."""

from io import BytesIO

from flask import request, send_file, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder import reporting
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.files import safe_name
from autograder.grading import Decide
from autograder.record.decisions import Drop, Gift
from autograder.web.caller import address_with, caller
from autograder.web.deciding import decide, exam_named, marking_state
from autograder.web.desk.frame import DESK, item_named, pages
from autograder.web.notices import Forms


@pages.get("/assessments/<name>/report")
def report(name: str) -> bytes:
    me, exam, findings, why_not = caller(), exam_named(name), "", ""
    values = {
        "desk": url_for(".overview", name=name),
        "forms": Forms(me.proof, address_with(), None),
        "in_browser": True,
    }
    try:
        findings = me.wait_for(lambda: me.site.jobs.run(_findings, name, values))
    except AutograderError as error:
        why_not = str(error)
    return me.page(
        "desk/report.html", exam=exam, findings=Markup(findings), why_not=why_not, **marking_state(name)
    )


@pages.get("/assessments/<name>/report.html")
def report_file(name: str) -> Response:
    me, exam = caller(), exam_named(name)
    content = me.wait_for(lambda: me.site.jobs.ask(_file, name))
    return send_file(
        BytesIO(content), as_attachment=True, download_name=f"{safe_name(exam.name)}-report.html"
    )


@pages.post(f"{DESK}/questions/<item>/drop")
def drop(name: str, item: str) -> Response:
    def record(by: Decide) -> str:
        if any(each.item == item for each in by.exam.decided(Gift if "give" in request.form else Drop)):
            raise AutograderError(f"That has been decided for {item} already.")
        by.drop(item_named(by.exam, item), request.form.get("reason", ""), give_points="give" in request.form)
        return (
            f"Everyone has the points of {item}." if "give" in request.form else f"{item} no longer counts."
        )

    return decide(name, record)


def _findings(exam: Exam, values: dict[str, object]) -> str:
    return reporting.render(exam, "report/findings.html", **values)[0]


def _file(exam: Exam) -> bytes:
    with exam.course.taking_turns():
        return reporting.report(exam).paths[0].read_bytes()
