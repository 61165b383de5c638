{# Template edition 2 #}
<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ instructions }}</description>
{% if opens %}
<unlock_at>{{ opens.isoformat() }}</unlock_at>
{% endif %}
{% if deadline %}
<due_at>{{ deadline.isoformat() }}</due_at>
<lock_at>{{ deadline.isoformat() }}</lock_at>
<show_correct_answers_at>{{ deadline.isoformat() }}</show_correct_answers_at>
{% endif %}
{% if time_limit %}
<time_limit>{{ time_limit }}</time_limit>
{% endif %}
<quiz_type>assignment</quiz_type>
<points_possible>{{ points(groups | sum(attribute="points")) }}</points_possible>
<allowed_attempts>1</allowed_attempts>
<shuffle_answers>false</shuffle_answers>
{# Canvas shows the worked solution with a response, even before it shows the correct answers. #}
<hide_results>always</hide_results>
<show_correct_answers>true</show_correct_answers>
<available>false</available>
</quiz>
