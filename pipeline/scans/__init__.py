"""The leak scans, set up for a workspace."""
