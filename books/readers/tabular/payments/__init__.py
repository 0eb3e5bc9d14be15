"""The activity reports of payment platforms, read as statements. `data/systems.toml` has their headers."""
