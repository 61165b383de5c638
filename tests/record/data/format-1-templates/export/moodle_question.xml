<question type="cloze">
<name><text>{{ item.name }}</text></name>
{% for tag, text, files in [("questiontext", question, item.question_files), ("generalfeedback", solution, item.solution_files)] %}
{# Moodle drops a space that stands between two entities, so the HTML is not escaped. #}
<{{ tag }} format="html"><text><![CDATA[{{ text | replace("]]>", "]]]]><![CDATA[>") | safe }}]]></text>
{% for file in files %}
<file name="{{ file.name }}" path="/" encoding="base64">{{ base64(file.content) }}</file>
{% endfor %}
</{{ tag }}>
{% endfor %}
</question>
