{% include "paper/marks.typ" %}
{% extends "base.typ" %}

{% block edition %}"Extra page"{% endblock %}

{% block header %}[Name: #identity-line("name", 7cm) #h(1.2em) ID: #identity-line("id", 4.5cm)]{% endblock %}

{% block head %}
#export-places
#block(stroke: (y: 0.5pt), inset: (y: 0.9em), width: 100%, above: 1.2em, text(9.5pt)[
  Write your name and ID above, and the number of each question beside its working. Final answers belong in the
  boxes on your sheet.
])
{% endblock %}
