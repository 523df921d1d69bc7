"""Which of a clause's sayings are moves to perform: "box" may be a thing, and "take" may only lead up to "a step"."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from ..language.vocabulary import Vocabulary
from ..meaning.lexicon import lexicon, lineage
from .terms import GOALS, NOTHING, Term, at, opener_of
from .things import is_adverb, mark_things
from .wording import LISTS

_NOUNS = LISTS["things"] | LISTS["people"]
_ON_STAIRS = ("walk", "run", "jog", "climb", "step")
GAITS = ("walk", "run", "jog", "sprint")
_WAYS = ("left", "right", "backward", "sideways", "other")
_TAKEN_BY_ANY = frozenset(("bearing", "distance", "steps", "angle", "side"))


def assign_roles(clause: list[Term], vocabulary: Vocabulary) -> None:
    """Afterwards each move is one to perform, and each word that is left is one that matters."""
    _nouns_in_disguise(clause)
    _verbs_in_disguise(clause)
    _idioms(clause)
    _kept_facing(clause)
    _takings(clause)
    for before, term, after in _moves(clause):
        if _is_thing(clause, before, term, after):
            term.become("prop", "people" if term.saying in LISTS["people"] else "things")
    for before, term, after in _moves(clause):
        _light_verb(clause, before, term, after)
    for first, second in pairwise([term for term in clause if term.kind == "move"]):
        _merge(clause, first, second)
    if not any(term.kind == "move" for term in clause):
        _labelled_word(clause, vocabulary)
    mark_things(clause)


def takes(move: str) -> frozenset[str]:
    """A word that only the library knows takes whatever it is given."""
    return lexicon()[move].takes if move else _TAKEN_BY_ANY


def is_way_of(narrow: str, broad: str) -> bool:
    return broad in lineage(narrow) or ("stairs" in lineage(narrow) and broad in _ON_STAIRS)


def _moves(clause: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Each that is still a move when its turn comes, between its neighbours."""
    moves, before = [term for term in clause if term.kind == "move"], NOTHING
    for term, after in zip(moves, [*moves[1:], NOTHING]):
        if term.kind == "move":
            yield before, term, after
            before = term if term.kind == "move" else before


def _is_listed(clause: list[Term], term: Term) -> bool:
    """Whether it is one of the library's own words, in a plain list of them."""
    bare = bool(term.own) and term.is_bare and opener_of(clause, term).kind not in ("determiner", "preposition")
    return bare or bool(term.clip)


def is_clear(term: Term) -> bool:
    return term.kind == "move" and term.saying not in LISTS["vague"]


def _nouns_in_disguise(clause: list[Term]) -> None:
    """Those of a subject: "the gymnast jumps", "a cat burglar creeps", "a delivery driver runs"."""
    end = next((n for n in range(2, 5) if at(clause, n).kind in ("move", "filler") and at(clause, n).ends_in("s")), 0)
    subject, noun = clause[1:end], clause[end - 1]
    is_a_noun = noun.kind in ("word", "prop") or (noun.kind == "move" and noun.value in LISTS["activities"])
    if end and is_a_noun and clause[0].kind == "determiner" and all(term.kind != "preposition" for term in subject):
        for term in subject:
            if term.kind in ("move", "filler", "word") and not (term.ends_in("ing", "ed", "s") or is_adverb(term)):
                term.become("prop", "people")


def _verbs_in_disguise(clause: list[Term]) -> None:
    """As in "heads for the door", "takes two steps down" and "a right cross"."""
    for before, term, after in zip([NOTHING, *clause], clause, [*clause[1:], NOTHING]):
        is_verb = before.kind not in ("determiner", "preposition", "move") and after.kind != "move"
        if term.means("limb") and term.saying == "head" and is_verb:
            term.become("move", "walk")
        elif before.means("amount", "steps") and term.saying in ("up", "down") and after is NOTHING:
            term.become("move", f"walk {term.saying}stairs")
        elif term.saying == "cross" and before.means("manner", "left", "right"):
            term.become("move", "punch", "punch")
        elif term.saying == "drink" and term.has_word("drunk") and before.saying not in ("has", "have", "had"):
            term.become("style", "how")
        elif term.saying == "square" and before.kind == "word" and before.text.istitle():  # a place's name
            term.become("prop", "things")
        elif term.saying == "behind" and (after is NOTHING or after.means("amount", "steps", "distance")):
            term.become("manner", "backward")
        elif term.has_word("backs", "backed") and term.saying == "back" and is_verb:
            term.become("move", "backpedal")


