"""Steers a build of full closes towards a band of pass rates. `beliefs` and `policy` are pure."""
