"""Eq. 7 by A*: the cheapest path through the tasks' excerpts, and through whatever leads from each to the next."""

import heapq
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..body.body import FPS
from ..body.features import HEIGHT
from ..common import Array
from ..meaning.states import State
from .excerpts import FAR, OVERTURNED, Excerpt, Key
from .fitting import Amounts, Piece, amounts_between, fit, handover, piece_of, with_stillness_shared
from .language_model import bigram_costs, symbols_at
from .method import Method
from .pools import Pool
from .repertoire import Repertoire
from .tasks import Task

_MOST_LINKS = 2  # between two tasks
_BRANCHES, _VISITS, _LOOK_BACK = 6, 3, 2  # successors of a path, paths through an excerpt, and tasks to go back by
_PHASES = 2  # of a stride, at each of which it is entered
_BLENDED = 200.0  # the cost of floating from one posture to another
_OWN_LUCK = 6  # each of the user's examples of a word is a right one, so luck counts for more among them
_STATES_LINKED = 8  # the best excerpts of a pool, whose states links are looked for


@dataclass(frozen=True, eq=False)
class _Path:
    cost: float
    layer: int
    number: int  # of the excerpt in its layer's pool
    entry: int
    behind: Amounts  # what the piece before has done towards this one's amounts
    before: "tuple[_Path, Piece | None] | None"


