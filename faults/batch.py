"""The unit of work: some sites of one month, injected and certified. It depends on its arguments alone."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from faults.auditor import audit
from faults.certify import rejection
from faults.chance import Chance
from faults.folder import write_task
from faults.inject import Site, clean_task, inject
from faults.month import Month
from harness.records import Record


class Attempt(BaseModel):
    """A certified task's record, or the cause of its rejection."""

    kind: str
    record: Record | None = None
    rejection: str | None = None


def build_batch(month: Month, sites: Sequence[Site], chance: Chance, folder: Path) -> list[Attempt]:
    """Leaves each certified task in `folder`, under its id."""
    if audit(clean_task(month, "clean", month.facts.measures[0])).exceptions:
        return [
            Attempt(kind=site.kind, rejection="the auditor finds an exception in the clean month") for site in sites
        ]
    attempts = []
    for site in sites:
        task, record = inject(month, site, chance)
        write_task(task, month, folder / record.instance_id)
        if cause := rejection(folder / record.instance_id, record):
            shutil.rmtree(folder / record.instance_id)
        attempts.append(Attempt(kind=site.kind, record=None if cause else record, rejection=cause))
    return attempts
