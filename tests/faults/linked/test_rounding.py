import pytest

from faults.linked.rounding import divide_half_up


@pytest.mark.parametrize(
    ("amount", "divisor", "rounded"), [(249, 100, 2), (250, 100, 3), (-250, 100, -2), (-251, 100, -3), (5, 3, 2)]
)
def test_a_half_goes_up(amount, divisor, rounded):
    assert divide_half_up(amount, divisor) == rounded
