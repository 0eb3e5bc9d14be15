"""Makes the tasks of a tranche: which to try, in which batches, and when there are enough."""
