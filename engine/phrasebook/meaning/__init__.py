"""What moves are called: the lexicon, the measures of a stretch, and the built-in recogniser of human motion."""
