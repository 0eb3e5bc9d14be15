"""The stages' checks, as Dagster shows them."""

import warnings

import dagster as dg

from books.contracts import CONTRACT_BY_NAME
from pipeline.workspace.stage import Stage

_WARNINGS = {name for name, contract in CONTRACT_BY_NAME.items() if not contract.blocking}
_DESCRIPTIONS = {
    **{name: contract.description for name, contract in CONTRACT_BY_NAME.items()},
    "has_amounts": "Some amount in the books is not zero.",
    "amounts_dates_structure": "De-identification changed no amount, date, order or structure.",
    "reader": "The scans could read every file.",
    "known_originals": "No name or reference from the raw exports is left.",
    "vocabulary": "Every word that is left is in the vocabulary.",
    "presidio": "Presidio finds no identifier.",
    "canaries": "Invented names that were planted in copies are all hidden, or all found.",
    "has_months": "At least one closed month can be used.",
    "enough_tasks": "The books give as many tasks as were asked for.",
    "no_answer_leak": "Nothing that the agent sees gives an answer away.",
    "references_pass": "Each task's reference answer passes the grader.",
    "episodes_pass": "Each recorded episode passes the grader.",
    "no_answer_in_index": "The public index of tasks holds no answer.",
    "signed_off": "Enough reviewers have signed off on exactly this content.",
    "intact": "The candidate matches its manifest.",
    "consent": "Each operator's consent covers its split today.",
    "not_released_before": "No month is in another released tranche, and no operator has changed its split.",
    "scans_pass": "The scans find nothing that no review covers.",
}


def check_specs(stage: Stage, partitions: dg.DynamicPartitionsDefinition) -> list[dg.AssetCheckSpec]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # Checks by partition are a preview in Dagster 1.13.
        return [
            dg.AssetCheckSpec(
                name,
                asset=stage.title,
                description=_DESCRIPTIONS.get(name),
                blocking=name not in _WARNINGS,
                partitions_def=partitions,
            )
            for name in stage.checks
        ]
