"""The words in a workbook's small languages: formulas, number formats, and the codes of headers and footers."""

import re

from leak_audit.extract.documents.markup import beyond_markup

_QUOTED = re.compile(r'"((?:[^"]|"")*)"|\'((?:[^\']|\'\')*)\'')
_CELL = re.compile(r"(?<![\w.])\$?[A-Z]{1,3}\$?[0-9]{1,7}(?![\w.(])")
_SHEET_OR_LONG_NUMBER = re.compile(r"([\w.]+)!|(?<![\w.])([0-9]{9,})")
_FORMAT_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)(?:-[0-9A-Fa-f]+)?\]|\[([^]]*)\]|[_*].|(General|AM/PM)|(.)')
_PLACEHOLDERS = frozenset("0#?@dmyhseDMYHSE")
_HEADER_CODE = re.compile(r'&(?:"([^"]*)"|K[0-9A-Fa-f+-]{6}|[0-9]+|[BEISUXY]|([A-Z]))')


def in_formula(formula: str) -> list[str]:
    """Its strings and the names of its sheets, and any other name that is no cell's or function's."""
    written = [double or single for double, single in _QUOTED.findall(formula)]
    code = _QUOTED.sub(" ", formula)
    written += [sheet or number for sheet, number in _SHEET_OR_LONG_NUMBER.findall(code)]
    return written + beyond_markup(re.findall(r"[\w.]+", _CELL.sub(" ", _SHEET_OR_LONG_NUMBER.sub(" ", code))))


def in_number_format(code: str) -> list[str]:
    """What it prints beside the figure, whether quoted, escaped letter by letter or bare."""
    printed, settings = [], []
    for quoted, escaped, currency, setting, _, bare in _FORMAT_PIECE.findall(code):
        settings.append(setting)
        printed.append(quoted or escaped or currency or (bare if bare and bare not in _PLACEHOLDERS else " "))
    return [*filter(None, ["".join(printed).strip(" .,;-")]), *beyond_markup(settings)]


def in_header(header: str) -> list[str]:
    """A change of font may stand inside a word, and any other code parts two."""
    fonts = [name for font, _ in _HEADER_CODE.findall(header) for name in font.split(",")]
    text = _HEADER_CODE.sub(lambda code: "\n" if code[2] else "", header.replace("&&", "& "))
    return [*text.split("\n"), *beyond_markup(fonts)]
