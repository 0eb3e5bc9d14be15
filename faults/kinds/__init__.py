"""The fault catalogue. A new kind is a module with a KIND, and a line here."""

from faults.kinds import duplicate, misclassification, omission, transposition

KINDS = {
    kind.name: kind
    for kind in [
        transposition.KIND,
        duplicate.KIND,
        omission.KIND,
        misclassification.KIND,
    ]
}
