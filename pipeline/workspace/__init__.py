"""The private workspace, and the means by which all work is run and kept in it."""
