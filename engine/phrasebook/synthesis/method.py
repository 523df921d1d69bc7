"""What the search's costs count for, and which parts of the paper's method are used."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """tests/benchmarks/generation.py takes out each part in turn. The word model gains nothing there."""

    word_model: float = 0  # for each nat of t(word | symbol)
    bigram: float = 0.5  # for each nat of P(symbol | symbol before) at a join
    analogy: float = 0.7  # the share of the bigram that is its clusters' (Eq. 9)
    hmms: bool = True  # whether a performance is drawn from its symbols' states, or played as it was captured

    join: float = 6.0  # for each leg length squared between two outlines
    link: float = 0.3  # for each start, stop or change of posture that the sentence does not name
    second: float = 0.3  # for each that is played outside a core
    warp: float = 30.0  # for the square of the share by which a distance or a time is missed
    chance: float = 2.4  # the most that luck takes off an excerpt's cost, at full variety
    tries: int = 6  # paths that are performed and checked before a sentence is refused


METHOD = Method()
