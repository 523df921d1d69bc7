"""Labels and their words, and the models that link words to symbols. Symbols are only numbers here."""
