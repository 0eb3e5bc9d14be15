"""How fair and how hard the tasks are, on the synthetic operators and on any real exports that you name."""
