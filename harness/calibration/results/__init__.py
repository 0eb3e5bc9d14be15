"""What attempts leave behind, and what they show."""
