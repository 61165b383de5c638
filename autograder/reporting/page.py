"""Gathers the findings, and writes them as one page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any
from urllib.parse import quote

import numpy as np
from markupsafe import Markup

from autograder import markup
from autograder.course import links
from autograder.course.exam import Exam
from autograder.course.materials import Materials
from autograder.course.settings import AssessmentSettings
from autograder.errors import AutograderError, Remedy, counted
from autograder.figures import Plot
from autograder.files import Written
from autograder.grading.freshness import outdated
from autograder.grading.output import tables
from autograder.marking.rarity import Numerals
from autograder.record import cases
from autograder.reporting import copying, groups, keys, measures, scripts
from autograder.reporting.items import Analysis, ItemAnalysis
from autograder.reporting.scripts import Script

_MISTAKES_SHOWN = 10
_SIZE = 250, 165


def report(exam: Exam) -> Written:
    """Write private/EXAM/report.html from the marks on record.

    If the course has a server, the report links to the sheets and answers there.
    """
    with exam.course.taking_turns():
        server = links.remembered_url(exam.course) or links.remembered_url(exam.course, "local")
        desk = server and f"{server}/instructor/assessments/{quote(exam.name)}/desk"
        page, notes = render(exam, "report/report.html", desk=desk, in_browser=False)
        return Written([exam.write(exam.private / "report.html", page.encode(errors="replace"))], notes)


def render(exam: Exam, template: str, **values: Any) -> tuple[str, list[str]]:
    """The findings in this template, and a sentence on each that needs attention."""
    grades = tables.totals(exam)
    everyone = scripts.load(exam, grades)
    if not any(script.scores for script in everyone):
        raise AutograderError(f"Nobody has a result in {exam.name} yet. {exam.advice(Remedy.GRADE_FILES)}")
    totals = {
        script: float(points / grade.max_points)
        for script in everyone
        if (points := (grade := grades[script.student]).points) is not None and grade.max_points
    }
    settings = exam.settings if exam.path.is_file() else None
    findings = _findings(everyone, totals, settings)
    renderer = Materials(exam.course.folders).renderer
    page = renderer.text(
        template,
        course=exam.course.settings.title,
        title=settings.title if settings else exam.name,
        file=exam.path.name,
        statuses=Counter(grade.status for grade in grades.values()),
        cases=cases.count(exam.record, exam.key),
        outdated=(stale := outdated(exam)),
        see_review=exam.advice(Remedy.REVIEW),
        markdown=lambda text: Markup(markup.to_html(text)),
        svg=lambda figure: Markup(figure.svg(renderer.environment)),
        **findings,
        **values,
    )
    return page, stale + _notes(findings)


def _findings(
    everyone: Sequence[Script], totals: Mapping[Script, float], settings: AssessmentSettings | None
) -> dict[str, Any]:
    analysis, listed = Analysis(everyone), settings.problem if settings else []
    entries = [[member.name or member.id or "" for member in each.pool or [each]] for each in listed]
    order = {name: place for place, name in enumerate(name for names in entries for name in names)}
    drawn = [names for names, each in zip(entries, listed, strict=True) if len(names) > (each.pick or 1)]
    versions, pools = groups.compare(totals, analysis, drawn)
    mistakes = [mistake for item in analysis.items for mistake in item.mistakes]
    shares = list(totals.values())
    return {
        "analysis": analysis,
        "problems": sorted(analysis.problems.values(), key=lambda each: order.get(each.name, len(order))),
        "scores": _scores(shares, analysis.reliability) if shares else None,
        "item_plot": _item_plot(analysis.items),
        "mistakes": sorted(mistakes, key=lambda mistake: -mistake.students)[:_MISTAKES_SHOWN],
        "versions": versions,
        "pools": pools,
        "doubts": keys.doubts(analysis.items),
        "unanswered": [item for item in analysis.items if item.unanswered],
        "matches": copying.search(everyone),
        "has_answers": any(each.is_answered for script in everyone for each in script.scores.values()),
        "has_own_numbers": _numbers_differ(everyone),
        "fewest": measures.FEWEST,
    }


def _scores(shares: Sequence[float], reliability: float | None) -> dict[str, Any]:
    lowest, lower, median, upper, highest = np.quantile(shares, [0, 0.25, 0.5, 0.75, 1])
    spread = float(np.std(shares, ddof=1)) if len(shares) > 1 else None
    alt = f"Histogram of {len(shares)} scores, from {lowest:.0%} to {highest:.0%}, with median {median:.0%}."
    percents = [round(100 * share, 9) for share in shares]
    top = max(100, 10 * ceil(max(percents) / 10))  # A bonus can take a score past 100%.
    edges = range(0, top + 1, 5 if len(shares) >= 100 else 10)
    tallest = int(np.histogram(percents, edges)[0].max())
    ticks = range(tallest + 1) if tallest < 6 else None  # No half students.
    plot = Plot(alt, "Score (%)", "Students", x_range=(0, top), size=_SIZE, y_ticks=ticks)
    return {
        "plot": plot.histogram(percents, edges),
        "mean": float(np.mean(shares)),
        "median": median,
        "quartiles": (lower, upper),
        "range": (lowest, highest),
        "spread": spread,
        "error": spread * (1 - reliability) ** 0.5
        if spread and reliability and 0 < reliability < 1
        else None,
    }


def _item_plot(items: Sequence[ItemAnalysis]) -> Plot | None:
    shown = [
        (100 * item.difficulty, item.discrimination)
        for item in items
        if item.difficulty is not None and item.discrimination is not None
    ]
    if not shown:
        return None
    xs, ys = zip(*shown, strict=True)
    alt = "Each item's discrimination against its mean score. The table below has the figures."
    span = min(-0.1, min(ys) - 0.1), max(0.6, max(ys) + 0.1)
    plot = Plot(alt, "Mean score (%)", "Discrimination", x_range=(-2, 102), y_range=span, size=_SIZE)
    return plot.hline(0, dash="dotted").points(xs, ys, filled=False)


def _numbers_differ(everyone: Sequence[Script]) -> bool:
    first: dict[str, Numerals] = {}
    return any(first.setdefault(item, key) != key for script in everyone for item, key in script.keys.items())


def _notes(findings: Mapping[str, Any]) -> list[str]:
    notes = []
    if doubts := findings["doubts"]:
        notes.append(f"Check the key of {', '.join(doubt.item.name for doubt in doubts)}.")
    if unanswered := findings["unanswered"]:
        notes.append(f"Everyone left {', '.join(item.name for item in unanswered)} blank.")
    if uneven := [each.subject for each in findings["versions"] + findings["pools"] if each.differs]:
        notes.append(f"Not everyone's sheet was equally hard: {', '.join(uneven)}.")
    if matches := findings["matches"]:
        notes.append(
            f"{counted(len(matches), 'sheet has', 'sheets have')} wrong answers that fit another sheet's numbers."
        )
    return notes
