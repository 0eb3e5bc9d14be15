"""A released tranche on its way to a customer: signed, bundled, sent and verified."""
