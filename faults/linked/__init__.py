"""The two families whose evidence is split across systems: `service_to_billing` and `cross_tool`."""
