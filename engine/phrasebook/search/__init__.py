"""Finding motion in a corpus: symbols draw up the short list, and the frames themselves rank it."""
