<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for group in groups %}
<question type="category">
<category><text>$course$/top/{{ name }}/{{ group.name }}</text></category>
<info format="html"><text>Add one random question from here, with a maximum mark of {{ points(group.points, 5) }}.</text></info>
</question>
{% for item in group.items %}
{{ item.xml }}
{% endfor %}
{% endfor %}
</quiz>
