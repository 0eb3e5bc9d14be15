"""From a signed candidate to a released tranche, and how a release or an operator is taken back."""
