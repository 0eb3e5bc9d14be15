"""Many episodes of one tranche, over HTTP."""
