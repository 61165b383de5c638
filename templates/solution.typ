{## Template edition 2 #}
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
  illustrated(work + if result != none { align(right, block(breakable: false, stroke: 0.5pt, inset: 0.55em, result)) }, figures)
})
{% if cover.show_ids %}
#let listed(number, name, id) = context {
  let start = query(selector(heading)).at(number - 1).location()
  block(above: 0.6em, link(start, grid(
    columns: (1.8em, 1fr, auto, 2.4em), align: (left, left, right, right),
    [#number.], name, text(8pt, raw(id)), [#start.page()],
  )))
}
#[
#show underline: it => it.body
{% for question in questions %}
{% if loop.changed(question.topic) %}
#block(above: 1.4em, sticky: true, strong({{ question.topic | replace("-", " ") | capitalize }}))
{% endif %}
#listed({{ question.number }}, {{ question.title }}, {{ question.id }})
{% endfor %}
]
#pagebreak()
{% endif %}
{% block summary %}{% endblock %}
{% endblock %}

{% block question %}
#statement({{ question.number }}, {{ question.title }}{% if cover.show_ids %} + h(0.6em) + text(9pt, weight: "regular", raw({{ question.id }})){% endif %}, {% block score scoped %}points({{ question.points }}){% endblock %}, {{ question.text }}, {{ question.long }}, {{ question.figures }}, {{ question.data }})
{% for p in question.parts %}
{% if loop.revindex == 2 %}#[#set block(sticky: true){% endif %}

{% if p.shared %}
#shared({{ p.shared.text }})
{% endif %}
#solve({{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.options }}, {{ p.lettered }}, {{ p.multiple }}, {{ p.work }}, {{ p.result }}, {{ p.figures }}, {% block mark scoped %}none{% endblock %})
{% if loop.revindex == 2 %}]{% endif %}

{% endfor %}
{% endblock %}