class Search:
    """Its layers are the opening, and then for each task and for the close, the links into it and itself."""

    def __init__(self, repertoire: Repertoire, method: Method, variety: float, seed: int, failed: set[Key]) -> None:
        self.repertoire, self.method, self.variety, self.seed, self.failed = repertoire, method, variety, seed, failed
        self._pool, self._joins = cache(self._made_pool), cache(self._join_costs)

    def path(self, tasks: Sequence[Task], opening: Excerpt | None, close: Excerpt | None) -> list[Piece]:
        stations: list[tuple[Task | None, Sequence[Excerpt]]] = [(task, task.pool) for task in tasks]
        stations = [(None, [opening] if opening else []), *stations, (None, [close] if close else [])]
        layers: list[tuple[Task | None, Pool | None]] = [(None, self._pool((opening,), False) if opening else None)]
        for (last, before), (task, after) in itertools.pairwise(stations):
            links = self._allowed(self._links(before, after), last, task)
            layers += [(None, self._pool(links, True) if links else None)] * _MOST_LINKS
            layers.append((task, self._pool(tuple(after), False) if after else None))
        return with_stillness_shared(self._a_star(layers))

    def _made_pool(self, excerpts: tuple[Excerpt, ...], links: bool) -> Pool:
        """An excerpt has the same luck all through a sentence, so a walk goes on as the same walk."""
        luck = np.array([np.random.default_rng([self.seed, *np.abs(one.key)]).random() for one in excerpts])
        if excerpts[0].own:  # a few stand out however many there are, or the joins alone would choose among them
            luck = _OWN_LUCK * luck ** max(len(excerpts) / 8, 1)
        costs = np.array([one.cost for one in excerpts], float)
        costs += self.method.link if links else -self.method.chance * self.variety * luck
        return Pool(excerpts, costs, links, self.method)

    def _allowed(self, links: list[Excerpt], last: Task | None, task: Task | None) -> tuple[Excerpt, ...]:
        """What leads into a step avoids what it does, and nothing stops on either side of a move on the move."""
        wants = [one.want for one in (last, task) if one]
        flows = task and (task.want.before.travels or (task.travels and last and last.want.before.travels))
        avoid = [*(task.want.step.avoid if task else ()), *["stop"] * bool(flows)]
        rejected = np.vstack([self.repertoire.survey.rejected(want.step) for want in wants])
        usable = (link for link in links if link.key not in self.failed and not link.overlaps(rejected))
        return tuple(link for link in usable if self.repertoire.avoids(link, avoid))

    def _links(self, before: Sequence[Excerpt], after: Sequence[Excerpt]) -> list[Excerpt]:
        """A drawing needs a captured link only to change its posture, or to let captured travel start or stop."""
        drawn = [bool(side and side[0].drawing) for side in (before, after)]
        if not any(drawn):
            return self._captured_links(before, after)
        if not (before and after):
            return []
        states = before[0].closing, after[0].opening
        travel = any(
            state.travels and not its and not side[0].holds for state, its, side in zip(states, drawn, (before, after))
        )
        own, changes = (
            self.repertoire.pack.links(before, after),
            any(state.is_down for state in states) and states[0] != states[1],
        )
        return own + (self._captured_links(before, after) if travel or (changes and not own) else [])

    def _captured_links(self, before: Sequence[Excerpt], after: Sequence[Excerpt]) -> list[Excerpt]:
        pairs: set[tuple[State, State]] = set()
        closings, openings = (
            {one.closing for one in before[:_STATES_LINKED]},
            {one.opening for one in after[:_STATES_LINKED]},
        )
        for first, second in itertools.product(closings, openings):
            direct = first == second or (not (first.is_down or second.is_down) and self.repertoire.links(first, second))
            hubs = [] if direct else [State.STANDING, *[State.WALKING] * (State.RUNNING in (first, second))]
            pairs |= {(first, second), *((first, hub) for hub in hubs), *((hub, second) for hub in hubs)}
        return [one for pair in sorted(pairs) if pair[0] != pair[1] for one in self.repertoire.links(*pair)]

    def _join_costs(self, first: Pool | None, second: Pool | None) -> Array:
        """(exits, entries), with the costs of the margins and of the second's excerpts. None is an open end."""
        if first is None or second is None:
            if second:
                return np.asarray((second.entering + second.restless("entries"))[None])
            assert first
            return np.asarray((first.stacked("exits", first.margins) + first.restless("exits"))[:, None])
        ends = ((first, "exits"), (second, "entries"))
        leaving, coming = (pool.stacked(side, [one.footage.outline for one in pool.excerpts]) for pool, side in ends)
        costs = leaving @ (-2 * coming.T) + (leaving**2).sum(1)[:, None] + (coming**2).sum(1)
        apart = costs > OVERTURNED**2
        costs = self.method.join * costs + first.stacked("exits", first.margins)[:, None] + second.entering
        downs = [pool.stacked(side, [one.footage.down for one in pool.excerpts]) for pool, side in ends]
        if downs[0].any() or downs[1].any():
            heights = [
                pool.stacked(side, [one.footage.vector[:, HEIGHT] for one in pool.excerpts]) for pool, side in ends
            ]
            costs += _BLENDED * (np.logical_or.outer(*downs) & (apart | (np.abs(np.subtract.outer(*heights)) > FAR)))
        frames = [pool.stacked(side, [one.footage.frames for one in pool.excerpts]) for pool, side in ends]
        # Among the user's own examples it would favour the commonest, and leave little variety.
        if (
            self.method.bigram
            and min(frames[0][0], frames[1][0]) >= 0
            and not (first.excerpts[0].own or second.excerpts[0].own)
        ):
            symbols = [symbols_at(self.repertoire.index, its) for its in frames]
            costs += bigram_costs(self.repertoire.index, self.method)[symbols[0]][:, symbols[1]]
        return np.asarray(costs)

    def _a_star(self, layers: list[tuple[Task | None, Pool | None]]) -> list[Piece]:
        """What is left to pay from each excerpt, were no amount asked for, is known exactly and never too much."""
        stride, last = _MOST_LINKS + 1, len(layers) - 1

        def following(layer: int) -> list[int]:
            station = layer - layer % stride + stride
            return [station, *([layer + 1] if layer + 1 < station and layers[layer + 1][1] else [])]

        to_go: dict[int, Array] = {last: np.zeros(1)}
        for layer in reversed(range(last)):
            if (pool := layers[layer][1]) or not layer:
                onward = [
                    (self._joins(pool, layers[n][1]) + _spread(to_go[n], layers[n][1])).min(1) for n in following(layer)
                ]
                to_go[layer] = np.minimum.reduceat(np.min(onward, axis=0), pool.rows[:-1] if pool else [0])
        order, visits, furthest = itertools.count(), Counter[tuple[int, int]](), 0
        queue = [(0.0, next(order), _Path(0, 0, 0, 0, Amounts(), None))]
        while (path := heapq.heappop(queue)[2]).layer < last:
            visits[path.layer, path.number] += 1
            if visits[path.layer, path.number] <= _VISITS and path.layer >= furthest - _LOOK_BACK * stride:
                furthest = max(furthest, path.layer)
                for layer in following(path.layer):
                    for longer in self._extended(path, layers[path.layer], layer, layers[layer][1], to_go[layer]):
                        heapq.heappush(queue, (longer.cost + to_go[layer][longer.number], next(order), longer))
        pieces: list[Piece] = []
        while path.before:
            path, piece = path.before
            pieces += [piece] if piece and path.layer else []
        return pieces[::-1]

    def _extended(
        self, path: _Path, here: tuple[Task | None, Pool | None], layer: int, there: Pool | None, to_go: Array
    ) -> list[_Path]:
        (task, pool), entry = here, path.entry
        rows = slice(*pool.rows[path.number : path.number + 2]) if pool else slice(1)
        costs, excerpt = self._joins(pool, there)[rows], pool.excerpts[path.number] if pool else None
        laps = np.zeros(costs.shape, int)
        if task and excerpt:
            beside = Amounts(*(np.add(*both) for both in zip(path.behind, there.ahead if there else Amounts())))
            rounds, missed = fit(task, excerpt, entry, beside, self.method)
            costs, laps = costs + missed, laps + rounds
        columns, cheapest = there.columns if there else np.arange(2), costs.min(0)
        longer = []
        for number in np.argsort(np.minimum.reduceat(cheapest, columns[:-1]) + to_go)[:_BRANCHES].tolist():
            own = cheapest[columns[number] : columns[number + 1]]
            for column in columns[number] + _tried(own, there.excerpts[number] if there else None):
                row = int(costs[:, column].argmin())
                next_entry = int(there.excerpts[number].entries[column - columns[number]]) if there else 0
                piece, behind = None, Amounts()
                if pool and excerpt:
                    exit_ = int(excerpt.exits[row])
                    piece = piece_of(task, excerpt, entry, exit_, int(laps[row, column]))
                    behind = amounts_between(excerpt, min(max(handover(excerpt)[1], entry), exit_), exit_, pool.links)
                longer.append(
                    _Path(path.cost + float(cheapest[column]), layer, number, next_entry, behind, (path, piece))
                )
        return longer


def _tried(costs: Array, excerpt: Excerpt | None) -> Array:
    """The best of an excerpt's entries; and as amounts may favour another, the best of each other sort."""
    if not excerpt or not (excerpt.steady or excerpt.breaks_off):
        return np.array([costs.argmin()])
    sorts = (
        excerpt.entries * _PHASES // len(excerpt)
        if excerpt.steady
        else (excerpt.entries - excerpt.core[0]).clip(0) // FPS + (excerpt.entries > excerpt.core[0])
    )
    order = np.argsort(costs, kind="stable")
    return np.asarray(order[np.unique(sorts[order], return_index=True)[1]])


def _spread(values: Array, pool: Pool | None) -> Array:
    return values.repeat(np.diff(pool.columns)) if pool else values
