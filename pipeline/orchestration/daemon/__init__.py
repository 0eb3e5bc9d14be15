"""What runs with nobody at the keyboard: the sensors, the schedule, their jobs and their notices."""