def _idioms(clause: list[Term]) -> None:
    """As in "take a left", "holding a cup" and "walk back to the door"."""
    measured = any(term.kind == "amount" or term.saying == "step" for term in clause)
    for place, term in enumerate(clause):
        first, second, third = (at(clause, place + ahead) for ahead in (1, 2, 3))
        sharpness = second.means("manner", "sharp", "slight", "fast", "slow", "big")
        way, beyond = (third, at(clause, place + 4)) if sharpness else (second, third)
        a_way = (
            first.value == "a"
            and way.means("manner", "left", "right")
            and beyond.kind not in ("move", "limb", "prop", "word", "manner")
        )
        an_angle = first.value == "a" and second.means("amount", "angle", "") and second.amount >= 30
        a_way = a_way or (an_angle and term.saying in ("hang", "pull"))
        holds_thing = second.kind in ("prop", "word") or second.saying in _NOUNS
        to_a_place = first.means("preposition", "to") and third.kind in ("prop", "word", "move")
        if term.saying in ("take", "make", "hang", "pull", "throw") and a_way:
            term.become("move", "punch" if term.saying == "throw" else "turn", term.saying)
        elif _keeps_facing(clause, term, first):
            term.become("filler", "other")
        elif term.saying == "bear" and first.means("manner", "left", "right"):
            term.become("move", "turn", "veer")
        elif term.saying == "hold" and (first.saying == "something" or (first.kind == "determiner" and holds_thing)):
            term.become("move", "carry")
        elif term.saying in ("move", "shift") and first.kind == "determiner" and holds_thing:
            term.become("word", "")  # it is the thing that moves, not the character
        elif term.means("preposition", "to", "at") and first.kind == "determiner" and second.ends_in("ing"):
            if second.kind == "move" and third.kind in ("word", "prop"):
                second.become("word", "")  # "to the departing train"
        elif term.saying == "back" and first.means("place", *GOALS) and not measured:
            term.become("filler", "other", "")
        elif term.saying == "circle" and first.means("place", "round") and at(clause, place - 1).value != "a":
            term.become("filler", "other")
        elif term.means("amount", "seconds", "frames") and first.saying == "each" and not _is_one_of_two(second):
            first.become("mark", "apiece")
        elif term.saying == "loop" and _is_a_cycle(clause, place):
            term.become("filler", "looping")
        elif term.means("mark", "keep") and "still" in (first.saying, second.saying):  # "keep quite still"
            term.become("mark", "hold")
        elif term.saying in ("give", "let") and any(t.means("amount", "seconds") for t in (first, second)):
            term.become("move", "stand", "wait")  # "give it 2 seconds"
        elif term.saying == "pass" and at(clause, place - 1).means("amount", "seconds"):
            term.become("filler", "other")
        elif term.saying in ("giant", "baby") and at(clause, place - 1).value == "the" and first.ends_in("s"):
            term.become("prop", "people")
        elif term.saying == "pass" and first.means("place", "through", "past", "by"):
            term.become("move", "walk")
        elif term.saying == "back" and to_a_place and not measured:
            term.become("mark", "return")


def _is_a_cycle(clause: list[Term], place: int) -> bool:
    """As in "a run loop" and "a looping walk"; but not "run a loop"."""
    before, after = at(clause, place - 1), at(clause, place + 1)
    is_a_noun = before.kind == "move" and not clause[place].ends_in("s")
    return (
        is_a_noun
        or before.saying in ("on", "seamless", "it")
        or after.kind == "move"
        or after.saying in ("seamless", "it")
    )


def _is_one_of_two(term: Term) -> bool:
    return term.kind == "limb" or term.saying in ("way", "side", "direction")


def _keeps_facing(clause: list[Term], term: Term, after: Term) -> bool:
    """As in "stay facing ahead" and "while facing the crowd"; but not "end up facing the other way"."""
    if term.saying in ("keep", "continue", "stay", "remain"):
        return after.saying.startswith(("facing ", "looking "))
    says_where = any(t.kind in ("mark", "manner") and t.value in _WAYS for t in clause[clause.index(term) :])
    is_a_thing = after.kind == "determiner" or after.value in ("person", "object")
    return term.kind == "move" and term.text.casefold() == "facing" and is_a_thing and not says_where


