"""The accounting manual: its principles, the parameters that one task draws for them, and its page."""
