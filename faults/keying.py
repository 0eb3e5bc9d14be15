"""The slips made in keying an amount."""


def swaps(cents: int) -> list[int]:
    """With two neighbouring digits swapped."""
    digits = str(cents)
    swapped = (digits[:i] + digits[i + 1] + digits[i] + digits[i + 2 :] for i in range(len(digits) - 1))
    return [int(text) for text in swapped if text != digits and text[0] != "0"]


def slides(cents: int) -> list[int]:
    """With the decimal point one or two places out."""
    return [cents * 10, cents * 100, *(cents // factor for factor in (10, 100) if cents % factor == 0)]
