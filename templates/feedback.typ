{% extends "solution.typ" %}
{% from "verdicts.txt" import names %}

{% block edition %}"Feedback"{% endblock %}

{% block summary %}
#let tints = (full: rgb("#1a6b3c"), partial: rgb("#8a5a00"), "none": rgb("#a12622"))
#let marked(verdict, standing, score, answer, read-as, reason) = block(
  width: 100%, inset: 0.6em, fill: luma(96%), stroke: (left: 2.5pt + tints.at(standing)), {
    text(fill: tints.at(standing), weight: "bold", verdict) + h(1fr) + score
    if answer != "" {
      linebreak() + [You wrote #text(font: "DejaVu Sans Mono", 8.5pt, answer)]
      if read-as != none [, read as #read-as]
    }
    if reason != none { linebreak() + reason }
  },
)
#align(center, rect(stroke: 0.6pt, inset: 0.8em, text(12pt, strong({{ cover.score }}))))
{% for note in cover.notes %}
#align(center, {{ note }})
{% endfor %}
{% endblock %}

{% block score %}{{ question.earned }} + " of " + points({{ question.points }}){% endblock %}

{% block mark %}marked({{ names[p.mark.verdict] }}, {{ p.mark.standing }}, {{ p.mark.points ~ " of " ~ p.points }}, {{ p.mark.answer }}, {{ p.mark.read_as }}, {{ p.mark.reason }}){% endblock %}
