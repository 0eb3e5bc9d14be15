"""Arguments of the commands that read exports."""

import argparse
import datetime
from pathlib import Path
from typing import get_args

from books.export import ReadOptions, TableKind
from books.money import DECIMALS
from books.problems import BadInput
from books.readers.tabular.presets import check_fields, known_fields
from books.tables import Language
from pipeline.arguments import NewCommand, words


def declare(command: NewCommand) -> None:
    sub = _reading(command("inspect", "read one export and show its totals and problems", "books.csv"))
    sub.add_argument("file", type=Path, nargs="?", help="left out: show the values behind the workspace's last failure")

    example = '"Example Ltd" 2025.journal --consent "Director, by letter of 2026-01-05"'
    sub = _reading(command("add", "create or extend an operator from its exports", example))
    sub.add_argument("name", type=words, help="the business's name, which is itself an identity")
    sub.add_argument("files", type=Path, nargs="+", metavar="file")
    sub.add_argument("--consent", type=words, metavar="TEXT", help="who allowed this use; a new operator needs it")
    scopes = ["train", "eval"]
    sub.add_argument("--consent-scope", nargs="+", choices=scopes, help="what the consent allows; default: both")
    sub.add_argument(
        "--consent-expires", type=_day, metavar="YYYY-MM-DD", help="its last day; default: it does not end"
    )
    sub.add_argument("--language", choices=get_args(Language), help="of the books; default: inferred")
    sub.add_argument("--split", choices=["train", "eval"], help="default: train")
    sub.add_argument("--dry-run", action="store_true", help="show what would be added, changed and removed")


def _reading(sub: argparse.ArgumentParser) -> argparse.ArgumentParser:
    sub.add_argument("--currency", type=_currency, metavar="CODE", help="where the file does not say")
    sub.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="where the file does not settle it")
    sub.add_argument("--decimal-mark", choices=[".", ","], metavar="MARK", help="'.' or ',', likewise")
    kinds = get_args(TableKind)
    fields = "; ".join(f"{kind}: {', '.join(known_fields(kind))}" for kind in kinds if kind != "receivables")
    sub.add_argument("--table", choices=kinds, help="what a table holds, where its headers do not say; default: ledger")
    sub.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="FIELD=HEADER",
        help=f"a header that tieout does not know; repeat it. The fields are, for {fields}; receivables: as payables",
    )
    return sub


def read_options(args: argparse.Namespace) -> ReadOptions:
    kind: TableKind = args.table or "ledger"
    columns = dict(args.column)
    try:
        check_fields(kind, columns)
    except ValueError as error:
        raise BadInput(f"--column: {error}.") from None
    maps = {kind: columns} if args.table or columns else {}
    return ReadOptions(args.currency, args.decimal_mark, args.date_order, maps)


def _column(text: str) -> tuple[str, str]:
    field, _, header = text.partition("=")
    if not header.strip():
        raise argparse.ArgumentTypeError('give a field and its header, such as date="Posted on"')
    return field.strip().lower(), header.strip()


def _day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give a day, such as 2030-12-31") from None


def _currency(text: str) -> str:
    if text.upper() not in DECIMALS:
        raise argparse.ArgumentTypeError("give an ISO 4217 code, such as EUR")
    return text.upper()