def _kept_facing(clause: list[Term]) -> None:
    """As in "keeping her face to the front", which asks for no turn. Nor does any other face that is someone's."""
    for place, term in enumerate(clause):
        if term.saying not in ("face", "eye", "head", "chest") or not at(clause, place - 1).means("determiner", "the"):
            continue
        leader = at(clause, place - 2)
        rest = list(takewhile(lambda other: not other.means("manner", "forward"), clause[place + 1 :]))
        ahead = at(clause, place + 1 + len(rest))
        only_leads = all(other.kind in ("preposition", "determiner") or other.saying == "straight" for other in rest)
        if leader.saying in ("keep", "with") and ahead.kind and only_leads:
            for part in (leader, term, *rest, ahead):
                part.become("filler", "other")
        elif term.saying == "face":
            term.become("limb", "other")


def _takings(clause: list[Term]) -> None:
    """As in "take a chair" and "snatch the wallet off the pavement"."""
    for place, term in enumerate(clause):
        if not term.means("move", "reach"):
            continue
        rest = list(takewhile(lambda other: other.kind != "move" or other.saying in _NOUNS, clause[place + 1 :]))
        grounds = [other for other in rest if other.has_word(*LISTS["underfoot"])]
        ways = [opener_of(clause, other) for other in grounds]
        ways = [at(clause, clause.index(way) - 1) if way.kind == "determiner" else way for way in ways]
        if term.saying == "take" and [other.saying for other in rest] in (["a", "chair"], ["a", "stool"]):
            term.become("move", "sit down", "take a seat")
        elif term.saying == "take" and _leads_somewhere(rest):
            term.become("move", "carry", "carry")
        elif any(way.has_word("off", "from", "of") for way in (*ways, *grounds)):
            term.become("move", "pick up", "pick up")


def _leads_somewhere(rest: list[Term]) -> bool:
    """As what follows "take" does in "take a chair to the table", and does not in "take a step to the door"."""
    ways = [term for term in rest if term.means("preposition", "to", "into") or term.means("place", *GOALS)]
    things = takewhile(lambda term: term not in ways, rest)
    return bool(ways) and any(term.kind == "prop" or term.saying in _NOUNS or term.value == "object" for term in things)


def _is_thing(clause: list[Term], before: Term, term: Term, after: Term) -> bool:
    opener = opener_of(clause, term)
    leader = opener_of(clause, opener) if opener.kind == "determiner" else opener
    handled = leader.kind == "move" and leader.value in LISTS["handling"]
    lifted = handled and leader.value in ("pick up", "put down", "carry")
    is_verb = term.ends_in("s") and at(clause, clause.index(term) - 1).kind in ("word", "prop")  # after its subject
    if before is after and opener.kind == "determiner":
        return _is_a_setting(leader, opener, term)
    if before is after or term.clip or (_is_listed(clause, term) and not (lifted and term.saying in _NOUNS)):
        return False
    narrows = any(other.value and is_way_of(term.value, other.value) for other in (before, after))
    is_object = opener.means("determiner", "the") and term.saying in _NOUNS and "stairs" not in lineage(term.value)
    if narrows and not is_object and not leader.means("preposition", "to"):
        return False
    if term.saying in _NOUNS and not term.ends_in("ing", "ed"):
        is_verb = is_verb or (term.ends_in("s") and opener.kind != "determiner")
        is_subject = term.saying in LISTS["people"] and (opener.kind == "determiner" or after.ends_in("s"))
        return before is not NOTHING or is_subject or (is_clear(after) and not is_verb)
    if before is NOTHING or len(term.tokens) > 1:
        return False
    if handled and opener.kind == "determiner":
        return True
    if not term.value:
        return opener.kind in ("determiner", "preposition")
    return opener.means("determiner", "the") and leader.kind != "filler" and is_clear(before) and not is_verb


def _is_a_setting(leader: Term, determiner: Term, noun: Term) -> bool:
    """Of a clause's only move, as in "at the door" and "fresh from the shower"; but not "after the jump"."""
    is_placed = leader.kind == "preposition" and leader.value != "like"
    if not noun.value or noun.clip or {"stairs", "climb", "phone call"} & set(lineage(noun.value)):
        return False
    if noun.saying in _NOUNS:
        return is_placed or ((not leader.kind or leader.saying == "see") and determiner.value == "the")
    is_rare = (
        noun.saying != noun.value
        and not noun.own
        and lexicon()[noun.value].part == "arms"
        and not takes(noun.value) & {"side"}
    )
    return is_rare and determiner.value == "the" and leader.means("preposition", "at", "on", "from", "place")


