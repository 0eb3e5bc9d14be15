"""The whole values that the linked families put in a task or its record."""

from faults.injector.linked_kinds import LINKED_KINDS
from faults.linked.price_changes import SUBJECT
from faults.linked.settlement import REFUNDS_BANK
from faults.linked.tasks import WRONG_CLAIMS
from faults.policy import CREDIT_NOTE, CUSTOMER_REFUNDS
from harness.schema.submission import NEW_CLAIM

LINKED_STRINGS = frozenset(
    {SUBJECT, CREDIT_NOTE, CUSTOMER_REFUNDS, REFUNDS_BANK, NEW_CLAIM, *WRONG_CLAIMS}
    | {text for name, kind in LINKED_KINDS.items() for text in (name, kind.summary)}
)
