"""A released tranche in the forms that other tools load. A new format is a module, and a line here."""

from tranches.exports import atif, harbor

FORMATS = {"harbor": harbor.write, "atif": atif.write}
