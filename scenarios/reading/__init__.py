"""Reads facts back from delivered bytes. It shares no code with the renderers, so one bug cannot blind both."""
