"""Opens the files of a full close for the tools: as text, and as pictures. Libraries are imported when first needed."""
