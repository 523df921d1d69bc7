"""The index: all that is derived from a library's clips. Search and synthesis read it, and nothing else."""
