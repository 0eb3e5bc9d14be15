"""Electronic invoices, in the two syntaxes of EN 16931: UBL, and UN/CEFACT's Cross Industry Invoice."""
