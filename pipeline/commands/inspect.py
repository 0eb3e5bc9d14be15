"""`tieout inspect`: the one command that shows offending values."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal

from books.export import ReadOptions
from books.money import DECIMALS, DEFAULT_CURRENCY
from books.problems import BadInput, Problem
from books.readers import read_export
from pipeline.commands import Reply, suggest
from pipeline.workspace import Workspace

_SHOWN = 100


def money(cents: int, currency: str | None) -> str:
    return f"{Decimal(cents).scaleb(-DECIMALS[currency or DEFAULT_CURRENCY]):,} {currency or ''}".strip()


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.file is None:
        return _last_failure(workspace.require())
    try:
        export = read_export(args.file, ReadOptions(args.currency, args.decimal_mark, args.date_order))
    except BadInput as error:
        return Reply({"error": str(error), "problems": [*map(asdict, error.problems)]}, [], str(error), 2)

    totals, dates, problems = export.totals, export.postings["date"], export.problems
    data: dict[str, object] = {"kind": "ledger", "format": export.format, **totals, "currency": export.currency}
    data |= {"first_date": dates.min(), "last_date": dates.max(), "problems": [*map(asdict, problems)]}
    text = [
        f"A ledger in the {export.format} format: {totals['vouchers']:,} vouchers, {totals['lines']:,} lines",
        f"Dates    {dates.min()!s} to {dates.max()!s}" if dates.count() else "Dates    none",
        f"Debits   {money(totals['debit_cents'], export.currency)}",
        f"Credits  {money(totals['credit_cents'], export.currency)}",
        *export.notes,
        *_listed(problems),
    ]
    if problems:
        return Reply(data, text, f"{len(problems):,} problems. Mend them in the file, and inspect it again.", 1)
    return Reply(data, text, f"Next: {suggest(workspace, 'add', 'NAME', 'FILE', '--consent', 'TEXT')}")


def _last_failure(workspace: Workspace) -> Reply:
    kept = json.loads(workspace.problems.read_text()) if workspace.problems.exists() else {"at": None, "problems": []}
    if not kept["problems"]:
        return Reply(kept, ["No failure is on record."], "Next: name a file to inspect it.")
    text = [f"Recorded at {kept['at']}:", *_listed([Problem(**problem) for problem in kept["problems"]])]
    return Reply(kept, text, "These values are private. Mend the cause, and run the command that failed again.")


def _listed(problems: Sequence[Problem]) -> list[str]:
    lines = []
    for problem in problems[:_SHOWN]:
        lines.append(str(problem))
        # A value must not reach the terminal as control characters.
        lines += [f"    {line if line.isprintable() else ascii(line)}" for line in (problem.value or "").splitlines()]
    return lines + ([f"... and {len(problems) - _SHOWN:,} more; --json lists all"] if len(problems) > _SHOWN else [])
