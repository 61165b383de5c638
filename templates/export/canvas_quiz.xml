<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
<section ident="{{ group.ident }}" title="{{ group.name }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>{{ points(group.points) }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in group.items %}
{{ item.xml }}
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
