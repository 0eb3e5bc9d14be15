"""What `tieout add --figures` prints. It names accounts, so it is shown only when asked for."""

from collections.abc import Sequence

from books.contracts.agreement import Agreement
from pipeline.cli.quantities import money, printable


def figures_data(figures: Agreement) -> dict[str, object]:
    tables = {name: getattr(figures, name).to_dicts() for name in ("trial_balance", "months", "results")}
    return {"day": figures.day, "since": figures.since, **tables}


def figures_text(figures: Agreement, currency: str) -> list[str]:
    def amount(cents: int) -> str:
        return money(cents, currency).removesuffix(f" {currency}")

    def beside(books: int, source: int | None) -> list[str]:
        return [
            amount(books),
            *(["", ""] if source is None else [amount(source), amount(books - source) if books != source else ""]),
        ]

    balances = [
        [printable(account if name in (None, account) else f"{account} {name}"), kind or "", *beside(books, source)]
        for account, name, kind, books, source in figures.trial_balance.rows()
    ]
    balances.append(["Total", "", *beside(int(figures.trial_balance["books_cents"].sum()), None)])
    months = [
        [month, amount(income), amount(spent), *beside(*result)]
        for month, income, spent, *result in figures.months.rows()
    ]
    results = [[f"{label}, to {month}", *beside(*result)] for month, label, *result in figures.results.rows()]
    compared = ["Books", "Source", "Difference"]
    text = [
        "",
        f"Trial balance at {figures.day} in {currency}, debit positive; income and expenses from {figures.since}",
    ]
    text += _table([["Account", "Type", *compared], *balances], texts=2)
    text += [
        "",
        f"Profit and loss in {currency}",
        *_table([["Month", "Income", "Expenses", "Profit", *compared[1:]], *months]),
    ]
    text += ["", *_table([["Profit stated by", *compared], *results])] if results else []
    if not figures.trial_balance["source_cents"].count():
        text += ["", "The files state no closing balances. Add your program's trial balance to compare with it."]
    return [*text, ""]


def _table(rows: Sequence[Sequence[str]], texts: int = 1) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            ["", *(cell.ljust(widths[at]) if at < texts else cell.rjust(widths[at]) for at, cell in enumerate(row))]
        ).rstrip()
        for row in rows
    ]
