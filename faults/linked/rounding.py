"""The linked injectors' rounding. The auditor has its own, so that one mistake cannot be made on both sides."""


def divide_half_up(amount: int, divisor: int) -> int:
    """To the nearest whole number."""
    return (2 * amount + divisor) // (2 * divisor)
