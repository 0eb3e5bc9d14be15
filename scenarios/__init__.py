"""The full close: facts hung on real vouchers, the documents that show them, and a blind solver's proof."""
