<question type="cloze">
<name><text>{{ item.name }}</text></name>
{% for tag, text, files in [("questiontext", question, item.question_files), ("generalfeedback", solution, item.solution_files)] %}
<{{ tag }} format="html"><text>{{ text }}</text>
{% for file in files %}
<file name="{{ file.name }}" path="/" encoding="base64">{{ base64(file.content) }}</file>
{% endfor %}
</{{ tag }}>
{% endfor %}
</question>
