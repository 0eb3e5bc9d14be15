<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro paragraph(id, before=0, after=0, align="left", indent=0, size=0, bold=false, colour="", keep=false, rule="", numbered=false, name="") %}
<w:style w:type="paragraph" w:styleId="{{ id }}">
  <w:name w:val="{{ name or id }}"/>
  <w:basedOn w:val="Normal"/>
  <w:pPr>
    {% if keep %}<w:keepNext/>{% endif %}
    {% if numbered %}<w:numPr><w:numId w:val="1"/></w:numPr>{% endif %}
    {% if rule %}<w:pBdr><w:{{ rule }} w:val="single" w:sz="6" w:space="6" w:color="{{ look.accent }}"/></w:pBdr>{% endif %}
    <w:spacing w:before="{{ before }}" w:after="{{ after }}"/>
    {% if indent %}<w:ind w:left="{{ indent }}"/>{% endif %}
    <w:jc w:val="{{ align }}"/>
  </w:pPr>
  <w:rPr>
    {% if bold %}<w:b/>{% endif %}
    {% if colour %}<w:color w:val="{{ colour }}"/>{% endif %}
    {% if size %}<w:sz w:val="{{ size }}"/>{% endif %}
  </w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr>
        <w:rFonts w:ascii="{{ look.font }}" w:hAnsi="{{ look.font }}" w:cs="{{ look.font }}"/>
        <w:sz w:val="{{ look.size }}"/>
        <w:lang w:val="{{ language }}"/>
      </w:rPr>
    </w:rPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/>
    <w:pPr><w:widowControl/></w:pPr>
  </w:style>
  {{ paragraph("Letterhead", align=look.head_align, size=look.size + 10, bold=true, colour=look.accent) }}
  {{ paragraph("Sender", after=480, align=look.head_align, size=17, colour="595959", rule="bottom" if look.is_ruled) }}
  {{ paragraph("Address", after=300) }}
  {{ paragraph("Date", after=300, align=look.date_align) }}
  {{ paragraph("Title", after=200, align=look.title_align, size=look.size + 8, bold=true, colour=look.accent, keep=true) }}
  {{ paragraph("Subtitle", after=300, align=look.title_align) }}
  {{ paragraph("Caption", before=120, after=160, bold=true, keep=true, name="caption") }}
  {{ paragraph("Body", before=60, after=140, align=look.body_align) }}
  {{ paragraph("Lead", before=160, after=100, keep=true) }}
  {{ paragraph("Party", after=100, indent=567, keep=true) }}
  {{ paragraph("Clause", before=200, after=60, bold=true, colour=look.accent, keep=true, numbered=true) }}
  {{ paragraph("Terms", after=120, align=look.body_align, indent=567) }}
  {{ paragraph("Box", after=60, indent=567) }}
  {{ paragraph("Option", after=60) }}
  {{ paragraph("Cell", before=40, after=40, size=look.size - 2) }}
  {{ paragraph("Label", before=40, after=40, size=look.size - 2, bold=true) }}
  {{ paragraph("Figure", before=40, after=40, size=look.size - 2, align="right") }}
  {{ paragraph("SmallCell", before=40, after=40, size=14) }}
  {{ paragraph("SmallFigure", before=40, after=40, size=14, align="right") }}
  {{ paragraph("Gap", size=12) }}
  {{ paragraph("Signature", before=280) }}
  {{ paragraph("FootnoteText", size=18, name="footnote text") }}
  {{ paragraph("Footer", align=look.head_align, size=16, colour="595959", name="footer") }}
  <w:style w:type="character" w:styleId="FootnoteReference">
    <w:name w:val="footnote reference"/>
    <w:rPr><w:b/><w:vertAlign w:val="superscript"/></w:rPr>
  </w:style>
  {% for id, sides in (("Plain", ()), ("Ruled", look.table_rules)) %}
  <w:style w:type="table" w:styleId="{{ id }}">
    <w:name w:val="{{ id }}"/>
    <w:tblPr>
      <w:tblBorders>
        {% for side in sides %}<w:{{ side }} w:val="single" w:sz="4" w:space="0" w:color="A6A6A6"/>{% endfor %}
      </w:tblBorders>
      <w:tblCellMar><w:left w:w="90" w:type="dxa"/><w:right w:w="90" w:type="dxa"/></w:tblCellMar>
    </w:tblPr>
    {% if sides %}
    <w:tblStylePr w:type="firstRow">
      <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{{ look.heading_fill }}"/></w:tcPr>
    </w:tblStylePr>
    {% endif %}
  </w:style>
  {% endfor %}
</w:styles>
