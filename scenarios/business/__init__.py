"""A business as a full close sees it: its parties, accounts and real vouchers."""
