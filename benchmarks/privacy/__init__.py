"""How much de-identification hides and keeps on public data, beside Presidio alone."""
