"""Pictures of groupings and of motion."""
