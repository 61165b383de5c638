{% include "paper/marks.typ" %}
{% extends "base.typ" %}

{% block header %}[
  Name: #if {{ cover.name }} == "" { identity-line("name", 6cm) } else { {{ cover.name }} } #h(1.2em)
  ID: #if {{ cover.id }} == "" { identity-line("id", 4cm) } else { {{ cover.id }} }
  #h(1fr) #if version == none { title } else { strong(version) }
]{% endblock %}

{% block head %}
#export-places
#let answer-box(item, kind, symbol, hint, width, lines) = grid(
  columns: (auto, width), column-gutter: if symbol == none { 0pt } else { 0.4em }, row-gutter: 0.35em,
  align: (right + horizon, right),
  symbol, {
    let frame(width) = answer-frame(item, kind, width, 3mm + lines * 8mm)
    if width == 1fr { layout(room => frame(room.width)) } else { frame(width) }
  },
  none, text(8pt, fill: faint, hint),
)

#show <cell-box>: note => {
  let (item, kind, letter, score, hint) = note.value
  box(baseline: 6mm, grid(
    columns: 2, column-gutter: 0.3em, row-gutter: 0.3em, align: right + horizon,
    "(" + letter + ")", answer-frame(item, kind, 2.4cm, 10mm),
    grid.cell(colspan: 2, text(8pt, fill: faint, hint + " [" + score + "]")),
  ))
}

#let sketch(item, letter, score, question, axes) = part(letter, score, {
  let (width, height) = (axes.width * 1pt, axes.height * 1pt)
  working-area + question
  align(center, box(width: width, height: height, {
    place(noted("box", item: item, value: "written", width: width, height: height))
    picture(axes)
  }))
})

#let ask(item, kind, letter, score, question, symbol, hint, options, lettered, multiple, wide, lines, room) = {
  let space = v(room * 1.8em)
  part(letter, score, working-area + if lettered {
    question
    grid(columns: (auto, auto, 1fr), column-gutter: 0.5em, row-gutter: 0.75em, align: horizon, ..options.map(option => (
      option-mark(item, option.value, multiple), "(" + option.value + ")", option.label,
    )).flatten())
    if multiple { block(text(8pt, fill: faint, hint)) }
  } else if options.len() > 0 {
    question
    align(right, options.map(option => box[#option-mark(item, option.value, multiple) #option.label]).join(h(2.2em)))
    if multiple { align(right, text(8pt, fill: faint, hint)) }
  } else if wide {
    question
    space
    answer-box(item, kind, symbol, hint, 1fr, lines)
  } else {
    grid(columns: (1fr, auto), column-gutter: 1.2em, align: (top, bottom), question + space + v(1em),
      answer-box(item, kind, symbol, hint, 4.2cm, lines))
  })
}

#block(stroke: (y: 0.5pt), inset: (y: 0.9em), width: 100%, above: 1.2em, {
  {{ instructions }}
  par(text(9.5pt)[There #if {{ total }} == "1" [is] else [are] #points({{ total }}) in all{% if bonus != "0" %}, and a bonus of #{{ bonus }} on top{% endif %}. {% include "rules.txt" %}])
})
{% endblock %}

{% block question %}
#statement({{ question.number }}, working-area + {{ question.title }}, points({{ question.points }}), {{ question.text }}, {{ question.long }}, {{ question.figures }}, {{ question.data }})
{% for p in question.parts %}
{% if p.shared %}
#shared(working-area + {{ p.shared.text }} + v({{ p.shared.room }} * 1.8em))
{% endif %}
{% if p.axes %}
#sketch({{ p.item }}, {{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.axes }})
{% elif not p.in_shared %}
#ask({{ p.item }}, {{ p.kind }}, {{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.symbol }}, {{ p.hint }}, {{ p.options }}, {{ p.lettered }}, {{ p.multiple }}, {{ p.wide }}, {{ p.lines }}, {{ p.room }})
{% endif %}
{% endfor %}
{% endblock %}
