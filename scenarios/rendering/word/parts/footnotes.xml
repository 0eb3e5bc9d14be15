<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:footnotes xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  {% for note in notes %}
  <w:footnote w:id="{{ loop.index }}">
    <w:p>
      <w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>
      <w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>
      <w:r><w:t xml:space="preserve">{{ note }}</w:t></w:r>
    </w:p>
  </w:footnote>
  {% endfor %}
</w:footnotes>
