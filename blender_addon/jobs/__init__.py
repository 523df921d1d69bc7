"""Long work. A job is a generator that yields its progress, or None while it waits."""
