"""Episodes that no model plays: the demonstrator's, and replays."""
