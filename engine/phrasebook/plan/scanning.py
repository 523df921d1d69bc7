"""From tokens to terms. Where readings overlap, a name wins, and then the longest."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ..language.words import FILE_NOISE
from .amounts import amounts_in
from .mentions import NAMED, Mentions, Scene
from .own_words import OwnWords
from .sayings import sayings_in
from .terms import NOTHING, Term, at
from .times import times_in
from .tokens import Token, as_typed
from .wording import ARTICLES, LISTS

_SAYS = r"\b(?:says?|said|saying|(?:shout|yell|call|whisper|mutter)(?:s|ed|ing)?)\b"
_SPEECH = re.compile(rf'{_SAYS}[\s,:]*"[^"]+"|"[^"]+"[\s,]*s?he\s+{_SAYS}', re.IGNORECASE)


def terms_of(text: str, tokens: list[Token], own: OwnWords, scene: Scene) -> list[Term]:
    """In order. Each token is in one term."""
    taken: set[int] = set()
    terms = []
    for term in _readings(text, tokens, own, scene):
        if taken.isdisjoint(starts := [token.start for token in term.tokens]):
            taken.update(starts)
            term.text = as_typed(term.tokens, text)
            terms.append(term)
    terms.sort(key=lambda term: term.tokens[0].start)
    for before, term, after in zip([NOTHING, *terms], terms, [*terms[1:], NOTHING]):
        if term.kind in ("place", "time") or term.saying == NAMED:
            continue
        own.adopt(term, before, after)
        if (
            term.means("style", "noticing")
            and len(term.tokens) == 1
            and own.vocabulary.terms_beside(term.tokens[0].key)
        ):
            term.become("prop", "aside")  # a label has it: "walk whistling"
        if term.means("filler", "phase") and term.tokens[0].glued:  # Jump_Start is only a part of a jump
            term.become("word", "")
    return _with_links([term for term in terms if not _is_noise(term, text)])


def _with_links(terms: list[Term]) -> list[Term]:
    """Those that only their neighbours show: "on landing", "2 s later", and "right" before "after 3 m"."""
    linked: list[Term] = []
    for place, term in enumerate(terms):
        after = at(terms, place + 1)
        if term.kind == "word" and term.tokens[0].plain.endswith("'s") and after.kind != "filler":
            term.become("prop", "people")
        elif term.means("filler", "leading"):
            term.become(*(("filler", "light") if _leads_to_motion(terms[place + 1 : place + 8]) else ("word", "")))
        before, opens = at(linked, len(linked) - 1), at(linked, len(linked) - 2).kind in ("", "link")
        if term.saying == "later" and opens and (before.means("amount", "seconds") or before.means("mark", "moment")):
            term.become("link", "after")
            linked[-1:] = [term, before]
            continue
        if term.text.casefold() == "once" and before.kind in ("", "link") and after.means("determiner", "the"):
            term.become("link", "after")
        elif term.saying == "right" and not before.kind and after.means("preposition", "on", "at", "in", "place"):
            term.become("filler", "other")  # "Right on time, ..."
        elif term.saying == "as" and before.means("amount", "count", "") and after.kind == "manner":
            before.become("style", "timing")  # "twice as far"
        elif (
            term.means("preposition", "on")
            and before.kind in ("", "link")
            and after.kind == "move"
            and after.ends_in("ing")
        ):
            term.become("link", "after")
        elif term.saying.startswith("right ") and term.kind != "manner" and _needs_a_side(linked):
            linked.append(Term("manner", "right", term.tokens[:1], term.tokens[0].text, "right"))
            term.tokens = term.tokens[1:]
        linked.append(term)
    return linked


def _leads_to_motion(terms: list[Term]) -> bool:
    clause = takewhile(lambda term: term.kind != "link", terms)
    return any(term.kind in ("move", "amount", "manner") for term in clause)


def _needs_a_side(terms: list[Term]) -> bool:
    last, leader = at(terms, len(terms) - 1), at(terms, len(terms) - 2)
    return (
        last.means("move", "turn", "sidestep")
        or last.kind == "determiner"
        or (last.value == "to" and leader.kind == "move")
    )


def _readings(text: str, tokens: list[Token], own: OwnWords, scene: Scene) -> list[Term]:
    """The likeliest first."""
    said = [term for term in sayings_in(tokens, own.single) if not own.are_listed_in(term)]
    compounds = list(own.compounds_in(tokens))
    for term in compounds:
        if same := next((other for other in said if other.kind == "move" and other.tokens == term.tokens), None):
            term.value, term.saying = same.value, same.saying
    names = [*own.clips_in(text, tokens), *(term for term in compounds if all(t.glued for t in term.tokens[1:]))]
    places, things = Mentions(text, tokens, own, scene).terms()
    return [
        *(part for place in places for part in _with_its_move(place, said)),
        *times_in(tokens, scene.fps, scene.first_frame),
        *_speeches(text, tokens),
        *sorted(names, key=lambda term: -len(term.tokens)),
        *sorted([*things, *compounds, *amounts_in(tokens), *said], key=_precedence),
        *(Term("word", "", [token]) for token in tokens),
    ]


def _speeches(text: str, tokens: list[Token]) -> Iterator[Term]:
    for speech in _SPEECH.finditer(text):
        yield Term("style", "noticing", [token for token in tokens if speech.start() <= token.start < speech.end()])


def _with_its_move(place: Term, said: list[Term]) -> list[Term]:
    """A name may be a part of a move's saying too: "sink into Chair.001", "sit on Mat"."""
    for move in sorted(said, key=_precedence) if place.value != "to" else ():
        inside = [token for token in move.tokens if token in place.tokens]
        if move.kind == "move" and len(move.tokens) > len(inside) > 1 and inside[-1].plain in LISTS["things"]:
            place.tokens = [token for token in place.tokens if token.start >= inside[-1].start]
            move.tokens = [token for token in move.tokens if token not in place.tokens]
            return [move, place]
    return [place]


def _precedence(term: Term) -> tuple[int, bool, int]:
    """The longest; then a number with its unit; then that with the least in its gaps."""
    gaps = term.tokens[-1].end - term.tokens[0].start - sum(len(token.text) + 1 for token in term.tokens)
    articles = sum(word in ARTICLES for word in term.saying.split()) if term.kind == "move" and gaps > 0 else 0
    return -len(term.tokens) - articles, not (term.kind == "amount" and term.value), -2 if articles else max(gaps, -1)


def _is_noise(term: Term, text: str) -> bool:
    """As the ends of Walk_Loop, Idle_A and Run01 are."""
    token = term.tokens[0]
    joiners = text[token.start - 1 : token.start], text[token.end : token.end + 1]
    if (
        term.own
        or term.clip
        or term.mention
        or len(term.tokens) > 1
        or not ("_" in joiners or (token.glued and joiners[0] != "-"))
    ):
        return False
    serial = token.plain.isdecimal() and (token.plain[0] == "0" or len(token.plain) == 1)
    return serial or token.key in FILE_NOISE or token.plain in LISTS["name_noise"]
