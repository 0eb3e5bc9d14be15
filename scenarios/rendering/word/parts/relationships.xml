<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  {% for sort, target in targets.items() %}
  <Relationship Id="{{ sort }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{ sort }}" Target="{{ target }}"/>
  {% endfor %}
</Relationships>
