"""Free text, cut into pieces that are each kept or replaced."""
