{% macro html(text) %}<material><mattext texttype="text/html">{{ text | forceescape }}</mattext></material>{% endmacro %}
{% macro picked(index) %}<varequal respident="response1">{{ item.ident }}_{{ index }}</varequal>{% endmacro %}
{% macro full_credit() %}
<respcondition continue="No"><conditionvar>{{ caller() }}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endmacro %}
{% macro feedback(ident, text) %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ html(text) }}</flow_mat></itemfeedback>{% endmacro %}
{% set options = choice.options if choice else [] %}
{% set type = "numerical" if not choice else "multiple_answers" if choice.multiple else "multiple_choice" %}
<item ident="{{ item.ident }}" title="{{ item.name }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ type }}_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
{{ html(question) }}
{% if choice %}
<response_lid ident="response1" rcardinality="{{ 'Multiple' if choice.multiple else 'Single' }}"><render_choice>
{% for option in options %}
<response_label ident="{{ item.ident }}_{{ loop.index }}">{{ html(option.text) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{# Feedback comes first, since the last condition on an option decides whether it is right. #}
{% for option in options %}
{% if option.feedback %}
<respcondition continue="Yes"><conditionvar>{{ picked(loop.index) }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ item.ident }}_{{ loop.index }}_fb"/></respcondition>
{% endif %}
{% endfor %}
{# Canvas gives full credit for every range and every score above 0, so mistakes get neither. #}
{% for low, high in spans %}
{% call full_credit() %}<vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte>{% endcall %}
{% endfor %}
{% if choice and choice.multiple %}
{% call full_credit() %}<and>{% for option in options %}{% if option.right %}{{ picked(loop.index) }}{% else %}<not>{{ picked(loop.index) }}</not>{% endif %}{% endfor %}</and>{% endcall %}
{% else %}
{% for option in options %}
{% set index = loop.index %}
{% if option.right %}{% call full_credit() %}{{ picked(index) }}{% endcall %}{% endif %}
{% endfor %}
{% endif %}
</resprocessing>
{{ feedback("general_fb", solution) }}
{% for option in options %}
{% if option.feedback %}
{{ feedback(item.ident ~ "_" ~ loop.index ~ "_fb", option.feedback) }}
{% endif %}
{% endfor %}
</item>
