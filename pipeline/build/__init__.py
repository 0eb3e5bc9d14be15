"""From de-identified books to a scanned candidate."""
