"""A scan of a folder, its report, and the canaries that prove it."""
