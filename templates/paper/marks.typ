// What makes a page scannable: corner marks, the sheet's code, the page's number, and a note of where answers go.
// Scans are read at the places given here, so leave them as they are.
{% set frame = sheet_frames[cover.paper] %}
#set page(background: {
  let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
  {% for x, y in frame.marks.corners %}
  at({{ x }} - 2.46, {{ y }} - 2.46, circle(radius: 2.46mm, stroke: 1.08mm))
  at({{ x }} - 0.96, {{ y }} - 0.96, circle(radius: 0.96mm, fill: black))
  {% endfor %}
  at({{ frame.code.x }}, {{ frame.code.y }}, context for code in query(<page-code>) {
    image(bytes(code.value.svg), format: "svg", width: {{ frame.code.width }} * 1mm)
  })
  at({{ frame.counter.x }}, {{ frame.counter.y }}, context {
    let bits = 4 * here().page() + calc.rem(here().page(), 3)
    curve(stroke: 1.5mm, ..range(10).map(pair => (
      curve.move((0.75mm + (2 * pair + bits.bit-rshift(9 - pair).bit-and(1)) * 1.5mm, 0mm)),
      curve.line((0mm, 2mm), relative: true),
    )).flatten())
  })
  // A scan that loses this pale bar may have lost pencil too.
  at({{ frame.counter.x + frame.counter.width + 2 }}, {{ frame.counter.y }}, rect(width: 6mm, height: 2mm, fill: luma(85%)))
})

// Notes the place at which it stands, and the size of what starts there.
#let noted(form, item: "", value: "", width: 0pt, height: 0pt) = [#metadata((
  form, item, value, width.mm(), height.mm(),
))<place>]

// Starts the stretch of the page in which the working for the next answers is looked for.
#let working-area = noted("area")

// A box for an item's answer. `kind` is the name of its answer kind.
#let answer-frame(item, kind, width, height) = box(width: width, height: height, stroke: 0.5pt,
  noted("box", item: item, value: kind, width: width, height: height),
)

// What is ticked to choose an option. `value` is what a student would type for it.
#let option-mark(item, value, multiple) = box(
  width: 4mm, height: 4mm, baseline: 0.8mm, stroke: 0.5pt, radius: if multiple { 0pt } else { 50% },
  noted(if multiple { "many" } else { "one" }, item: item, value: value, width: 4mm, height: 4mm),
)

// A line for the student's "name" or "id".
#let identity-line(form, width) = box(width: width, height: 7mm, baseline: 0.8mm, stroke: (bottom: 0.4pt),
  noted(form, width: width, height: 7mm),
)

// The places leave with the PDF, as its keywords, since asking Typst for them would set the sheet again.
#let export-places = context {
  let places = query(<place>).map(note => {
    let (page, x, y) = note.location().position()
    (page, calc.round(x.mm(), digits: 2), calc.round(y.mm(), digits: 2), note.value)
  })
  set document(keywords: json.encode((query(<page-code>).map(code => code.value.text), places), pretty: false))
}
