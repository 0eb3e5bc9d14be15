"""The tests that a task must pass before it ships."""
