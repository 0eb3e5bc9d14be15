"""From an operator's exports to de-identified books."""
