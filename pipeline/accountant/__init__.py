"""A miss may be the task's fault. An accountant reads the doubtful ones, and release acts on the verdicts."""
