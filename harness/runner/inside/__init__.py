"""What runs beside the agent, in its sandbox. These files need only the standard library."""
