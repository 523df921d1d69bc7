"""What must not happen: "without running", "don't turn", "not with the left hand"."""

from ..meaning.lexicon import lexicon
from .draft import Draft, Remarks
from .manners import OPPOSITES
from .phrases import Phrase
from .plan import Unused
from .quantities import give, measure_of
from .terms import Term

_ANYWAY = ("slow", "fast", "big", "small", "slight", "sharp", "backward", "sideways", "diagonal", "circle", "curve")


def carried_on(phrase: Phrase) -> bool:
    """Whether it is as "don't stop walking" is. If so, it is made to say "walking"."""
    going = next((term for term in phrase.terms if term.ends_in("ing") and term.saying in lexicon()), None)
    if phrase.move.value != "stop" or going is None or going is phrase.move:
        return False
    phrase.terms.remove(phrase.move)
    going.kind, going.value = "move", going.saying
    return True


def negate(phrase: Phrase, draft: Draft, fps: float, remarks: Remarks) -> None:
    move = phrase.move
    if move.saying in ("move", "travel", "go", "advance"):
        if draft.takes("distance"):
            draft.give("path", "spot", f"{phrase.linked_by} {move.text}", remarks)
    elif move.value and not _differs_in_pace(move.value, draft.move):
        draft.avoid += ("stop" if move.saying in ("pause", "wait", "rest") else move.value,)
    # "Run without stopping for 10 seconds"
    lasts = move.value == "stop" or move.saying == "move"
    amounts = [term for term in phrase.terms if term.kind == "amount" and term.value and lasts]
    draft.terms = [*draft.terms, *amounts]
    for term in amounts:
        give(draft, term, measure_of(term, draft, fps), remarks)
    for term in phrase.terms:
        if not move.kind and term.means("manner", "left", "right") and draft.is_sided:
            draft.said.setdefault("side", OPPOSITES[term.value])
        elif term.kind == "prop":
            remarks.ignored.append(term)
        elif term not in amounts and not _goes_without_saying(term, phrase):
            said = " ".join([phrase.linked_by, *(term.text for term in phrase.terms)])
            remarks.unused.append(Unused(term.text, f'"{said}" cannot be followed: say what is wanted instead.'))


def _differs_in_pace(avoided: str, move: str) -> bool:
    """A jog is "not a sprint" already, and to avoid all that looks like one would rule the jog out too."""
    return avoided != move and {avoided, move} <= {"jog", "run", "sprint"} and (avoided, move) != ("run", "sprint")


def _goes_without_saying(term: Term, phrase: Phrase) -> bool:
    """A plain walk is "not too fast", and to avoid all turning is to avoid turning left."""
    if term.kind == "move":
        return bool(term.value)
    if term.kind == "manner":
        return bool(phrase.move.kind) or term.value in _ANYWAY or term.value in ("left", "right")
    if term.kind == "limb":
        return bool(phrase.move.value) or phrase.has("manner", "left", "right")
    return term.kind not in ("word", "style", "amount") or (term is phrase.terms[-1] and term.has_word("one"))
