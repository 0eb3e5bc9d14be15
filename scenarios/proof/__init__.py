"""The blind solver, and the checks that a task must pass before it ships."""
