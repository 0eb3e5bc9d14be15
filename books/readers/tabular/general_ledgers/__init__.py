"""The general ledgers that accounting systems export. `data/systems.toml` has their headers."""
