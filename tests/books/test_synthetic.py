import polars as pl

from books.readers import read_export
from books.synthetic import write_operators
from books.tables import MONTH
from tests.ledgers import operator_of


def test_a_believable_year_passes_through_the_real_readers(tmp_path):
    operators = write_operators(tmp_path / "a")
    assert [o.export.read_bytes() for o in operators] == [
        o.export.read_bytes() for o in write_operators(tmp_path / "b")
    ]
    exports = [read_export(operator.export) for operator in operators]
    assert {export.format for export in exports} == {"journal", "table"}
    for export in exports:
        postings = export.postings.join(operator_of(export).chart(), on="account", maintain_order="left")
        assert (export.problems, postings.select(MONTH.n_unique()).item()) == ([], 12)
        assert {"cash", "receivables", "payables", "payroll"} <= set(postings["role"])
        assert postings.filter(role="cash")["amount_cents"].cum_sum().min() > 0
        income, expenses = (
            postings.filter(pl.col("type") == kind)["amount_cents"].sum() for kind in ("income", "expense")
        )
        assert 0.8 < -income / expenses < 1.3
