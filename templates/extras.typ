// A sheet's cover page, and the pages that follow its questions.

// `rows` holds each problem's number and points. A long list runs on in further tables.
#let score-grid(rows, total) = {
  let rows = rows + ((strong[Total], strong(total)),)
  let count = calc.ceil(rows.len() / calc.ceil(rows.len() / 11))
  align(center, rows.chunks(count).map(chunk => box(baseline: 100%, table(
    columns: (auto, auto, if rows.len() > 22 { 1.5cm } else { 2.4cm }),
    rows: (auto, 8mm), align: center + horizon, stroke: 0.5pt, inset: (x: 0.7em, y: 0.5em),
    table.header(strong[Problem], strong[Points], strong[Score]),
    ..chunk.map(((number, points)) => ([#number], points, none)).flatten(),
  ))).join(h(1em, weak: true)))
}

#let reference(title, text, is-table) = {
  pagebreak(weak: true)
  heading(title)
  set std.text(10pt) if is-table
  // A gap after every fifth row leads the eye.
  set table(row-gutter: range(60).map(row => if row > 0 and calc.rem(row, 5) == 0 { 0.5em } else { 0em })) if is-table
  text
}

// The pages of an appended PDF are put on these. Its digest changes the sheet's code along with it.
#let empty-pages(count, digest) = for _ in range(count) {
  pagebreak()
  [#metadata(digest)]
}
