"""Finding and naming motion in an index: sketches draw up a short list, and the frames themselves rank it."""
