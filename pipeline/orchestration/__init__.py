"""Dagster: the assets, jobs and sensors, and the instance that runs them."""
