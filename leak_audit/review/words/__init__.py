"""The word queue: a person reads the words that de-identification hides, and says which are harmless."""
