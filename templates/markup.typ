/* Template edition 2 */
// What the Typst written by autograder.markup needs.

// A function that names a whole module has all of it hashed, for each document.
#import math: class as math-class, display, equation, vec
#import calc: min

#set list(indent: 0.8em)
#set enum(indent: 0.8em)
#show link: underline
#show quote: set block(above: 1.2em, below: 1.2em)
#show raw.where(block: true): set block(inset: (left: 1em))

// A column of prose can wrap, but numbers can't. Where the columns could run into each other, the type shrinks.
#let shrunk(count, cells, room, body) = {
  let (prose, insets) = (7 * text.size, 1.2 * text.size)
  if count * prose <= room { return body }
  let columns = array.zip(..cells.chunks(count))
  let needed = columns.map(column => min(measure(stack(..column)).width, prose) + insets).sum()
  set text(size: min(1, 0.99 * room / needed) * 1em)
  body
}

#let booktabs(alignments, header, ..cells) = {
  let count = alignments.len()
  let body = align(center, table(
    columns: count,
    align: alignments.map(side => side + horizon),
    stroke: none,
    inset: (x: 0.6em, y: 0.4em),
    table.hline(stroke: 0.08em),
    ..if header.len() > 0 { (table.header(..header), table.hline(stroke: 0.05em)) },
    ..cells,
    table.hline(stroke: 0.08em),
  ))
  if count <= 3 { body } else { layout(room => shrunk(count, header + cells.pos(), room.width, body)) }
}

// A formula cut before each relation or sign that is outside all brackets.
#let terms-of(body) = {
  let (terms, depth, previous) = (([],), 0, "=")
  let operators = ("=", "≈", "≤", "≥", "<", ">", "+", "−", "±", "⋅", "×")
  for part in body.at("children", default: (body,)) {
    let symbol = part.at("base", default: part).at("text", default: "")
    if depth == 0 and symbol in operators and previous not in operators {
      terms.push(math-class("normal", "")) // An operand, so that the operator keeps its spaces.
    }
    terms.last() += part
    depth += int(symbol in ("(", "[", "{")) - int(symbol in (")", "]", "}"))
    previous = symbol
  }
  terms
}

// A display that may be wider than its column. A little too wide, it shrinks; much too wide, it
// breaks into lines, unless it has lines of its own or a term that would not fit on one.
#let fitted(body, at-most: none, alt: none) = layout(column => {
  let whole = equation(block: true, alt: alt, body)
  // Measuring costs as much as setting it.
  if at-most.to-absolute() <= column.width { return block(width: 100%, whole) }
  let width = measure(whole).width
  if width <= column.width { return block(width: 100%, whole) }
  if width > 1.15 * column.width and linebreak() not in body.at("children", default: ()) {
    let terms = terms-of(body).enumerate().map(((index, term)) => box(equation(
      alt: if index == 0 { alt } else { "continued" },
      display(term),
    )))
    if terms.all(term => measure(term).width <= column.width) {
      set par(justify: false, leading: 0.5em)
      set text(top-edge: "bounds", bottom-edge: "bounds")
      return block(width: 100%, align(center, terms.join()))
    }
  }
  block(width: 100%, scale(column.width / width * 100%, reflow: true, box(width: width, whole)))
})

#let tinted(body, colour) = text(fill: rgb(colour), body)
#let textbf(body) = text(font: "New Computer Modern", weight: "bold", body)
#let textit(body) = text(font: "New Computer Modern", style: "italic", body)
#let stacked(above, below) = vec(delim: none, above, below)
#let boxed(body) = box(stroke: 0.4pt, inset: 0.3em, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  equation(alt: "boxed", body)
})
#let ruled(across, down, sides, ..cells) = grid(
  columns: sides.len(),
  align: sides.map(side => side + horizon),
  inset: (x: 0.5em, y: 0.4em),
  ..across.map(y => grid.hline(y: y, stroke: 0.4pt)),
  ..down.map(x => grid.vline(x: x, stroke: 0.4pt)),
  ..cells.pos().map(cell => equation(alt: "cell", cell)),
)
#let unseen(body, ..extent) = box(..extent, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  hide(equation(alt: "space", body))
})

// A picture, as wide as is `wanted` or else as it is, but within its column and the page.
#let pictured(svg, alt, wanted, inline) = {
  let picture = image.with(bytes(svg), format: "svg", alt: alt)
  let fitting = layout(room => {
    let (width, height) = measure(picture())
    picture(width: min(if wanted == none { width } else { wanted }, room.width, 17cm * (width / height)))
  })
  if inline { box(fitting) } else { align(center, fitting) }
}

// A link to a data file. A PDF may hold each name only once.
#let attached(label, name, data) = {
  label + [ (the file #raw(name), which is attached to this PDF)]
  context if query(selector(<attached>).before(here())).all(earlier => earlier.value != name) {
    pdf.attach(name, bytes(data), mime-type: "text/csv", description: label)
  }
  [#metadata(name)<attached>]
}

// Where an answer box stands in a text. The sheet's template draws it.
#let cell-box(..part) = [#metadata(part.pos())<cell-box>]

// Typst reuses what it set for the last student only if the source has the same shape. A string is one
// token whatever it holds, so texts arrive as strings.
#let evaluated(source) = eval(source, scope: (
  booktabs: booktabs, fitted: fitted, tinted: tinted, textbf: textbf, textit: textit, stacked: stacked,
  boxed: boxed, ruled: ruled, unseen: unseen, pictured: pictured, attached: attached, cell-box: cell-box,
))
