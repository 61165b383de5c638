// Bubble answer pages. Scans are read at the positions given here, so change words, never places or sizes.
{% include "markup.typ" %}

#let dot = 1mm / {{ geometry.DOTS_PER_MM }}
#let (pitch, radius, writing) = ({{ geometry.PITCH }}, {{ geometry.RADIUS }}, {{ geometry.WRITING }})
#let (area-width, area-height) = ({{ geometry.WIDTH }}, {{ geometry.HEIGHT }})
#let (paper-width, paper-height) = if {{ cover.paper }} == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }

#set document(title: {{ cover.title }} + ": answer sheet", date: none)
#set text(font: "New Computer Modern", size: 9pt, lang: "en", hyphenate: false)
#set page(width: paper-width, height: paper-height, margin: (
  x: (paper-width - area-width * dot) / 2, y: (paper-height - area-height * dot) / 2,
))

#let at(x, y, body) = place(top + left, dx: x * dot, dy: y * dot, body)
#let disc(x, y, size, ..style) = at(x - size, y - size, circle(radius: size * dot, ..style))
#let centred(x, y, body) = at(x - 12, y - 12, box(width: 24 * dot, height: 24 * dot, align(center + horizon, body)))
#let blank(width) = box(width: width, height: 0.8em, stroke: (bottom: 0.4pt))

// One line, which shrinks rather than run into something that is read.
#let within(width, body) = context {
  let natural = measure(body).width
  if natural <= width * dot { box(body) } else {
    scale(width * dot / natural * 100%, reflow: true, box(width: natural + 1pt, body))
  }
}

// Pale, so that a light pencil still stands out from them.
#let pale(symbol) = text(font: "DejaVu Sans Mono", 6pt, fill: luma(58%), top-edge: "bounds", bottom-edge: "bounds",
  if symbol == "." { "•" } else { symbol })

#let bubbles(symbols, grid, room) = for (row, symbol) in symbols.enumerate() {
  disc(0, row * pitch, radius, stroke: 0.16mm)
  if not grid {
    at(17, row * pitch - 6, within(room, if symbol == "{}" { emph[none] } else { symbol }))
  } else if symbol == "-" {
    at(-5, 20, rotate(-90deg, reflow: true, text(8pt)[minus sign]))
  } else {
    centred(0, row * pitch, pale(symbol))
  }
}

#let frame(width, height, columns, grid) = {
  at(0, 0, rect(width: width * dot, height: height * dot, stroke: 0.3mm))
  if grid { at(0, writing, line(length: width * dot, stroke: 0.12mm)) }
  for (index, (x, y, symbols)) in columns.enumerate() {
    if grid and index > 0 { at(x - pitch / 2, 0, line(angle: 90deg, length: writing * dot, stroke: 0.12mm)) }
    at(x, y, bubbles(symbols, grid, width / columns.len() - 42))
  }
}

#let panel(p) = {
  at(p.x, p.y - 21, within(calc.max(p.width, 200), [#text(10.5pt, strong(p.label)) #h(0.3em) #text(8pt, p.caption)]))
  at(p.x, p.y, frame(p.width, p.height, p.columns, p.grid))
  for (x, y, symbol) in p.marks {
    disc(x, y, radius, fill: black)
    if p.grid { centred(x, p.y + writing / 2, text(13pt, if symbol == "-" { "−" } else { symbol })) }
  }
  if p.written != "" { at(p.x + 15, p.y + 15, box(width: (p.width - 30) * dot, text(11pt, p.written))) }
}

#let qr(modules, size) = curve(fill: black, ..modules.map(((x, y)) => (
  curve.move((x * size, y * size)),
  ..((size, 0mm), (0mm, size), (-size, 0mm)).map(step => curve.line(step, relative: true)),
  curve.close(mode: "straight"),
)).flatten())

#let sheet(page, total) = {
  for (x, y) in {{ geometry.CORNERS }} {
    disc(x, y, 20.5, stroke: 9 * dot)
    disc(x, y, 8, fill: black)
  }
  at({{ geometry.CODE_X }}, {{ geometry.CODE_Y }}, qr(page.modules, {{ geometry.CODE_SIZE }} * dot / 21))
  at(70, 6, within(670, text(13pt)[
    #strong({{ cover.title }})
    #if {{ cover.version }} != "" [· Version #{{ cover.version }}]
    · #if {{ is_key }} [*Key*] else [Answer sheet] · page #page.number of #total
    #if {{ cover.draft }} [· *Draft: not issued*]
  ]))
  at(70, 44, within(670, text(11pt)[
    Name: #if {{ cover.name }} == "" { blank(7cm) } else { strong({{ cover.name }}) } #h(1em)
    ID: #if {{ cover.id }} == "" { blank(3.5cm) } else { strong({{ cover.id }}) }
  ]))
  at(0, 76, box(width: 740 * dot, text(8pt, par(leading: 0.45em)[
    Only this sheet is marked. Write each number in the boxes, one digit or point a box, and fill the bubble below
    each completely, in pen or pencil. To change an answer, erase it or cross it out and fill the right bubble: a
    person will then look at it.
    #if {{ cover.version }} != "" [*Bubble who you are on every page.*]
  ])))
  page.panels.map(panel).join()
  at(70, area-height - 30, within(810, text(8pt)[#{{ cover.course }} #h(1em) #raw(page.code)]))
}

#let pages = {{ pages }}
#pages.map(page => pdf.artifact(sheet(page, pages.len()))).join(pagebreak())
