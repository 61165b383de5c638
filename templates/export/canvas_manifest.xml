<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ quiz }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ quiz }}" type="imsqti_xmlv1p2">
<file href="{{ quiz }}/{{ quiz }}.xml"/>
<dependency identifierref="{{ quiz }}_settings"/>
</resource>
<resource identifier="{{ quiz }}_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ quiz }}/assessment_meta.xml">
<file href="{{ quiz }}/assessment_meta.xml"/>
</resource>
{% for file in files %}
<resource identifier="{{ quiz }}_file{{ loop.index }}" type="webcontent" href="{{ file }}"><file href="{{ file }}"/></resource>
{% endfor %}
</resources>
</manifest>
