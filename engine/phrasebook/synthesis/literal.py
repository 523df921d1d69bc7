"""A word as its labels have it: a word of the user's own, a creature's, or one that they use in their own sense."""

from dataclasses import replace

import numpy as np

from ..body.body import FPS
from ..meaning.states import State
from .acts import side_of
from .cycles import is_steady, one_cycle, with_cycles
from .excerpts import Excerpt
from .places import Places, Survey
from .stillness import resting, without_idling

_READ = 40
_LONGEST, _EXCERPT = round(10 * FPS), round(7 * FPS)  # a longer label gives an excerpt
_SHORTEST = round(0.3 * FPS)


def find_labelled(survey: Survey, places: Places, part: str, whole: bool = False) -> list[Excerpt]:
    """With `whole`, nothing is left out of a place."""
    places = places[np.argsort(places.costs, kind="stable")]
    plain = places[places.costs <= places.costs.min(initial=np.inf) + 0.31]
    found: list[Excerpt] = []
    plain = plain[np.arange(0, len(plain), -(-len(plain) // _READ) or 1)]
    ends = plain.ends if whole else np.where(plain.ends - plain.starts > _LONGEST, plain.starts + _EXCERPT, plain.ends)
    for labelled in survey.read(replace(plain, ends=ends)):
        excerpt = replace(labelled if whole else without_idling(labelled), literal=True)
        # One that was captured on a ladder would float in an empty scene.
        excerpt = excerpt.costing(
            9 * (np.mean(excerpt.footage.states == State.ALOFT) > 0.5) + 9 * (len(excerpt) < _SHORTEST)
        )
        excerpt = replace(excerpt, side=side_of(excerpt, part)) if survey.human else excerpt
        if excerpt.opening.is_down != excerpt.closing.is_down:
            found.append(resting(excerpt, excerpt.core[1], len(excerpt) - 1))
        elif len(excerpt) > _LONGEST:
            found.append(excerpt)
        elif not whole and (cycle := one_cycle(excerpt)) and is_steady(excerpt, cycle):
            found.append(replace(cycle, lasts=np.clip(len(excerpt), 2 * FPS, 5 * FPS)))
        else:
            still = excerpt.footage.bustle.mean() < 0.1
            ways = [resting(excerpt, *excerpt.core)] if still else with_cycles(excerpt)[: 1 if whole else 2]
            found += [replace(one, breaks_off=not whole and bool(one.cycle or still)) for one in ways]
    return found
