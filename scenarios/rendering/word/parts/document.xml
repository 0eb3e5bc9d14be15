<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
  <w:body>
    <w:sectPr>
      <w:footerReference w:type="default" r:id="footer"/>
      {# A raised digit after an amount would look like a part of it, so the mark is a star. #}
      <w:footnotePr><w:numFmt w:val="lowerLetter"/></w:footnotePr>
      <w:pgSz w:w="{{ page[0] }}" w:h="{{ page[1] }}"/>
      <w:pgMar w:top="1200" w:right="{{ margin }}" w:bottom="1300" w:left="{{ margin }}" w:header="600" w:footer="600" w:gutter="0"/>
    </w:sectPr>
  </w:body>
</w:document>
