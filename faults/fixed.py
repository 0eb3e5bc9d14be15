"""The text that task building itself puts in a task, so that the scans can tell it from an operator's."""

from faults.evidence import DEPOSIT, PAYMENT
from faults.folder import templates
from faults.kinds import KINDS
from harness.tables import DOCUMENT_SIGNS, RULE_SCOPES, TABLES


def strings() -> set[str]:
    """Whole values: labels, column names and memos."""
    return {
        *(*DOCUMENT_SIGNS, *RULE_SCOPES, DEPOSIT, PAYMENT),
        *(text for kind in KINDS.values() for text in (kind.name, kind.memo)),
        *(column for table in TABLES.values() for column in table),
    }


def pages() -> list[str]:
    """Templates, whose `{{ slots }}` are scanned and whose other text is not."""
    return [*templates().values()]
