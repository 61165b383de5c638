{## Template edition 2 #}
{% include "paper/marks.typ" %}
{% extends "base.typ" %}

{% block header %}{% if cover.extras.cover_page %}context if here().page() > 1 {% endif %}[
  Name: #if {{ cover.name }} == "" { identity-line("name", 6cm) } else { {{ cover.name }} } #h(1.2em)
  ID: #if {{ cover.id }} == "" { identity-line("id", 4cm) } else { {{ cover.id }} }
  #h(1fr) #if version == none { title } else { strong(version) }
]{% endblock %}

{% block above_title %}{% if cover.extras.cover_page %}#v(1cm){% endif %}{% endblock %}

{% block head %}
#export-places
#let answer-box(item, kind, symbol, hint, width, height) = grid(
  columns: (auto, width), column-gutter: if symbol == none { 0pt } else { 0.4em }, row-gutter: 0.35em,
  align: (right + horizon, right),
  symbol, {
    let frame(width) = answer-frame(item, kind, width, height * 1mm)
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

#let ask(item, kind, letter, score, question, symbol, hint, options, lettered, multiple, width, height, room) = {
  let space = v(room * 1.8em)
  // Without it, "none" could not be told from no answer.
  let none-of-these = if multiple { box(option-mark(item, "none", true) + h(0.5em) + [None of these]) }
  let tick-all = text(8pt, fill: faint)[tick all that apply]
  part(letter, score, working-area + if lettered {
    question
    // As tall as a mark, so that a label's first line stands beside it.
    let strut = box(height: 4mm, baseline: 0.8mm)
    grid(columns: (auto, auto, 1fr), column-gutter: 0.5em, row-gutter: 0.75em, ..options.map(option => (
      option-mark(item, option.value, multiple), strut + "(" + option.value + ")", strut + option.label,
    )).flatten())
    if multiple { block(above: 0.75em, none-of-these + h(1fr) + tick-all) }
  } else if options.len() > 0 {
    question
    align(right, options.map(option => box[#option-mark(item, option.value, multiple) #option.label]).join(h(2.2em))
      + if multiple { h(2.2em) + none-of-these })
    if multiple { align(right, tick-all) }
  } else if width == 0 {
    question
    space
    answer-box(item, kind, symbol, hint, 1fr, height)
  } else if width > 50 and symbol != none {
    question
    space
    align(right, answer-box(item, kind, symbol, hint, width * 1mm, height))
  } else {
    grid(columns: (1fr, auto), column-gutter: 1.2em, align: (top, bottom), question + space + v(1em),
      answer-box(item, kind, symbol, hint, width * 1mm, height))
  })
}

// Typst moves a run of sticky blocks to the next page if it does not fit on this one, unless it starts a page.
#let kept-with-next(body) = {
  set block(sticky: true)
  body
}

// Such a run breaks anywhere once it has filled a page, so the last two parts become one block if both are small.
#let parts(is-whole, ends-small, ..listed) = {
  let (listed, cut) = (listed.pos(), calc.max(listed.pos().len() - 2, 0))
  let (others, ending) = (listed.slice(0, cut).join(), listed.slice(cut))
  if is-whole { kept-with-next(others) } else { others }
  if ends-small {
    block(breakable: false, width: 100%, above: 1.1em, ending.join())
  } else {
    kept-with-next(ending.slice(0, -1).join()) + ending.last()
  }
}

{% if references or cover.extras.cover_page or cover.extras.append %}
{% include "extras.typ" %}

{% endif %}
{% if cover.extras.cover_page %}
#block(above: 2.5em, below: 2.5em, width: 100%, align(center, text(12pt, grid(
  columns: 2, column-gutter: 0.8em, row-gutter: 1em, align: (right + bottom, left + bottom),
  [Name:], if {{ cover.name }} == "" { identity-line("name", 9cm) } else { strong({{ cover.name }}) },
  [ID:], if {{ cover.id }} == "" { identity-line("id", 9cm) } else { strong({{ cover.id }}) },
))))
{% endif %}
#block(stroke: (y: 0.5pt), inset: (y: 0.9em), width: 100%, above: 1.2em, {
  {{ instructions }}
  par(text(9.5pt)[There #if {{ total }} == "1" [is] else [are] #points({{ total }}) in all{% if bonus != "0" %}, and a bonus of #{{ bonus }} on top{% endif %}. {% include "rules.txt" %}])
})
{% if cover.extras.cover_page %}
#v(1.5em)
#score-grid(({% for each in questions %}({{ each.number }}, {{ each.points }}), {% endfor %}), {{ total if bonus == "0" else total ~ " + " ~ bonus ~ " bonus" }})
#pagebreak()
{% endif %}
{% endblock %}

{##
  A problem stays on one page, and one that is too long for that starts on a fresh one. Below the title it can't, as
  that would leave the first page empty. The last two parts always stay together.
#}
{% block question %}
{% set is_whole = cover.extras.cover_page or question is not sameas questions[0] %}
{% if is_whole %}#kept-with-next[{% endif %}
#statement({{ question.number }}, working-area + {{ question.title }}, points({{ question.points }}), {{ question.text }}, {{ question.long }}, {{ question.figures }}, {{ question.data }})
{% if is_whole %}]{% endif %}

#parts({{ is_whole }}, {{ question.ends_small }},
{% for p in question.parts %}
{% if p.shared %}
  shared(working-area + {{ p.shared.text }} + v({{ p.shared.room }} * 1.8em)),
{% endif %}
{% if p.axes %}
  sketch({{ p.item }}, {{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.axes }}),
{% elif not p.in_shared %}
  ask({{ p.item }}, {{ p.kind }}, {{ p.letter }}, {{ p.points }}, {{ p.ask }}, {{ p.symbol }}, {{ p.hint }}, {{ p.options }}, {{ p.lettered }}, {{ p.multiple }}, {{ p.width }}, {{ p.height }}, {{ p.room }}),
{% endif %}
{% endfor %}
)
{% if question is sameas questions[-1] %}
{% for each in references %}
#reference({{ each.title }}, {{ each.text }}, {{ each.is_table }})
{% endfor %}
{% for each in cover.extras.appended %}
#empty-pages({{ each.pages }}, {{ each.digest }})
{% endfor %}
{% endif %}
{% endblock %}
