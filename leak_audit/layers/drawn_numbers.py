"""Numbers in pictures that Presidio does not know. In written text the vocabulary layer refuses any so long."""

import re
from collections.abc import Iterator

# Only as people write them, since misread figures often make a run of digits.
_PHONES = (
    r"(?:\+|00)(?:3[123]|4[4679])[ .-]?(?:\(0\) ?)?[1-9](?:[ .-]?[0-9]){7,10}",  # From abroad.
    r"0[1-9](?:[ .-][0-9]{2}){4}|0[67][0-9]{8}",  # France, and mobile phones in Sweden and the Netherlands.
    r"0[1-9][0-9]{0,2}(?: ?[-\u2013] ?| )(?:[0-9]{2,3} [0-9]{2,3} [0-9]{2}|[0-9]{7,8})",  # Sweden.
    r"[2-9][0-9](?: [0-9]{2}){3}|[489][0-9]{2} [0-9]{2} [0-9]{3}",  # Norway.
)
_ALONE = r"(?<![\w,.-])(?:{})(?![\w-]|[,.][0-9])"
_PHONE = re.compile(_ALONE.format("|".join(_PHONES)))
_PERSONNUMMER = re.compile(_ALONE.format(r"(?:19|20)?([0-9]{2}[01][0-9][0-36-9][0-9] ?[-+\u2013]? ?[0-9]{4})"))
_CARD = re.compile(_ALONE.format(r"2[2-7][0-9]{2}(?:[ -]?[0-9]{4}){3}"))  # Mastercard's newer range.


def drawn_numbers(text: str) -> Iterator[str]:
    """What each looks like, by Presidio's names."""
    if _PHONE.search(text):
        yield "PHONE_NUMBER"
    if any(map(_passes_luhn, _PERSONNUMMER.findall(text))):
        yield "SE_PERSONNUMMER"
    if any(map(_passes_luhn, _CARD.findall(text))):
        yield "CREDIT_CARD"


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0
