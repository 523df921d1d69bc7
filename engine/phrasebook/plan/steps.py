"""From a draft to its step: what goes without saying is filled in, and words become numbers."""

from dataclasses import dataclass, replace
from typing import Any

from ..language.vocabulary import Vocabulary
from ..meaning.lexicon import lexicon
from .draft import AMOUNTS, Draft, Remarks
from .labelled import labelled
from .lines import line_of
from .manners import meaning_of
from .plan import Step, Unused
from .terms import NOTHING, Term
from .wording import IMPLIED, LISTS


@dataclass(frozen=True)
class Usual:
    """What is meant where no number is given."""

    turn: float = 90.0  # degrees
    slight_turn: float = 45.0
    diagonal: float = 45.0
    hold: float = 2.0  # seconds
    moment: float = 1.0
    a_while: float = 3.0
    often: int = 3  # times
    small_circle: float = 1.0  # metres of radius
    big_circle: float = 3.0


USUAL = Usual()


def step_of(draft: Draft, text: str, vocabulary: Vocabulary, may_mirror: bool, remarks: Remarks) -> Step:
    _narrow(draft)
    own = None if draft.name.clip else labelled(draft, vocabulary, may_mirror)
    for term in draft.left_over:
        if not own or term not in own.used:
            remarks.unused.append(Unused(term.text, _why_unused(term, draft)))
    if own:
        remarks.ignored[:] = [term for term in remarks.ignored if term not in own.used]
    # What "left" is to a word that the lexicon lacks, only its label knows.
    unknown = own and not draft.move and not own.meaning.unmet
    ways = [draft.said.pop(way) for way in ("side", "along", "across") if unknown and way in draft.said]
    said = {} if draft.name.clip else _implied(draft)
    said |= draft.said
    tokens = [token for term in draft.terms for token in term.tokens]
    step = Step(
        draft.move,
        draft.word,
        text[min(t.start for t in tokens) : max(t.end for t in tokens)] if tokens else draft.word,
        own and own.label,
        own and own.meaning,
        draft.name.clip,
        side=said.get("side", ""),
        distance=said.get("distance"),
        steps=_whole(said.get("steps")),
        path=said.get("path", ""),
        radius=said.get(
            "radius", {"small": USUAL.small_circle, "big": USUAL.big_circle}.get(said.get("roominess", ""))
        ),
        pace=said.get("pace", ""),
        speed=said.get("speed"),
        size="" if "radius" in said else said.get("size", ""),
        on_the_move=draft.on_the_move,
        meanwhile=step_of(draft.meanwhile, text, vocabulary, may_mirror, remarks) if draft.meanwhile else None,
        avoid=tuple(dict.fromkeys(draft.avoid)),
        **_times(draft, said, remarks),
        **_angle(draft, said),
        **_bearing(said),
    )
    only_labelled = [t for t in own.used if t in draft.left_over or t.kind == "prop" or t.value in ways] if own else []
    return replace(step, line=line_of(step, [term.text for term in dict.fromkeys(only_labelled)]))


def _whole(amount: float | None) -> Any:
    """One that is not whole is left for the limits to refuse."""
    return amount if amount is None or amount % 1 != 0 else int(amount)


def _narrow(draft: Draft) -> None:
    """Where the quantities make it another move of the lexicon."""
    said, move = draft.said, draft.move
    if said.pop("one_limb", False) or said.get("side") in ("left", "right"):
        move = {"jump": "hop", "stand": "balance"}.get(move, move)
    if said.pop("two_limbs", False) and not draft.name.own:
        move = "jump"
    if move == "walk" and said.get("steps") == 1 and draft.name.saying in ("", *LISTS["vague"]):
        move = "step"
        del said["steps"]
    elif move == "step" and said.get("steps", 1) != 1:
        move = "walk"
    if move != draft.move and not draft.name.own:
        draft.name = NOTHING
    draft.move = move


def _why_unused(term: Term, draft: Draft) -> str:
    """Nothing for a word that is not known: the advice depends on the library."""
    if term.kind == "word":
        return ""
    if term.means("amount", ""):
        return f'"{term.text}" has no unit that "{draft.word}" takes: add one, such as "seconds" or "times".'
    return f'"{draft.word}" cannot be done with "{term.text}": leave it out, or label a clip with both words.'


