"""From a draft to its step."""

from dataclasses import replace

from ..language.vocabulary import Vocabulary
from .draft import DIRECTIONS, Draft, Remarks
from .labelled import labelled
from .lines import gist_of, line_of
from .plan import Step, Unused
from .terms import NOTHING, Term
from .usual import bearing_of, radius_of, timing_of, turn_of, whole
from .wording import IMPLIED, LISTS

_QUANTITY_OF = {"slow": "pace", "fast": "pace", "forward": "along", "backward": "along", "sideways": "across"}


def step_of(draft: Draft, text: str, vocabulary: Vocabulary, may_mirror: bool, remarks: Remarks) -> Step:
    _narrow(draft)
    own = None if draft.name.clip else labelled(draft, vocabulary, may_mirror)
    if not (own or draft.move or draft.name.clip):  # the library has only its other side, and cannot mirror
        remarks.unused.append(Unused(draft.word, ""))
    used = own.used if own else []
    remarks.unused += [Unused(term.text, _why_unused(term, draft)) for term in draft.left_over if term not in used]
    remarks.ignored[:] = [term for term in remarks.ignored if term not in used]
    _doubt_bearing(draft, remarks)
    # What "left" is to a word that the lexicon lacks, only its label knows.
    by_label = own and not draft.move and not own.meaning.unmet
    ways = [draft.said.pop(way) for way in ("side", "along", "across") if by_label and way in draft.said]
    _imply(draft)
    said, tokens = draft.said, [token for term in draft.terms for token in term.tokens]
    step = Step(
        move=draft.move,
        word=draft.word,
        text=text[min(t.start for t in tokens) : max(t.end for t in tokens)] if tokens else draft.word,
        label=own and own.label,
        own=own and own.meaning,
        clip=draft.name.clip,
        side=said.get("side", ""),
        distance=said.get("distance"),
        steps=whole(said.get("steps")),
        path=said.get("path", ""),
        radius=radius_of(draft),
        pace=said.get("pace", ""),
        speed=said.get("speed"),
        size=said.get("size", ""),
        stays_down=draft.stays_down,
        on_the_move=draft.on_the_move,
        meanwhile=step_of(draft.meanwhile, text, vocabulary, may_mirror, remarks) if draft.meanwhile else None,
        avoid=tuple(dict.fromkeys(draft.avoid)),
        places=tuple(draft.places),
        arrives=draft.arrives,
        **timing_of(draft, remarks),
        **turn_of(draft),
        **bearing_of(draft),
    )
    only_labelled = [term.text for term in used if term in draft.left_over or term.kind == "prop" or term.value in ways]
    step = replace(step, label_words=tuple(only_labelled))
    return replace(step, line=line_of(step), gist=gist_of(step))


def _narrow(draft: Draft) -> None:
    """Where the quantities make it another move of the lexicon."""
    said, move = draft.said, draft.move
    on_the_floor = any(t.saying in LISTS["underfoot"] and draft.before(t).value == "on" for t in draft.terms)
    if said.pop("one_limb", False) or said.get("side") in ("left", "right"):
        move = {"jump": "hop", "stand": "balance"}.get(move, move)
    if draft.hurries and "run" in draft.avoid:
        move, draft.name, said["pace"] = "walk", NOTHING, "fast"
    if move in ("sit", "sit down") and on_the_floor and not (draft.name.own or draft.has("place")):
        move = "sit on floor"
    if said.pop("two_limbs", False):
        move, draft.name = "jump", NOTHING
    if move == "walk" and said.get("steps") == 1 and (draft.name is NOTHING or draft.name.saying in LISTS["vague"]):
        move = "step"
        del said["steps"]
    elif move == "step" and (said.get("steps", 1) != 1 or (draft.name.ends_in("s") and draft.says("take"))):
        move = "walk"
    elif move == "shuffle" and "across" in said and not draft.name.clip:
        move, draft.name = "sidestep", NOTHING
    if move != draft.move and not draft.name.own:
        draft.name = NOTHING
    draft.move = move


def _imply(draft: Draft) -> None:
    """What the move's own name says, unless the sentence says otherwise: a jog is slow, and a veer is slight."""
    said = draft.said
    manners = draft.manner, IMPLIED.get(draft.name.saying), IMPLIED.get(said.get("turn", ""))
    if draft.turns and draft.has("place", "away"):
        return
    long_jump = draft.is_a("jump") and said.get("size") == "big" and draft.says(*LISTS["lengths"])
    for manner in () if draft.name.clip else (*manners, "forward" * long_jump):
        quantity = _QUANTITY_OF.get(manner or "")
        if manner in ("around", "slight"):
            said[manner] = True
        elif quantity == "pace" and "speed" not in said:
            said.setdefault("pace", manner)
        elif quantity in DIRECTIONS and not said.keys() & DIRECTIONS and said.get("path") != "spot":
            said[quantity] = manner


def _doubt_bearing(draft: Draft, remarks: Remarks) -> None:
    way = draft.said.get("across")
    stated = (
        draft.has("manner", "sideways") or draft.said.keys() & DIRECTIONS != {"across"} or draft.has("amount", "steps")
    )
    if draft.is_a("walk", "run") and draft.manner != "sideways" and way in ("left", "right") and not stated:
        remarks.doubts.append(f'"{way}" is read as sideways: write "turn {way}" first, to face that way.')


def _why_unused(term: Term, draft: Draft) -> str:
    """Nothing for a word that is not known: the advice depends on the library."""
    if term.kind == "word":
        return ""
    if term.means("amount", ""):
        return f'"{term.text}" has no unit that "{draft.word}" takes: add one, such as "seconds" or "times".'
    return f'"{draft.word}" cannot be done with "{term.text}": leave it out, or label a clip with both words.'
