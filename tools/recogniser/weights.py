"""Writing the weights that ship."""

from collections.abc import Sequence

import numpy as np

from phrasebook.body.body import FPS
from phrasebook.meaning.figure import Figure
from phrasebook.meaning.fits import pace_of
from phrasebook.meaning.measures import Stretches, tracks
from phrasebook.meaning.network import WEIGHTS, network
from phrasebook.motion.sampling import runs

from .batches import YES, answers
from .judging import Verdict, Weights, fold_of
from .labels import Take


def write_weights(takes: Sequence[Take], members: Sequence[Weights], verdicts: Sequence[Verdict]) -> None:
    """The members are calibrated. Each of the first lacked the fold of its number, and any others lacked none."""
    moves, folds = [verdict.move for verdict in verdicts if verdict.searched], fold_of(takes)
    # A blank frame parts each take from the next.
    shown = [np.pad(answers(take, moves) == YES, ((0, 1), (0, 0))) for take in takes]
    vector = np.concatenate([np.pad(take.vector, ((0, 1), (0, 0)), "edge") for take in takes])
    table, followed = np.concatenate(shown), tracks(Figure(vector))
    spans = [Stretches(lambda track, at: followed[track][at], FPS, *runs(column).T) for column in table.T]

    # A member has as much say on a move as it saw of it, so one that saw none has none.
    seen = np.array(
        [
            sum(rows.sum(0) for take, rows in zip(takes, shown) if folds[take.performer] != number)
            for number in range(len(members))
        ]
    )
    say = (seen / seen.mean(0)).astype(np.float32)
    stored = {name: np.stack([member[name] for member in members]) for name in members[0]}
    stored["last.weight"] *= say[..., None]
    stored["last.bias"] *= say
    for name in [name for name in stored if name.endswith(".weight")]:
        scale = stored[f"{name}.scale"] = np.abs(stored[name]).max(-1, keepdims=True) / 127 + 1e-12
        stored[name] = np.round(stored[name] / scale).astype(np.int8)
    stored |= {
        "moves": np.array(moves),
        "nameable": np.array([verdict.move for verdict in verdicts if verdict.named]),
        "shares": table.mean(0),
        "paces": np.array([np.median(pace_of(move, found)) for move, found in zip(moves, spans)]),
    }
    np.savez_compressed(WEIGHTS, **stored)  # type: ignore[arg-type]
    network.cache_clear()
