"""What a contract is, and how Great Expectations judges it for all months at once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from books.contracts.summary import Summary

_ROWS_THAT_FAIL = {"result_format": "COMPLETE", "return_unexpected_index_query": False, "partial_unexpected_count": 0}


@dataclass(frozen=True)
class Contract:
    name: str
    description: str
    blocking: bool  # Whether a failing row stops the operator. A frame's `blocks` column may let some only warn.
    frame: Callable[[Summary], pl.DataFrame]  # One row for each comparison, with its `month`.
    expectation: str  # A class of Great Expectations, by name, since the library takes seconds to import.
    arguments: Mapping[str, object]
    cause: str  # Follows a count.
    value: str  # A template that the frame's columns fill. It quotes the books.


@dataclass(frozen=True)
class Finding:
    month: str | None
    value: str
    blocks: bool


@dataclass(frozen=True)
class Verdict:
    contract: Contract
    months: frozenset[str]  # Those that had something to compare.
    findings: list[Finding]


def judge(summary: Summary, contracts: Iterable[Contract]) -> list[Verdict]:
    # Each new definition has the library write out its whole configuration, so one serves all the frames.
    asset = _context().data_sources.add_pandas("books").add_dataframe_asset("comparisons")
    definition = asset.add_batch_definition_whole_dataframe("all months")
    verdicts = []
    for contract in contracts:
        frame = contract.frame(summary)
        if frame.is_empty():
            verdicts.append(Verdict(contract, frozenset(), []))
            continue
        findings = [
            Finding(row["month"], contract.value.format(**row), contract.blocking and row.get("blocks", True))
            for row in frame[_failing(definition, contract, frame)].iter_rows(named=True)
        ]
        findings.sort(key=lambda finding: (finding.month or "", finding.value))
        verdicts.append(Verdict(contract, frozenset(frame["month"].drop_nulls().unique()), findings))
    return verdicts


def _failing(definition: Any, contract: Contract, frame: pl.DataFrame) -> list[int]:
    import great_expectations.expectations as gxe

    columns = [str(column) for name, column in contract.arguments.items() if name.startswith("column")]
    batch = definition.get_batch({"dataframe": frame.select(columns).to_pandas()})
    outcome = batch.validate(getattr(gxe, contract.expectation)(**contract.arguments), result_format=_ROWS_THAT_FAIL)
    return [] if outcome.success else list(outcome.result["unexpected_index_list"])


def _context() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(project_config=config, mode="ephemeral")
