// What the Typst written by autograder.markup needs.

// A function that names a whole module has all of it hashed, for each document.
#import math: class as math-class, display, equation, vec
#import calc: min

#set list(indent: 0.8em)
#set enum(indent: 0.8em)
#show link: underline
#show quote: set block(above: 1.2em, below: 1.2em)
#show raw.where(block: true): set block(inset: (left: 1em))

// A column of prose can wrap, but numbers can't: where even so the columns would not fit, the type shrinks.
#let shrunk(count, cells, room, body) = {
  let (prose, insets) = (7 * text.size, 1.2 * text.size)
  if count <= 3 or count * (prose + insets) <= room { return body }
  let columns = array.zip(..cells.chunks(count))
  let needed = columns.map(column => min(measure(stack(..column)).width, prose) + insets).sum()
  set text(size: min(1, 0.99 * room / needed) * 1em)
  body
}

// The columns and rows are guesses, which spare measuring each cell wherever they fit.
#let booktabs(alignments, header, columns: none, rows: auto, ..cells) = layout(room => {
  let sized(columns, rows) = align(center, table(
    columns: columns,
    rows: rows,
    align: alignments.map(side => side + horizon),
    stroke: none,
    inset: (x: 0.6em, y: 0.4em),
    table.hline(stroke: 0.08em),
    ..if header.len() > 0 { (table.header(..header), table.hline(stroke: 0.05em)) },
    ..cells,
    table.hline(stroke: 0.08em),
  ))
  if columns != none and columns.sum().to-absolute() <= room.width { return sized(columns, rows) }
  shrunk(alignments.len(), header + cells.pos(), room.width, sized(alignments.len(), auto))
})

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

// Typst reuses what it set for the last student only if the source has the same shape. A string is one
// token whatever it holds, so texts and lists arrive as strings.
#let evaluated(source) = eval(source, scope: (
  booktabs: booktabs, fitted: fitted, tinted: tinted, textbf: textbf, textit: textit, stacked: stacked,
  boxed: boxed, ruled: ruled, unseen: unseen,
))
