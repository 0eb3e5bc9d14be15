"""Tokens and record ids as OCR gives them. They are inert on a screen too, and must not take a name with them."""

import re

from leak_audit.known.inert import BARRIER

_HEX = "[0-9a-fA-FOoIlSsTtZz@¢€£§()%&/?]"
# Perhaps broken in two, or cut short.
_TOKEN = rf"\b(?:[O0]P|PARTY|REF|TEXT|TASK)[_. ]*(?:\S*[0-9]\S*|{_HEX}*(?:\.\.\.|…|$))(?: {_HEX}*[0-9]{_HEX}*(?!\S))*"
# What is left of one is a jumble of letters and digits. A word with a number at its end is none.
_JUMBLE = rf"(?<!\S)(?=\S*[0-9][a-zA-Z]|\S*[a-zA-Z][0-9])(?![a-zA-Z]{{4,}}[0-9]+\b)[A-Zv¥]?{_HEX}{{5,}}(?![\w@])"

# An id is a capital, which may be read twice, and digits that open with zeros: W00001 gives "Wwooo01" and "WOOOOL".
# The fewer zeros there are to go by, the more of the rest must be read as digits.
_ZERO, _SLASHED_ZERO, _LIKE_A_DIGIT = "[0OoQ]", "[0OoQe]", "[0-9OoQeIiLlSsZzBbGgTt]"
_DIGITS = "[0-9OoQe]*"
_RECORD_ID = (
    r"(?<![^\W_])(?i:(?P<capital>[a-z0¥$£€])(?P=capital)?)"
    rf"(?:{_ZERO}{{3}}{_LIKE_A_DIGIT}{{0,5}}"
    rf"|(?=[^\W_]*[0-9])(?=[^\W_]{{4,7}}(?![^\W_]))"
    rf"(?:{_ZERO}{{2}}{_LIKE_A_DIGIT}+|{_SLASHED_ZERO}{_DIGITS}{_LIKE_A_DIGIT}{_DIGITS}))"
    r"(?![^\W_]|@)"
)
_MISREAD = re.compile("|".join([_TOKEN, _RECORD_ID, _JUMBLE]))


def without_misread_ids(text: str) -> str:
    return _MISREAD.sub(BARRIER, text)
