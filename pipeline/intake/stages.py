"""The stages that run for each operator: ingest, validate, de-identify, scan."""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from books.contracts import CONTRACTS
from books.store import parquet_bytes, read_books, stored_months, write_books
from books.tables import DEBITS, POSTINGS, Books
from books.vocabulary import vocabulary, words_of
from deid.differences import differences
from deid.ledger import deidentify, identity_words
from deid.tokens import TokenCollision, Vault
from pipeline.intake.month_versions import month_versions
from pipeline.intake.validation import validate, validation_inputs
from pipeline.registers.operators import stored_operator
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import readable_operators
from pipeline.registers.vaults import store_vault, stored_vault
from pipeline.scans.scanning import SCAN_CHECKS, scan_folder, scan_outcome
from pipeline.workspace.digests import folder_digest
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import MonthOutcome, Stage, StageOutcome


def _ingest(workspace: Workspace, token: str, folder: Path) -> StageOutcome:
    """Reads the raw exports, lays later ones over earlier ones, and writes the books by month."""
    operator = stored_operator(workspace, token)
    intake = operator.intake()
    postings = intake.books.postings
    write_books(intake.books, folder)
    (folder / "set_aside.parquet").write_bytes(parquet_bytes(intake.set_aside))
    (folder / "stated.parquet").write_bytes(parquet_bytes(intake.stated))
    (folder / "unusable.json").write_text(json.dumps(intake.unusable))
    counts = {
        "exports": len(operator.exports),
        "months": len(stored_months(folder)),
        "vouchers": postings["voucher"].n_unique(),
        "lines": postings.height,
        "lines_set_aside": intake.set_aside.height,
        "debit_cents": postings.select(DEBITS).item(),
    }
    moved = postings["amount_cents"].cast(pl.Boolean).any()
    failures = {} if moved else {"has_amounts": "every amount in the books is zero"}
    return StageOutcome(
        counts=counts,
        causes=[*map(str, intake.orphans)],
        failures=failures,
        months=month_versions(workspace, intake.books),
    )


def source_months(workspace: Workspace, token: str) -> dict[str, MonthOutcome]:
    """The months as they would be ingested now. It takes no lock, and runs no stage."""
    if outcome := INGEST.cached_outcome(workspace, token):
        return outcome.months
    return month_versions(workspace, stored_operator(workspace, token).intake().books)


def _ingest_inputs(workspace: Workspace, token: str) -> object:
    operator = stored_operator(workspace, token)
    settings = operator.settings.model_dump(include={"accounts", "currency", "linked"})
    return settings, [export.model_dump() for export in operator.exports], folder_digest(operator.folder / "raw")


def _validate(workspace: Workspace, token: str, folder: Path) -> StageOutcome:
    """Holds each month of the books to their Great Expectations contracts."""
    return validate(workspace, token, INGEST.folder(workspace, token), folder)


def _deidentify(workspace: Workspace, token: str, folder: Path) -> StageOutcome:
    """Replaces identities with tokens, and checks that amounts, dates and structure are unchanged."""
    before, vault = _deliverable(workspace, token), stored_vault(workspace, token)
    after = rewritten(workspace, token, before, vault)
    changed, tokens = differences(before, after), store_vault(workspace, vault)
    del before, vault
    write_books(after, folder)
    counts = {"lines": after.postings.height, "parties": after.postings["party"].drop_nulls().n_unique()}
    failures = {"amounts_dates_structure": "; ".join(changed)} if changed else {}
    return StageOutcome(counts={**counts, "tokens": tokens}, failures=failures, months=month_versions(workspace, after))


def _deliverable(workspace: Workspace, token: str) -> Books:
    """The ingested books, without the columns that are dropped anyway, and without the types that nobody confirmed."""
    columns = [name for name, column in POSTINGS.items() if column.treatment != "drop"]
    books = read_books(INGEST.folder(workspace, token), columns)
    is_guess = pl.col("account").is_in(stored_operator(workspace, token).settings.unconfirmed)
    types = pl.when(is_guess).then(pl.lit("unclassified")).otherwise("type")
    return replace(books, accounts=books.accounts.with_columns(type=types))


def rewritten(workspace: Workspace, token: str, books: Books, vault: Vault | None = None) -> Books:
    """These books as this operator's would be delivered. It writes nothing."""
    settings, vault = stored_operator(workspace, token).settings, vault or Vault(workspace.key, token)
    try:
        return deidentify(books, settings, vault, *_reviewed(workspace, token))
    except TokenCollision as error:
        raise Refused(f"Cannot de-identify {token}: {error}.") from None


def unrestorable_words(workspace: Workspace, token: str) -> set[str]:
    """The words of this operator's known identities, which stay tokens whatever a reviewer says."""
    books, settings = _deliverable(workspace, token), stored_operator(workspace, token).settings
    return identity_words(books, settings, Vault(workspace.key, token), _reviewed(workspace, token)[0])


def _reviewed(workspace: Workspace, token: str) -> tuple[list[str], list[str]]:
    """What must go, and the words that reviewers restored.

    Reported leaks must go, and those of the other operators' listed names that this one's words would let through.
    """
    log, settings = ReviewLog(workspace), stored_operator(workspace, token).settings
    restored = sorted(log.restored(token))
    known = vocabulary(settings.language, [*settings.words, *restored])
    others = [other.settings for other in readable_operators(workspace) if other.token != token]
    names = [name for other in others for name in other.listed_names]
    return log.reported() + [name for name in names if all(map(known.may_stay, words_of(name)))], restored


def deidentification_rules(workspace: Workspace, token: str) -> object:
    """All that decides what is hidden, besides the books."""
    names = {"name", "other_names", "identities", "aliases", "language", "words", "pool_parties"}
    return stored_operator(workspace, token).settings.model_dump(include=names), _reviewed(workspace, token)


def _deidentify_inputs(workspace: Workspace, token: str) -> object:
    unconfirmed = stored_operator(workspace, token).settings.unconfirmed
    return INGEST.passed(workspace, token), deidentification_rules(workspace, token), unconfirmed


def _scan(workspace: Workspace, token: str, folder: Path) -> StageOutcome:
    """Scans the de-identified books against this operator's raw exports."""
    return scan_outcome(
        scan_folder(workspace, DEIDENTIFY.folder(workspace, token), [stored_operator(workspace, token)])
    )


INGEST = Stage("ingested_books", ("has_amounts",), _ingest, inputs=_ingest_inputs)
VALIDATE = Stage("validated_books", CONTRACTS, _validate, INGEST, validation_inputs)
DEIDENTIFY = Stage("deidentified_books", ("amounts_dates_structure",), _deidentify, VALIDATE, _deidentify_inputs)
SCAN_BOOKS = Stage("scanned_books", SCAN_CHECKS, _scan, DEIDENTIFY, _deidentify_inputs)
OPERATOR_STAGES = (INGEST, VALIDATE, DEIDENTIFY, SCAN_BOOKS)
