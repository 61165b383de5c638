// The page, the head and each question's statement. Jinja prints every value as a Typst literal.
{% include "markup.typ" %}

#let title = {{ cover.title }}
#let student = ({{ cover.name }}, {{ cover.id }}).filter(text => text != "").join(" · ")
#let version = if {{ cover.version }} != "" { "Version " + {{ cover.version }} }
#let edition = {% block edition %}none{% endblock %}

#let faint = luma(35%)
#let blank(width) = box(width: width, height: 0.8em, stroke: (bottom: 0.4pt))
#let points(number) = number + if number == "1" { " point" } else { " points" }

#set document(title: (title, edition).filter(part => part != none).join(": "), date: none)
#set text(font: "New Computer Modern", size: 10.5pt, lang: "en", hyphenate: false)
#set par(spacing: 0.85em, leading: 0.6em)
#set page(
  paper: {{ "a4" if cover.paper == "a4" else "us-letter" }},
  margin: (x: 2.1cm, top: 2.3cm, bottom: 2.1cm),
  header: text(9pt, context state("header").final()),
  footer: text(9pt)[
    {% if cover.draft %}
    *Draft: not issued*
    {% endif %}
    #h(1fr) #context [Page #here().page() of #counter(page).final().first()]
  ],
)
// With the student's name in the page's settings, Typst could reuse nothing that it set for the last student.
#state("header").update({% block header %}[#student #h(1fr) #title #if version != none [· #version]]{% endblock %})
#show heading: set text(11.5pt)
#show heading: set block(above: 1.7em, below: 0.9em)

#let picture(figure) = image(bytes(figure.svg), format: "svg", alt: figure.alt, width: figure.width * 1pt)

// One small figure stands beside the text. Larger ones, or several, go below it.
#let illustrated(body, figures, long: false) = if figures.len() == 0 {
  body
} else if figures.len() == 1 and figures.first().width <= 230 and body != none {
  let (figure, gap) = (figures.first(), 1.4em)
  // A grid can run over several pages, but sets the text twice.
  if long { return grid(columns: (1fr, auto), column-gutter: gap, body, picture(figure)) }
  stack(dir: ltr, spacing: gap, block(width: 100% - figure.width * 1pt - gap, body), picture(figure))
} else {
  body
  align(center, figures.map(figure => box(picture(figure))).join(h(1em)))
}

#let statement(number, name, score, body, long, figures, data) = {
  heading[Problem #number. #h(0.3em) #name #h(1fr) #text(10pt, weight: "regular", score)]
  block(breakable: long, sticky: not long, width: 100%, below: 1.2em, {
    illustrated(body, figures, long: long)
    if data != none {
      par[Your data are in the file #raw(data.name), which is also attached to this PDF.]
      pdf.attach(data.name, bytes(data.text), mime-type: "text/csv", description: "Your data")
    }
  })
}

// A lettered part, with its points in the right margin.
#let part(letter, score, body) = block(breakable: false, width: 100%, above: 1.1em, inset: (left: 1.9em, right: 2.6em), {
  place(dx: -1.9em, "(" + letter + ")")
  place(right, dx: 2.6em, text(9pt, "[" + score + "]"))
  body
})

#let tick(ticked, multiple) = box(
  width: 0.85em, height: 0.85em, baseline: 0.1em, stroke: 0.6pt,
  radius: if multiple { 0pt } else { 50% }, fill: if ticked { black },
)

#align(center, {
  if {{ cover.course }} != "" { block(text(11pt, smallcaps({{ cover.course }}))) }
  block(std.title(text(17pt, title)))
  let line = (edition, version).filter(part => part != none).join(" · ")
  if line != none { block(text(12pt, line)) }
})
{% block head %}{% endblock %}

{% for question in questions %}
{% block question scoped %}{% endblock %}
{% endfor %}
