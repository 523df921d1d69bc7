"""The library file, and the Library that ties search and synthesis to it."""
