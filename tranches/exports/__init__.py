"""A released tranche in the forms that other tools load. A new format is a module, and a line here."""

from tranches.exports import harbor

FORMATS = {"harbor": harbor}  # Each has `write`, and the `strings` and `pages` of its fixed text.
