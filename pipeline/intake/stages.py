"""The stages that run for each operator: ingest, validate, de-identify, scan."""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from books.contracts import CONTRACTS
from books.store import parquet_bytes, read_books, stored_months, write_books
from books.tables import DEBITS, POSTINGS, Books
from deid.differences import differences
from deid.ledger import deidentify, identity_words
from deid.tokens import TokenCollision, Vault
from pipeline.intake.contract_warnings import keep_warnings
from pipeline.intake.month_versions import month_versions
from pipeline.intake.refused_text import explained, without_leaks
from pipeline.intake.rules import deidentification_rules as deidentification_rules
from pipeline.intake.rules import hiding_rules
from pipeline.intake.validation import validate, validation_inputs
from pipeline.intake.words_kept import note_percent, percent_kept
from pipeline.registers.operators import stored_operator
from pipeline.registers.results import WORDS_KEPT
from pipeline.registers.vaults import store_vault, stored_vault
from pipeline.scans.scanning import SCAN_CHECKS, scan_outcome, scanner
from pipeline.workspace.digests import folder_digest
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import MonthOutcome, Stage, StageOutcome

REFUSED_MONTH = "the scans refuse some of its text; `tieout inspect` names the words and the way out"
_CLEANED, _REFUSED = "books", "refused.json"  # What the scan stage leaves, where it found a leak.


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
    kept = note_percent(workspace, token, percent_kept(workspace, token, before))
    del before, vault
    write_books(after, folder)
    counts = {"lines": after.postings.height, "parties": after.postings["party"].drop_nulls().n_unique()}
    failures = {"amounts_dates_structure": "; ".join(changed)} if changed else {}
    counts |= {"tokens": tokens, WORDS_KEPT: kept}
    return StageOutcome(counts=counts, failures=failures, months=month_versions(workspace, after))


def words_kept(workspace: Workspace, token: str) -> int | None:
    """The percentage in the de-identified books, if those are made for today's inputs."""
    outcome = DEIDENTIFY.cached_outcome(workspace, token)
    return outcome.counts[WORDS_KEPT] if outcome else None


def _deliverable(workspace: Workspace, token: str) -> Books:
    """The ingested books, without the columns that are dropped anyway, and without the types that nobody confirmed."""
    columns = [name for name, column in POSTINGS.items() if column.treatment != "drop"]
    books = read_books(INGEST.folder(workspace, token), columns)
    is_guess = pl.col("account").is_in(stored_operator(workspace, token).settings.unconfirmed)
    types = pl.when(is_guess).then(pl.lit("unclassified")).otherwise("type")
    return replace(books, accounts=books.accounts.with_columns(type=types))


def current_books(workspace: Workspace, token: str) -> Books:
    """The books as they would be ingested now. It takes no lock, and runs no stage."""
    if INGEST.cached_outcome(workspace, token):
        return _deliverable(workspace, token)
    return stored_operator(workspace, token).intake().books


def rewritten(workspace: Workspace, token: str, books: Books, vault: Vault | None = None) -> Books:
    """These books as this operator's would be delivered. It writes nothing."""
    settings, reported, restored = hiding_rules(workspace, token)
    try:
        return deidentify(books, settings, vault or Vault(workspace.key, token), reported, restored)
    except TokenCollision as error:
        raise Refused(f"Cannot de-identify {token}: {error}.") from None


def unrestorable_words(workspace: Workspace, token: str) -> set[str]:
    """The words of this operator's known identities, which stay tokens whatever a reviewer says."""
    settings, reported, _ = hiding_rules(workspace, token)
    return identity_words(current_books(workspace, token), settings, Vault(workspace.key, token), reported)


def _deidentify_inputs(workspace: Workspace, token: str) -> object:
    unconfirmed = stored_operator(workspace, token).settings.unconfirmed
    return INGEST.passed(workspace, token), deidentification_rules(workspace, token), unconfirmed


def _scan(workspace: Workspace, token: str, folder: Path) -> StageOutcome:
    """Scans the de-identified books against this operator's raw exports. A leak costs the months that hold it."""
    scans, source = scanner(workspace, [stored_operator(workspace, token)]), DEIDENTIFY.folder(workspace, token)
    outcome = scan_outcome(report := scans.scan(source))
    if not report.leaks:
        return outcome
    books, months = without_leaks(read_books(source), report.leaks)
    left = report.leaks
    if months and not set(months) >= set(stored_months(source)):
        write_books(books, folder / _CLEANED)
        left = scans.scan(folder / _CLEANED, afresh=True).leaks
    problems = explained(scans, left or report.leaks)
    workspace.keep_problems(problems)
    if left:
        return outcome
    keep_warnings(folder, problems)
    (folder / _REFUSED).write_text(json.dumps(months))
    cause = f"{token} {', '.join(months)}: not used, since {REFUSED_MONTH}"
    return StageOutcome(counts=outcome.counts | {"months_refused": len(months)}, causes=[cause])


def scanned_books(workspace: Workspace, token: str) -> tuple[Path, list[str]]:
    """The folder of the books that passed the scans, and the months that cannot be used for a leak."""
    folder = SCAN_BOOKS.folder(workspace, token)
    if (folder / _REFUSED).exists():
        return folder / _CLEANED, json.loads((folder / _REFUSED).read_text())
    return DEIDENTIFY.folder(workspace, token), []


INGEST = Stage("ingested_books", ("has_amounts",), _ingest, inputs=_ingest_inputs)
VALIDATE = Stage("validated_books", CONTRACTS, _validate, INGEST, validation_inputs)
DEIDENTIFY = Stage("deidentified_books", ("amounts_dates_structure",), _deidentify, VALIDATE, _deidentify_inputs)
SCAN_BOOKS = Stage("scanned_books", SCAN_CHECKS, _scan, DEIDENTIFY, _deidentify_inputs)
OPERATOR_STAGES = (INGEST, VALIDATE, DEIDENTIFY, SCAN_BOOKS)
