"""The rules by which ordinary words are taken for a name."""
