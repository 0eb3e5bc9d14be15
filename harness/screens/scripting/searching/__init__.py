"""The demonstrator that is not handed the answer. It searches, and types only what it has seen or worked out."""
