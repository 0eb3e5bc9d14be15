"""Runs an agent on one task: the sandbox, and the channels by which the agent reaches the tools."""
