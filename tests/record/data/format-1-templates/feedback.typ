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
#let marked(verdict, standing, score, answer, read-as, reason, scan) = block(
  width: 100%, inset: 0.6em, fill: luma(96%), stroke: (left: 2.5pt + tints.at(standing)), {
    text(fill: tints.at(standing), weight: "bold", verdict) + h(1fr) + score
    if scan != "" {
      let read = if answer == "" [Your sheet was read as empty.] else [
        Your sheet was read as #text(font: "DejaVu Sans Mono", 8.5pt, answer)
      ]
      block(above: 0.6em, grid(columns: (auto, 1fr), column-gutter: 1em, scanned(scan), read + parbreak() + reason))
    } else if answer != "" {
      linebreak() + [You wrote #text(font: "DejaVu Sans Mono", 8.5pt, answer)]
      if read-as != none [, read as #read-as]
    }
    if reason != none and scan == "" { linebreak() + reason }
  },
)
#align(center, rect(stroke: 0.6pt, inset: 0.8em, text(12pt, strong({{ cover.score }}))))
{% for note in cover.notes %}
#align(center, {{ note }})
{% endfor %}
{% endblock %}

{% block score %}{{ question.earned }} + " of " + points({{ question.points }}){% endblock %}

{% block mark %}marked({{ names[p.mark.verdict] }}, {{ p.mark.standing }}, {{ p.mark.points ~ " of " ~ p.points }}, {{ p.mark.answer }}, {{ p.mark.read_as }}, {{ p.mark.reason }}, {{ p.mark.image }}){% endblock %}
