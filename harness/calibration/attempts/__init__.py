"""Makes the attempts. Only `evaluation`, `providers` and `messages` import Inspect AI."""
