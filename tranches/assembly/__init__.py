"""Puts tasks, records, episodes and the harness together as a tranche, with its indexes and datasheet."""
