"""What the posture that one step ends in means for the next: "sit down, wait, wave, and get up"."""

from ..meaning.lexicon import lexicon
from .draft import Draft
from .terms import NOTHING
from .wording import LISTS

_ON_THE_FLOOR = ("lie", "fall", "sit on floor")
_BENT = ("squat", "bend over", "duck", "pick up", "put down", "lunge")  # these end standing
_SEATS = {"sit down": "sit", "lie down": "lie", "fall": "lie", "die": "lie"}


def staged(drafts: list[Draft]) -> list[Draft]:
    steps: list[Draft] = []
    for place, draft in enumerate(drafts):
        last = steps[-1] if steps else Draft("")
        gets_up = next((later for later in drafts[place:] if not later.is_gesture and not _waits(later)), last).is_a(
            "stand up"
        )
        if not last.move or (draft.is_listed and draft.link == ""):
            steps.append(draft)
        elif _waits(draft) and _can_be_held(last, draft):
            _hold(last, draft)
        elif draft.is_gesture and not draft.meanwhile and _stays_down(last, draft, gets_up):
            steps[-1:] = _seated(last, draft)
        elif (
            draft.is_a("pick up", "put down") and last.is_a("bend over", "squat", "reach") and _is_part_of(last, draft)
        ):
            draft.link, steps[-1] = last.link, draft
        else:
            steps.append(_after(last, draft))
    return steps


def _waits(draft: Draft) -> bool:
    return (
        draft.move == "stand"
        and (draft.name.saying in LISTS["waiting"] or draft.name is NOTHING)
        and not draft.meanwhile
    )


def _is_down(draft: Draft) -> bool:
    return draft.is_a("sit", "kneel", "lie", "fall")


def _can_be_held(last: Draft, wait: Draft) -> bool:
    if last.said.keys() & {"hold", "seconds"} or wait.left_over:
        return False
    stays = wait.name.saying in LISTS["freezing"]
    return _is_down(last) or last.is_a("squat", "duck") or (stays and last.move in LISTS["lasting"])


def _hold(last: Draft, wait: Draft) -> None:
    last.terms = [*last.terms, *wait.terms]
    last.said["hold"] = wait.said.get("seconds", wait.said.get("within"))


def _stays_down(last: Draft, gesture: Draft, gets_up: bool) -> bool:
    if not _is_down(last) or last.is_a("fall"):
        return False
    return gets_up or gesture.link == "and" or (last.is_a("sit") and not gesture.is_listed)


def _seated(last: Draft, gesture: Draft) -> list[Draft]:
    same_step = last.kind == "posture" and gesture.link == "and" and not last.meanwhile
    posture = last if same_step else Draft(_SEATS.get(last.move, last.move), link="then")
    if "seconds" in gesture.said and "seconds" not in posture.said:
        posture.said["seconds"] = gesture.said.pop("seconds")
    posture.meanwhile = gesture
    return [last] if same_step else [last, posture]


def _is_part_of(last: Draft, draft: Draft) -> bool:
    """As in "bend down to pick it up"."""
    return draft.link in ("to", "and") and not last.said and not last.left_over and last.move != "bow"


def _after(last: Draft, draft: Draft) -> Draft:
    if draft.move == "stand up" and last.is_a(*_ON_THE_FLOOR):
        draft.move = "get off floor"
    elif draft.move == "stand up" and last.is_a(*_BENT):
        draft.move, draft.name = "stand", NOTHING
    elif _waits(draft) and _is_down(last):
        draft.move, draft.name = _SEATS.get(last.move, last.move), NOTHING
    elif draft.name.saying == "freeze" and last.travels:
        draft.move = "stop"
    elif "stop" in last.avoid or (last.travels and "stop" in draft.avoid):
        draft.on_the_move = last.travels and lexicon()[draft.move].kind == "one-off" if draft.move else False
    return draft
