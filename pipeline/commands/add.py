"""`tieout add`. Its summary names nobody, since scheduled runs log it."""

import datetime
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

import polars as pl

from books.export import ReadOptions
from books.tables import DEBITS, MONTH
from pipeline.commands import Reply, suggest
from pipeline.commands.inspect import money
from pipeline.onboarding import Addition, plan_addition
from pipeline.workspace import Workspace


def run(args: Namespace, workspace: Workspace) -> Reply:
    options = ReadOptions(args.currency, args.decimal_mark, args.date_order)
    given = {name: value for name in ("consent", "split") if (value := getattr(args, name))}
    addition = plan_addition(workspace, args.name, args.files, options, given)
    if not args.dry_run:
        addition.save(workspace)

    settings, postings, changes = addition.settings, addition.intake.books.postings, addition.changes
    months = postings.select(MONTH.unique(maintain_order=True))["month"].to_list()
    closed = [month for month in settings.closed(months) if month not in addition.intake.unusable]
    types = Counter(account.type for account in settings.accounts.values())
    roles = Counter(account.role for account in settings.accounts.values() if account.role)
    notes = [*addition.notes, *_warnings(addition, closed)]

    vouchers, debits = postings["voucher"].n_unique(), postings.select(DEBITS).item()
    data = {"operator": addition.stored.token, "settings": addition.stored.settings_file, **asdict(changes)}
    data |= {"vouchers": vouchers, "debit_cents": debits, "closed_months": closed, "notes": notes}
    text = [
        f"Operator  {addition.stored.token} ({settings.split})",
        f"Vouchers  {changes.added:,} added, {changes.changed:,} changed, {changes.removed:,} removed",
        f"Books     {vouchers:,} vouchers from {months[0]} to {months[-1]}, debits {money(debits, settings.currency)}",
        f"Months    {len(closed)} of {len(months)} closed",
        f"Accounts  {', '.join(f'{count} {kind}' for kind, count in sorted(types.items()))}",
        f"Roles     {', '.join(f'{count} {role}' for role, count in sorted(roles.items())) or 'none'}",
        *notes,
    ]
    if args.dry_run:
        return Reply(data, text, "Nothing was stored. Next: run this again without --dry-run.")
    build = suggest(workspace, "build", "--tranche", f"{datetime.date.today():%Y-%m}", "--instances", 20)
    return Reply(data, text, f"Next: check the accounts in {addition.stored.settings_file}, then\n  {build}")


def _warnings(addition: Addition, closed: list[str]) -> Iterator[str]:
    books, removed = addition.intake.books, addition.changes.removed
    if removed:
        yield (
            f"An export replaces all the dates that it covers, so {removed:,} earlier vouchers are gone. "
            "If the files are parts of the same books, add them again together, in one command."
        )
    yield from (f"{month} cannot be used: {cause}." for month, cause in addition.intake.unusable.items())
    if unclassified := books.accounts.filter(type="unclassified").height:
        yield f"{unclassified} accounts have no type. Months that use them get no net result to tie out."
    totals = books.postings.filter(voucher_kind="ordinary").group_by("account").agg(debit=pl.sum("amount_cents") > 0)
    if backwards := totals.join(books.accounts, on="account").filter("debit", type="income").height:
        yield f"{backwards} income accounts have more debits than credits. Are they expenses?"
    if "cash" not in books.accounts["role"]:
        yield 'No account has the role "cash", so tasks will have no bank lines.'
    if not closed:
        yield "No month is closed yet. If the last one is complete, set closed_through."
