"""A person's review: the queue, the desk, the verdicts and the sign-off."""
