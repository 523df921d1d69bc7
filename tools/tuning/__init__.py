"""Scripts that choose the engine's tuned numbers by cross-validation: `python -m tools.tuning.NAME DATA`."""
