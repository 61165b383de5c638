{% extends "base.typ" %}

{% block header %}[
  Name: #if {{ cover.name }} == "" { blank(5cm) } else { {{ cover.name }} } #h(1.2em)
  ID: #if {{ cover.id }} == "" { blank(2.6cm) } else { {{ cover.id }} }
  #h(1fr) #if version == none { title } else { strong(version) }
]{% endblock %}

{% block head %}
#let answer-box(symbol, hint, width, lines) = grid(
  columns: (auto, width), column-gutter: if symbol == none { 0pt } else { 0.4em }, row-gutter: 0.35em,
  align: (right + horizon, right),
  symbol, rect(width: 100%, height: 0.7em + lines * 1.6em, stroke: 0.6pt),
  none, text(8pt, fill: faint, hint),
)

#let ask(letter, score, question, symbol, hint, options, lettered, multiple, wide, lines, room) = {
  let space = v(room * 1.8em)
  part(letter, score, if lettered {
    question
    grid(columns: (auto, auto, 1fr), column-gutter: 0.5em, row-gutter: 0.75em, ..options.map(option => (
      tick(false, multiple), "(" + option.value + ")", option.label,
    )).flatten())
    if multiple { block(text(8pt, fill: faint, hint)) }
  } else if options.len() > 0 {
    question
    align(right, options.map(option => box[#tick(false, multiple) #option.label]).join(h(1.5em)))
    if multiple { align(right, text(8pt, fill: faint, hint)) }
  } else if wide {
    question
    space
    answer-box(symbol, hint, 1fr, lines)
  } else {
    grid(columns: (1fr, auto), column-gutter: 1.2em, align: (top, bottom), question + space + v(1em),
      answer-box(symbol, hint, 3.6cm, lines))
  })
}

#block(stroke: (y: 0.5pt), inset: (y: 0.9em), width: 100%, above: 1.2em, {
  {{ instructions }}
  par(text(9.5pt)[There are #points({{ total }}) in all. {% include "rules.txt" %}])
})
{% endblock %}

{% block question %}
#statement({{ question.number }}, {{ question.title }}, points({{ question.points }}), {{ question.text }}, {{ question.long }}, {{ question.figures }}, {{ question.data }})
{% for p in question.parts %}
#ask({{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.symbol }}, {{ p.hint }}, {{ p.options }}, {{ p.lettered }}, {{ p.multiple }}, {{ p.wide }}, {{ p.lines }}, {{ p.room }})
{% endfor %}
{% endblock %}
