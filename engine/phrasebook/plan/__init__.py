"""Reading a sentence into a plan: the moves that it asks for, in order, with their quantities."""
