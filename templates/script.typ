// The student's scanned pages with their marks. Lengths are in hundredths of the picture's width.
{% from "verdicts.txt" import names %}
#let (paper-width, notes-width) = (13.6cm, 5.3cm)
#let unit = paper-width / 100

#let note(label, verdict, standing, score, answer, reason) = block(
  width: notes-width, spacing: 0pt, inset: (x: 0.5em, y: 0.45em), fill: luma(96%), stroke: (left: 2pt + tints.at(standing)), {
    grid(columns: (1fr, auto), column-gutter: 0.5em, text(fill: tints.at(standing), weight: "bold", label + " " + verdict), score)
    if answer != "" { par[Read as #text(font: "DejaVu Sans Mono", 7pt, answer)] }
    reason
  },
)

#let marked-page(caption, url, size, boxes) = pad(x: -1.05cm, {
  set text(8pt)
  set par(spacing: 0.55em, leading: 0.5em)
  let (width, height) = size.map(str)
  let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " + width + " " + height + "'><image href='" + url + "'/></svg>"
  // Only a picture with no boxes can be so long that it must shrink.
  let paper = image(bytes(svg), format: "svg", alt: caption + ", as it was scanned",
    width: calc.min(paper-width, 20cm * size.at(0) / size.at(1)))
  block(sticky: true, below: 0.6em, text(10pt, strong(caption)))
  grid(columns: (paper-width, notes-width), column-gutter: 2mm,
    block(stroke: 0.4pt + luma(60%), outset: 0.3pt, breakable: false, {
      paper
      for ((x, y, width, height), label, _, standing, ..) in boxes {
        let tint = tints.at(standing)
        place(top + left, dx: x * unit, dy: y * unit, box(width: width * unit, height: height * unit, stroke: 1pt + tint, radius: 2pt,
          place(top + right, dy: -1.15em, box(fill: tint, inset: 2pt, text(6.5pt, fill: white, weight: "bold", label)))))
      }
    }),
    context {
      let reached = 0pt
      for ((_, y, ..), ..mark) in boxes {
        let (own, gap) = (note(..mark), calc.max(y * unit - reached, 2pt))
        v(gap) + own
        reached += gap + measure(own).height
      }
    },
  )
})

{% for page in script %}
#marked-page({{ page.caption }}, {{ page.url }}, {{ page.size }}, (
{% for box in page.boxes %}
{% set p = box.part %}
  ({{ box.place }}, {{ p.label }}, {{ names[p.mark.verdict] if p.mark.points else "Marked with the whole problem" }}, {{ p.mark.standing }}, {{ p.mark.points and p.mark.points ~ " of " ~ p.points }}, {{ p.mark.answer }}, explained({{ p.mark.rubric }}, {{ p.mark.reason }})),
{% endfor %}
))
#pagebreak(weak: true)
{% endfor %}
