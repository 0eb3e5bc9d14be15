"""The data that a tranche delivers and that an agent hands in."""
