"""`tieout preview`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline.cli.arguments import OPERATOR
from pipeline.cli.arguments.private_file import check_place
from pipeline.cli.commands import Output
from pipeline.workspace.atomic import write_private
from pipeline.workspace.home import Workspace, suggest

EXAMPLE = '"Example Ltd" --to preview.csv'


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("operator", help=OPERATOR)
    parser.add_argument("--to", type=Path, required=True, metavar="F.csv", help="it will hold real names")


def run(args: Namespace, workspace: Workspace) -> Output:
    from leak_audit.review.spreadsheet import render_rows
    from pipeline.intake.stages import current_books
    from pipeline.intake.words_kept import loss_of, percent_of
    from pipeline.registers.operators import named_operator

    token = named_operator(workspace.require(), args.operator).token
    check_place(workspace, args.to)
    loss = loss_of(workspace, token, current_books(workspace, token))
    texts, percent = loss.texts.select("source", "delivered", "count", "kind"), percent_of(loss.kept, loss.total)
    write_private(args.to, render_rows(texts.columns, texts.iter_rows()))
    return Output(
        {"operator": token, "path": args.to, "texts": texts.height, "words_kept_percent": percent},
        [f"Wrote {texts.height:,} texts to {args.to}. {percent}% of their words are kept, known names aside."],
        f"The file holds real names, so keep it private. To keep more words: {suggest(workspace, 'words', token)}",
    )
