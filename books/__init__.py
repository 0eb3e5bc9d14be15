"""An operator's books: the canonical tables, the readers that fill them, and the contracts that they keep."""
