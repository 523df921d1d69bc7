"""From any rig to a Body and back, and the features that are read off a Body."""
