"""The tasks as each trainer takes them. An adapter needs its file in `requirements/`, and its reward is `score`."""
