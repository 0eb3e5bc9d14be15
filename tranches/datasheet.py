"""The tranche's README.md: a datasheet that is also a Hugging Face dataset card."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from harness.records import Record
from leak_audit.layers import LAYER_NAMES
from tranches.indexes import SPLITS
from tranches.manifest import Status


def template() -> str:
    return files("tranches").joinpath("templates/README.md").read_text("utf-8")


def render_datasheet(tranche: str, status: Status, records: Sequence[Record]) -> str:
    operators = []
    for token in sorted({record.source.operator for record in records}):
        own = [record for record in records if record.source.operator == token]
        months = {record.source.period: record.exposure for record in own}.values()
        unique = sum(month.unique_vouchers for month in months) / sum(month.vouchers for month in months)
        operators.append({"record": own[0], "tasks": len(own), "months": len(months), "unique": round(100 * unique)})
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(template()).render(
        tranche=tranche,
        status=status,
        records=records,
        operators=operators,
        splits=[(split, path) for split, path in SPLITS.items() if any(r.split == split for r in records)],
        levels=sorted(Counter(record.level for record in records).items()),
        kinds=sorted(Counter(fault.kind for record in records for fault in record.faults).items()),
        layers=LAYER_NAMES,
    )
