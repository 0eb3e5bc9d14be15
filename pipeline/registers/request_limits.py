"""What a user may ask of a build, at the command line and in Dagster alike."""

DEFAULT_INSTANCES = 20
LIMITS = {  # The least and the most.
    "instances": (1, 10**6),
    "months_per_operator": (1, 10**4),
    "trajectories": (0, 10**6),
    "max_lines": (10, 10**5),
}
