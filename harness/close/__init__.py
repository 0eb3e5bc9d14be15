"""One month-end close in progress: its state machine and its controls. Nothing here knows the answer."""
