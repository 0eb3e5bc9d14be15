"""verifiers loads only a top-level module, so this folder goes on PYTHONPATH."""
