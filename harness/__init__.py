"""The delivered schemas, the grader and the sandbox. Copied into each tranche, so it imports no other package here."""