def _implied(draft: Draft) -> dict[str, Any]:
    """What the move's own name says: a jog is slow, and to veer is to turn slightly."""
    said: dict[str, Any] = {}
    turn = draft.said.get("turn", "")
    manners = [lexicon()[draft.move].manner if draft.move else "", IMPLIED.get(draft.name.saying), IMPLIED.get(turn)]
    for manner in manners:
        if manner in ("around", "slight"):
            said[manner] = True
        elif manner and manner != "running":
            said |= meaning_of(Term("manner", manner, []), draft, []) or {}
    if draft.move == "backpedal" or draft.is_a("moonwalk"):
        said["along"] = "backward"
    if (draft.said.keys() & {"along", "across", "path"} and draft.move == "leap") or "speed" in draft.said:
        said = {
            quantity: value
            for quantity, value in said.items()
            if quantity not in ("along" if draft.move == "leap" else "", "pace")
        }
    return said


def _times(draft: Draft, said: dict[str, Any], remarks: Remarks) -> dict[str, Any]:
    count, seconds, hold = said.get("count"), said.get("seconds"), said.get("hold")
    rough = USUAL.moment if draft.marked("moment") else USUAL.a_while if draft.marked("while") else None
    if count and "laps" in said and draft.travels:
        count = None
    if "within" in said:
        seconds = said["within"] / (count or 1)
    elif count and count > 1 and seconds and not draft.marked("each"):
        remarks.doubts.append(
            f'"{draft.word}" takes {seconds:g} s each time: write "in {seconds:g} seconds" for all of them.'
        )
    if draft.marked("hold") or "hold" in said or (draft.marked("staying") and draft.kind in ("one-off", "change")):
        if draft.kind == "posture" or (draft.kind == "cycle" and not draft.travels):
            seconds, hold = (
                (hold or seconds or rough or USUAL.hold, None) if not (seconds and hold) else (seconds, hold)
            )
        elif hold is None:
            seconds, hold = None, seconds or rough or USUAL.hold
    elif rough and not said.keys() & AMOUNTS:
        if draft.kind in ("cycle", "posture", "") or draft.move == "stop":
            seconds = rough
        elif draft.kind == "change" or draft.move in LISTS["lasting"]:
            hold = rough
    if count is None and draft.marked("often") and draft.kind == "one-off" and not seconds:
        count = USUAL.often
    elif count is None and seconds and draft.move in LISTS["lasting"] and not draft.marked("often", "keep"):
        count = 1
    return {"count": _whole(count), "seconds": seconds, "hold": hold}


def _angle(draft: Draft, said: dict[str, Any]) -> dict[str, Any]:
    spins = draft.is_a("spin") or said.get("turn") in ("spin", "pirouette")
    size, usual = said.get("angle"), False
    if size is None and "laps" in said:
        size = 360 * said["laps"] * (said.get("count", 1) if draft.travels else 1)
        usual = draft.travels and said["laps"] in (1, 0.25) and "count" not in said
    elif size is None and said.get("around") and not spins:
        size = 360.0 if said.get("count", 1) > 1 else 180.0
    elif size is None and (draft.turns or said.keys() & {"turn", "turning"}):
        size, usual = USUAL.slight_turn if said.get("slight") else 360.0 if spins else USUAL.turn, True
    if size is None:
        return {}
    way = said.get("turning", "right" if size < 0 else "")
    return {"angle": abs(size) * (-1 if way == "right" else 1), "either_way": not way, "usual_angle": usual}


def _bearing(said: dict[str, Any]) -> dict[str, Any]:
    along, across = said.get("along"), said.get("across")
    if "slant" in said:
        size = abs(said["slant"])
    elif said.get("diagonal") or (along and across):
        size = USUAL.diagonal
    elif along or across:
        size = 90.0 if across else 0.0
    else:
        return {}
    size = 180 - size if along == "backward" else size
    return {
        "bearing": -size if across == "right" else size,
        "either_side": size % 180 != 0 and across in (None, "sideways"),
    }
