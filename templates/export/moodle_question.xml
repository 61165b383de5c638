{% macro html(text, files) %}
<text>{{ text }}</text>
{% for file in files %}
<file name="{{ file.name }}" path="/" encoding="base64">{{ base64(file.content) }}</file>
{% endfor %}
{% endmacro %}
<question type="cloze">
<name><text>{{ item.name }}</text></name>
<questiontext format="html">{{ html(question, item.question_files) }}</questiontext>
<generalfeedback format="html">{{ html(solution, item.solution_files) }}</generalfeedback>
</question>
