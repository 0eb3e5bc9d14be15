"""What the scans know before they start: the originals that must not ship, and the text that may."""
