"""What the recogniser is worth on performers that it never saw, and what ships as a result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from phrasebook.body.body import FPS
from phrasebook.common import Array
from phrasebook.meaning.evidence import evidence_of
from phrasebook.meaning.glances import MEASURED
from phrasebook.meaning.lexicon import lineage
from phrasebook.meaning.naming import NAMING, Naming, name_moves
from phrasebook.meaning.network import WINDOW, Network, network
from phrasebook.motion.sampling import runs

from .batches import NO, YES, answers
from .labels import Take

FOLDS = 3
Weights = dict[str, Array]


@dataclass(frozen=True)
class Standards:
    named: float = 0.1  # the average precision, on other performers, of a move that is named unasked
    searched: float = 0.04  # and of one that can be searched for; by chance, a rare move gets 0.002
    seconds: float = 2.0  # of real capture, for a performer to count as showing a move
    lone: float = 15.0  # seconds: what one fold alone shows cannot be left out, and with this much is searched for
    # Words that say too little to name a span, or that claim more than the joints can show.
    unnamed: tuple[str, ...] = (
        *("swing", "basketball", "signal", "laugh", "imitate animal"),
        *("play guitar", "play violin", "play drums", "stir", "knock", "hammer", "phone call", "check watch"),
        *("lift weights", "pray", "hug", "beckon", "chicken dance", "salute"),
    )
    steadiness: float = (
        300.0  # how firmly a move's own shift is held to 0; high, as windows repeat and labels miss much
    )


STANDARDS = Standards()


@dataclass(frozen=True)
class Verdict:
    move: str
    performers: int
    seconds: float
    precision: float  # average precision over the windows of left-out performers
    judged_on: str  # real, staged, or nothing
    shift: float  # of its log odds

    @property
    def named(self) -> bool:
        good = self.judged_on != "nothing" and self.precision >= STANDARDS.named
        return self.move in MEASURED or (good and self.move not in STANDARDS.unnamed)

    @property
    def searched(self) -> bool:
        lone = (self.judged_on == "nothing" or self.performers == 1) and self.seconds >= STANDARDS.lone
        return lone or self.named or (self.judged_on != "nothing" and self.precision >= STANDARDS.searched)


def fold_of(takes: Sequence[Take]) -> dict[str, int]:
    """Neighbouring subjects often do the same moves, so they are dealt out in turn."""
    return {subject: n % FOLDS for n, subject in enumerate(sorted({take.performer for take in takes}, key=int))}


def judge(takes: Sequence[Take], moves: Sequence[str], members: Sequence[Weights]) -> tuple[list[Verdict], float]:
    """Each member was fitted without the fold of its number. The float is what calibrates all the log odds."""
    folds = fold_of(takes)
    networks = [_alone(moves, member) for member in members]
    odds = np.concatenate([networks[folds[take.performer]].log_odds(take.vector) for take in takes])
    each = [answers(take, moves)[::WINDOW] for take in takes]
    told = np.concatenate(each)
    staged, performer, fold = (
        np.repeat(values, list(map(len, each)))
        for values in zip(*((take.staged, int(take.performer), folds[take.performer]) for take in takes))
    )
    facts, cases = [], {}
    for number, move in enumerate(moves):
        yes = told[:, number] == YES
        seconds = np.bincount(performer[yes & ~staged], minlength=1) * WINDOW / FPS
        showing = np.isin(performer, np.flatnonzero(seconds >= STANDARDS.seconds))
        taught = (yes & staged).any()
        on = "real" if len(set(fold[showing])) + taught > 1 else "staged" if taught else "nothing"
        counted = np.isin(told[:, number], (YES, NO)) & (~staged | (yes & (on == "staged")))
        precision = _average_precision(odds[counted, number], yes[counted])
        facts.append((move, int((seconds >= STANDARDS.seconds).sum()), float(seconds.sum()), precision, on))
        if on == "real" and precision >= STANDARDS.named:
            cases[move] = odds[counted, number], yes[counted]
    slope, shifts = _calibration(cases)
    return [Verdict(*fact, shifts.get(fact[0], float(np.median(list(shifts.values()))))) for fact in facts], slope


def _alone(moves: Sequence[str], member: Weights) -> Network:
    return Network(tuple(moves), lambda: [member])


def _average_precision(scores: Array, right: Array) -> float:
    ranks = np.flatnonzero(right[np.argsort(-scores)]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 0.0


def _calibration(cases: dict[str, tuple[Array, Array]]) -> tuple[float, dict[str, float]]:
    """Platt scaling, with one slope for all moves. Windows that are plainly not the move are left out of it."""
    near = [(odds[odds > -4].astype(float), right[odds > -4]) for odds, right in cases.values()]

    def cost(guess: Array) -> tuple[float, Array]:
        total, slopes = STANDARDS.steadiness / 2 * guess[1:] @ guess[1:], np.r_[0, STANDARDS.steadiness * guess[1:]]
        for number, (odds, right) in enumerate(near, 1):
            scaled = guess[0] * odds + guess[number]
            total += np.sum(np.logaddexp(0, scaled) - right * scaled)
            errors = expit(scaled) - right
            slopes[[0, number]] += errors @ odds, errors.sum()
        return float(total), slopes

    best = minimize(cost, np.r_[1, np.zeros(len(near))], jac=True, method="L-BFGS-B").x
    return float(best[0]), dict(zip(cases, best[1:].tolist()))


def calibrated(member: Weights, verdicts: Sequence[Verdict], slope: float) -> Weights:
    """With outputs only for the moves that are searched for."""
    kept = [verdict.searched for verdict in verdicts]
    biases = slope * member["last.bias"] + np.array([verdict.shift for verdict in verdicts], np.float32)
    return member | {"last.weight": slope * member["last.weight"][kept], "last.bias": biases[kept]}


def judge_naming(takes: Sequence[Take], members: Sequence[Weights], settings: Naming = NAMING) -> tuple[float, float]:
    """The share of labelled spans that get their name, averaged over moves, and the share of names that are right.

    The members are calibrated ones, of the weights that are now in the engine.
    """
    folds, moves = fold_of(takes), network().moves
    found: dict[str, list[bool]] = defaultdict(list)
    right = []
    for take in (take for take in takes if not take.staged):
        table = evidence_of(take.vector, _alone(moves, members[folds[take.performer]]))
        named = name_moves(table, len(take.vector), settings)
        told = answers(take, moves)
        for span in named:
            said = told[span.start : span.end, moves.index(span.move)]
            if np.isin(said, (YES, NO)).mean() > 0.5:
                right.append((said == YES).mean() > 0.3)
        for move in set(take.labels.sure) & set(network().nameable):
            for middle in runs(take.labels.sure[move]).mean(1):
                found[move].append(
                    any(
                        span.start <= middle < span.end and move in (*lineage(span.move), span.during) for span in named
                    )
                )
    return float(np.mean([np.mean(shares) for shares in found.values()])), float(np.mean(right))


def table_of(verdicts: Sequence[Verdict]) -> str:
    lines = ["move,performers,seconds,average precision,judged on,use"]
    for v in verdicts:
        use = "named" if v.named else "searched" if v.searched else "none"
        precision = "" if v.judged_on == "nothing" else f"{v.precision:.2f}"
        lines.append(f"{v.move},{v.performers},{v.seconds:.0f},{precision},{v.judged_on},{use}")
    return "\n".join(lines) + "\n"
