<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
  <Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
  {% for part in linked %}
  <Override PartName="/word/{{ part }}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{{ part }}+xml"/>
  {% endfor %}
</Types>
