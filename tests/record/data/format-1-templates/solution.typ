{% extends "base.typ" %}

{% block edition %}"Worked solutions"{% endblock %}

{% block head %}
#let solve(letter, score, question, options, lettered, multiple, work, result, figures, mark) = part(letter, score, {
  block(below: 0.75em, text(fill: luma(25%), question))
  mark
  if lettered or options.any(option => option.why != none) {
    grid(columns: (auto, 1fr), column-gutter: 0.5em, row-gutter: 0.75em, ..options.map(option => (
      tick(option.right, multiple) + if lettered { " (" + option.value + ")" },
      option.label + if option.why != none { linebreak() + emph(option.why) },
    )).flatten())
  }
  illustrated(work + align(right, rect(stroke: 0.5pt, inset: 0.55em, result)), figures)
})
{% block summary %}{% endblock %}
{% endblock %}

{% block question %}
#statement({{ question.number }}, {{ question.title }}{% if cover.show_ids %} + h(0.6em) + text(9pt, weight: "regular", raw({{ question.id }})){% endif %}, {% block score scoped %}points({{ question.points }}){% endblock %}, {{ question.text }}, {{ question.long }}, {{ question.figures }}, {{ question.data }})
{% for p in question.parts %}
#solve({{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.options }}, {{ p.lettered }}, {{ p.multiple }}, {{ p.work }}, {{ p.result }}, {{ p.figures }}, {% block mark scoped %}none{% endblock %})
{% endfor %}
{% endblock %}
