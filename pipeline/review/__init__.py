"""A person's review of a candidate, at the desk or in a CSV file."""
