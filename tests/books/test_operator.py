import pytest

from books.chart import classify
from books.operator import read_operator, render_operator
from books.problems import BadInput

MONTHS = ["2024-01", "2024-02", "2024-03"]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "operator.toml"
    settings = {"name": 'Zephrine "Z" Works', "currency": "USD"}
    path.write_text(render_operator(path, settings, {"Loan:Ysolde": classify("Loan:Ysolde")}))
    return path


@pytest.mark.parametrize(
    ("line", "closed"),
    [
        ("", 2),
        ('closed_through = "2024-03"', 3),
        ("closed_through = 2024-01-31", 1),
        ("closed_through = 2024-02-28", 1),
    ],
)
def test_closed_months(path, line, closed):
    path.write_text(f"{line}\n{path.read_text()}")
    assert read_operator(path).closed(MONTHS) == MONTHS[:closed]


def test_new_accounts_leave_the_users_edits_and_comments(path):
    path.write_text(path.read_text().replace('{type = "liability"}', '{type = "asset"}  # we lent it'))
    path.write_text(render_operator(path, {}, {"Rent": classify("Rent")}))
    assert {name: a.type for name, a in read_operator(path).accounts.items()} == {
        "Loan:Ysolde": "asset",
        "Rent": "expense",
    }
    assert "# we lent it" in path.read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{type = "liability"}', '{type = "debt"}', "accounts: Input should be"),
        ('{type = "liability"}', '{type = "liability"', "not valid TOML"),
        ('{type = "liability"}', '{type = "asset"}\nclosed_through = "2024-01"', "belongs above"),
        ('currency = "USD"', 'currency = "Ysolde"', "ISO 4217"),
        ("synthetic =", "Ysolde =", "unknown setting"),
        ("format_version = 1", "format_version = 2", "format_version"),
    ],
)
def test_a_bad_edit_gets_its_line_and_no_value(path, old, new, cause):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BadInput, match=f"line [0-9]+: .*{cause}") as refusal:
        read_operator(path)
    assert "Ysolde" not in str(refusal.value)
