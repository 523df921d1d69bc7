"""From words to new motion on a rig."""
