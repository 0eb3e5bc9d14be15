"""The arguments that say how to read an export, which `tieout inspect` and `tieout add` share."""

import argparse
from typing import get_args

from books.export import ReadOptions, TableKind
from books.money import DECIMALS
from books.problems import BadInput
from books.readers.tabular.presets import check_fields, known_fields


def declare_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--currency", type=_currency, metavar="CODE", help="where the file does not say")
    parser.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="where the file does not settle it")
    parser.add_argument("--decimal-mark", choices=[".", ","], metavar="MARK", help="'.' or ',', likewise")
    kinds = get_args(TableKind)
    fields = "; ".join(f"{kind}: {', '.join(known_fields(kind))}" for kind in kinds if kind != "receivables")
    parser.add_argument(
        "--table", choices=kinds, help="what a table holds, where its headers do not say; default: ledger"
    )
    parser.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="FIELD=HEADER",
        help=f"a header that tieout does not know; repeat it. The fields are, for {fields}; receivables: as payables",
    )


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


def _currency(text: str) -> str:
    if text.upper() not in DECIMALS:
        raise argparse.ArgumentTypeError("give an ISO 4217 code, such as EUR")
    return text.upper()
