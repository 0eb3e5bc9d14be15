"""Makes one set of books from all of an operator's exports."""
