"""Whether each part of an answer is right. Pure functions of the record and plain values."""

from collections.abc import Collection

from harness.records import Record

# Citing every record would always include a relevant one. policy.md states this limit.
CITATIONS_PER_FAULT = 10


def names_the_faults(record: Record, named: Collection[str]) -> bool:
    affected = {name for fault in record.faults for name in fault.records}
    return set(named) <= affected and all(fault.records.intersection(named) for fault in record.faults)


def cites_the_evidence(record: Record, cited: Collection[str]) -> bool:
    if len(set(cited)) > CITATIONS_PER_FAULT * max(len(record.faults), 1):
        return False
    return all(set(cited).intersection(fault.evidence) for fault in record.faults)
