"""Chooses a task's faults, puts them into a clean month, and writes the task."""
