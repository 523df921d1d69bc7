"""Proto-symbols: the HMMs that gestures are recognised as."""
