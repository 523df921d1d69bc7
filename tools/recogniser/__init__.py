"""Labels CMU's capture and trains the built-in recogniser on it."""