def _light_verb(clause: list[Term], before: Term, term: Term, after: Term) -> None:
    """As in "go for a run", "take three steps", "throw a punch" and "stop waving"."""
    neighbours = [move for move in (before, after) if move is not NOTHING]
    if term.clip or (neighbours and all(_is_listed(clause, move) for move in (term, *neighbours))):
        return
    if (term.saying == "throw" and not {"punch", "kick"}.isdisjoint(lineage(after.value))) or (
        term.has_word("thrown") and not {"punch", "kick"}.isdisjoint(lineage(before.value))
    ):
        term.become("filler", "light")
    elif term.value == "stop" and after.ends_in("ing") and at(clause, clause.index(term) + 1) is after:
        after.become("filler", "light")
    elif term.saying in ("throw", "mix", "sneak") and after.kind and _slips_in(clause, term, after):
        term.become("filler", "light")
    elif term.saying in ("standstill", "stop") and opener_of(clause, opener_of(clause, term)).saying == "from":
        term.become("mark", "standing")
    elif is_clear(term):
        return
    elif term.saying in LISTS["waiting"] and after.kind:
        term.become("mark", "staying")
    elif term.saying == "reverse" and neighbours:
        term.become("manner", "backward")
    elif is_clear(before) or is_clear(after) or any(other.means("amount", "steps") for other in clause):
        term.become("filler", "light")
    elif after.kind:
        (after if term.value == "walk" and after.saying != "step" else term).become("filler", "light")


def _slips_in(clause: list[Term], verb: Term, move: Term) -> bool:
    """As in "throw in a jump"."""
    first, *rest = clause[clause.index(verb) + 1 : clause.index(move) + 1]
    return (
        first.saying == "in"
        and len(rest) > 1
        and not any(term.value in ("circle", "curve", "straight") for term in rest)
    )


def _merge(clause: list[Term], first: Term, second: Term) -> None:
    """As in "walk with a limp" and "a hook punch", which are one move each."""
    between = clause[clause.index(first) + 1 : clause.index(second)]
    leads_on = any(term.means("preposition", "to", "into") for term in between)
    noun = any(term.kind == "determiner" or (term.means("amount", "") and term.amount < 1) for term in between)
    twice = first.tokens[0].key == second.tokens[0].key  # "hop hop", but "turn a half turn"
    listed = not noun if twice else _is_listed(clause, first) and _is_listed(clause, second)
    if first.kind != "move" or leads_on or listed or not (first.value and second.value):
        return
    on_stairs = "stairs" in lineage(second.value)
    both_travel = "steps" in takes(first.value) & takes(second.value)
    describes = second.ends_in("ing", "ed") or second.text.casefold().endswith("ly") or len(second.tokens) > 1
    is_gait = both_travel and any(term.means("preposition", "at") for term in between)  # "hurry at a walk"
    hurries = (on_stairs and "run" in lineage(first.value)) or (is_gait and first.saying == "hurry")
    if is_gait and first.value not in GAITS:
        _in_a_gait(first, second)
    elif is_gait or (is_way_of(second.value, first.value) and (between or describes or on_stairs)):
        first.become(*(("manner", "fast") if hurries else ("filler", "light")))
    elif is_way_of(first.value, second.value) and (not between or first.saying in _NOUNS):
        second.become("filler", "light")
    else:
        return
    for term in between:
        if term.means("preposition", "like"):
            term.become("filler", "other")


def _in_a_gait(move: Term, gait: Term) -> None:
    """As in "sneak at a walk" and "backpedal at a jog". Only a label can say what it is to limp at a run."""
    if is_way_of(move.value, gait.value):
        gait.become("filler", "light")
    elif move.value in ("backpedal", "sidestep"):
        move.become("manner", lexicon()[move.value].manner)
    else:
        move.become("style", "how")


def _labelled_word(clause: list[Term], vocabulary: Vocabulary) -> None:
    """Any word of a label can stand for it: "playground"."""
    for term in reversed(clause):
        known = (
            term.kind in ("word", "prop")
            and term.value not in ("styled", "aside")
            and vocabulary.terms_beside(term.tokens[0].key)
        )
        if known and opener_of(clause, term).kind not in ("determiner", "preposition"):
            term.become("move", "")
            term.own = term.tokens[0].key
            return
