{## Template edition 2 #}
{% extends "solution.typ" %}
{% from "verdicts.txt" import names %}

{% block edition %}"Feedback"{% endblock %}

{% block summary %}
#let tints = (full: rgb("#1a6b3c"), partial: rgb("#8a5a00"), "none": rgb("#a12622"))
// Typst takes no data URL, but an SVG does.
#let scanned(url) = context {
  let svg = bytes("<svg xmlns='http://www.w3.org/2000/svg'><image href='" + url + "'/></svg>")
  let picture = image.with(svg, format: "svg", alt: "Your answer, as it was scanned")
  picture(width: calc.min(0.65 * measure(picture()).width, 9cm))
}
#let explained(rubric, reason) = {
  let items = rubric.map(((points, words)) => strong(points) + h(0.5em) + words)
  (..items, reason).filter(line => line != none).join(linebreak())
}
#let marked(verdict, standing, score, answer, read-as, reason, scan, is-scanned) = block(
  width: 100%, inset: 0.6em, fill: luma(96%), stroke: (left: 2.5pt + tints.at(standing)), {
    text(fill: tints.at(standing), weight: "bold", verdict) + h(1fr) + score
    if scan != "" {
      let read = if answer == "" [Your sheet was read as empty.] else [
        Your sheet was read as #text(font: "DejaVu Sans Mono", 8.5pt, answer)
      ]
      block(above: 0.6em, grid(columns: (auto, 1fr), column-gutter: 1em, scanned(scan), read + parbreak() + reason))
    } else if answer != "" {
      linebreak() + if is-scanned [Your sheet was read as ] else [You wrote ]
      text(font: "DejaVu Sans Mono", 8.5pt, answer)
      if read-as != none and not is-scanned [, read as #read-as]
    }
    if reason != none and scan == "" { linebreak() + reason }
  },
)
#align(center, rect(stroke: 0.6pt, inset: 0.8em, text(12pt, strong({{ cover.score }}))))
{% for note in cover.notes %}
#align(center, {{ note }})
{% endfor %}
{% if script %}{% include "script.typ" %}{% endif %}
{% endblock %}

{% block score %}{{ question.earned }} + " of " + points({{ question.points }}){% endblock %}

{% block mark %}marked({{ names[p.mark.verdict] if p.mark.points else "Marked with the whole problem" }}, {{ p.mark.standing }}, {{ p.mark.points and p.mark.points ~ " of " ~ p.points }}, {{ p.mark.answer }}, {{ p.mark.read_as }}, explained({{ p.mark.rubric }}, {{ p.mark.reason }}), {{ p.mark.image }}, {{ p.mark.is_scanned }}){% if p.mark.drawing %} + {{ p.mark.drawing }}{% endif %}{% endblock %}
