<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  {# List 0 numbers the clauses, and list 1 the options of a choice. #}
  {% for pattern, left, hanging in ((look.clause_number, 567, 567), ("(%1)", 1021, 454)) %}
  <w:abstractNum w:abstractNumId="{{ loop.index0 }}">
    <w:multiLevelType w:val="singleLevel"/>
    <w:lvl w:ilvl="0">
      <w:start w:val="1"/>
      <w:numFmt w:val="decimal"/>
      <w:lvlText w:val="{{ pattern }}"/>
      <w:lvlJc w:val="left"/>
      <w:pPr><w:ind w:left="{{ left }}" w:hanging="{{ hanging }}"/></w:pPr>
    </w:lvl>
  </w:abstractNum>
  {% endfor %}
  <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
</w:numbering>
