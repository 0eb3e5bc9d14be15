"""The close worked through screens: the back office, the browser that drives it, and the recording of episodes."""
