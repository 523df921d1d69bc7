"""The built-in recogniser: a few small dilated temporal convolutions, whose opinions are averaged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from ..body.body import FPS
from ..body.features import AHEAD, HEIGHT, PITCH, ROLL, SIDEWAYS, TURN
from ..common import Array
from ..motion.quaternions import length
from .figure import FEET, HANDS, HEAD, Figure, Y

WINDOW = 6  # frames
RATE = FPS / WINDOW  # windows a second
SLICES = 3  # of a window: the network reads every other frame
DILATIONS = (1, 2, 4, 1)  # windows; with the first convolution, each window sees 1.9 s to either side
REACH = 1 + sum(DILATIONS)
WEIGHTS = Path(str(files(str(__package__)).joinpath("weights.npz")))


def inputs(figure: Figure) -> Array:
    """(windows, SLICES, features), each of about unit size. The figure holds whole windows."""
    vector, points, count = figure.vector, figure.points, len(figure)
    hands = points[:, HANDS]
    places = [
        points * 2,
        vector[:, [ROLL, PITCH]] * 2,
        # Only near the floor does height tell anything, and stairs and platforms must not look strange.
        np.minimum(vector[:, HEIGHT], 0.6) * 3,
        np.clip(figure.heights[:, FEET].min(1), 0, 0.3) * 5,
        figure.stance * 3,
        (hands - points[:, [HEAD]]) * 3,
        length(hands - points[:, [HEAD]]) * 4,
        length(hands[:, 0] - hands[:, 1]) * 4,
        (points[:, FEET[0]] - points[:, FEET[1]]) * 3,
    ]
    rates = [
        figure.velocities * 2,
        vector[:, [SIDEWAYS, AHEAD, TURN]] * 2,
        figure.hip_velocity[:, Y] * 4,
        figure.lift / 3,
        figure.foot_speeds * 2,
        figure.ground_velocities[:, FEET, Y] * 2,
        figure.hand_speeds * 2,
    ]

    def sliced(parts: list[Array]) -> Array:
        columns = np.concatenate([part.reshape(count, -1) for part in parts], 1, dtype=np.float32)
        return np.asarray((columns[::2] + columns[1::2]) / 2)

    # A slight movement and a violent one differ a hundredfold, and both must show.
    return np.concatenate([sliced(places), np.arcsinh(sliced(rates))], 1).reshape(count // WINDOW, SLICES, -1)


@dataclass(frozen=True, eq=False)
class Network:
    moves: tuple[str, ...]
    members: Callable[[], Sequence[dict[str, Array]]]  # each one's weights, by layer; a search never needs them
    nameable: tuple[str, ...] = ()  # the moves that it knows well enough to name unasked
    shares: tuple[float, ...] = ()  # of each move, in what it was trained on
    paces: tuple[float, ...] = ()

    def commonness(self, move: str) -> float:
        return self.shares[self.moves.index(move)]

    def usual_pace(self, move: str) -> float:
        return self.paces[self.moves.index(move)]

    def log_odds(self, vector: Array) -> Array:
        """(windows, moves). Several moves may happen at once."""
        last = zip(self.members(), self._hidden(vector))
        return np.asarray(np.mean([_layer(member, "last", hidden) for member, hidden in last], axis=0))

    def _hidden(self, vector: Array) -> list[Array]:
        """Each member's last hidden layer: (windows, width)."""
        read = inputs(Figure(np.pad(vector, ((0, -len(vector) % WINDOW), (0, 0)), "edge")))
        return [_hidden(member, read) for member in self.members()]


@cache
def network() -> Network:
    """The one that ships."""
    with np.load(WEIGHTS) as stored:
        moves, nameable, shares, paces = (
            tuple(stored[name].tolist()) for name in ("moves", "nameable", "shares", "paces")
        )
    return Network(moves, _stored_members, nameable, shares, paces)


@cache
def _stored_members() -> list[dict[str, Array]]:
    """Their weights are stored as bytes, with a scale for each output."""
    with np.load(WEIGHTS) as stored:
        layers = {name: stored[name] for name in stored.files if name.endswith(".bias")}
        layers |= {name: stored[name] * stored[f"{name}.scale"] for name in stored.files if name.endswith(".weight")}
    return [{name: values[n] for name, values in layers.items()} for n in range(len(layers["last.bias"]))]


def _layer(weights: dict[str, Array], name: str, values: Array) -> Array:
    return np.asarray(values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def _hidden(weights: dict[str, Array], read: Array) -> Array:
    def convolved(name: str, values: Array, dilation: int) -> Array:
        padded = np.pad(values, ((dilation, dilation), (0, 0)))
        return np.maximum(_layer(weights, name, np.hstack([padded[: len(values)], values, padded[2 * dilation :]])), 0)

    hidden = np.maximum(_layer(weights, "slice", read.reshape(-1, read.shape[-1])), 0).reshape(len(read), -1)
    hidden = convolved("first", hidden, 1)
    for number, dilation in enumerate(DILATIONS):
        hidden = hidden + convolved(f"blocks.{number}", _normalised(hidden), dilation)
    return _normalised(hidden)


def _normalised(hidden: Array) -> Array:
    centred = hidden - hidden.mean(1, keepdims=True)
    return np.asarray(centred / np.sqrt((centred * centred).mean(1, keepdims=True) + 1e-5))
