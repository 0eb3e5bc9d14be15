"""The assets: sources that people change, the books by operator and month, and tranches by label."""
