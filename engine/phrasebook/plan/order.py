"""Putting phrases into the order in which they happen: "jump after walking" is a walk and then a jump."""

from .phrases import Phrase
from .roles import takes
from .terms import GOALS

_STRONG = ("then", "stop")


def in_order(phrases: list[Phrase]) -> list[Phrase]:
    """Afterwards no link is "before" or "earlier", and what is negated or done meanwhile follows its main clause."""
    phrases = _with_openings_joined(phrases)
    ordered: list[Phrase] = []
    place = 0
    while place < len(phrases):
        phrase = phrases[place]
        end = _end_of_clause(phrases, place)
        clause, fronted = phrases[place:end], _is_fronted(phrases, place, end)
        if (_means_afterwards(phrase, phrases[0]) or (ordered and _interrupts(phrase, ordered[-1]))) and not fronted:
            phrase.link, phrase.outer = "then", ""
        if phrase.link == "after" and phrase.is_an_interval and not fronted and ordered:  # "stop after 3 seconds"
            ordered.insert(_start_of_main_clause(ordered), phrase)
            end = place + 1
        elif not phrase.move.kind or (
            phrase.link not in ("before", "after", "earlier", "while", "not") and not _is_first(phrase, phrases)
        ):
            ordered.append(phrase)
            end = place + 1
        elif fronted and phrase.link in ("after", "while"):
            phrase.link, phrases[end].link = phrase.outer, "then" if phrase.link == "after" else "while"
            ordered += clause
        elif fronted:
            main = phrases[end : _end_of_main_clause(phrases, end, phrase.link)]
            main[0].link, phrase.link = phrase.outer, "then" if phrase.link == "before" else phrase.link
            ordered += [*main, *clause]
            end += len(main)
        elif phrase.link in ("before", "while", "not") or not ordered:
            phrase.link = phrase.link if phrase.link in ("while", "not") else "then"
            ordered += clause
        else:
            start = _start_of_main_clause(ordered)
            phrase.link, ordered[start].link = ordered[start].link, "then"
            ordered[start:start] = clause
        place = end
    return ordered


def _means_afterwards(phrase: Phrase, first: Phrase) -> bool:
    """As in "he jumps and after he waves" and "first walk after run", where no main clause follows."""
    is_listed = phrase.terms[0] is phrase.move and phrase.move.is_bare and first.says("first")
    return phrase.link == phrase.linked_by == "after" and (phrase.after_and or is_listed) and bool(phrase.move.kind)


def _interrupts(phrase: Phrase, last: Phrase) -> bool:
    """As in "she was walking when she stopped"."""
    goes_on = last.move.ends_in("ing") and last.says("is", "was", "are", "were")
    return goes_on and phrase.linked_by == "when" and bool(phrase.move.kind)


def _is_first(phrase: Phrase, phrases: list[Phrase]) -> bool:
    """As in "jump, but crouch first" and "He sits. He can walk first."."""
    is_an_afterthought = phrase is phrases[-1] and phrase.link == "stop" and phrase.terms[-1].saying == "first"
    return (phrase.linked_by == "but" and phrase.says("first")) or is_an_afterthought


def _with_openings_joined(phrases: list[Phrase]) -> list[Phrase]:
    """An opening such as "slowly," or "with the left hand," belongs to the move after it."""
    leading = next((place for place, phrase in enumerate(phrases) if phrase.move.kind), 0)
    joined = phrases[-1:]
    for place, phrase in reversed(list(enumerate(phrases[:-1]))):
        following, first = joined[-1], place < leading
        if phrase.move.kind or not following.move.kind or following.link not in ("comma", "and"):
            joined.append(phrase)
        elif first and phrase.has("manner", "left", "right") and following.has("manner", "left", "right"):
            phrase.terms.append(following.move)  # "a left and a right punch"
            joined.append(phrase)
        elif _opens(phrase, following, first):
            only_a_remark = first and [term.saying for term in phrase.terms] == ["right"]
            following.terms[:0] = [] if only_a_remark else phrase.terms
            following.link, following.outer, following.after_colon = phrase.link, phrase.outer, phrase.after_colon
        else:
            joined.append(phrase)
    return joined[::-1]


def _opens(phrase: Phrase, following: Phrase, first: bool) -> bool:
    if phrase.has("place", *GOALS):
        return False
    if phrase.has("time") and not phrase.has("place") and following.link == "comma":
        arrives = phrase.has("time", "by") and (
            phrase.link in ("comma", "") or phrase.terms[0].tokens[0].plain not in ("by", "until")
        )
        return first or not arrives or phrase.has("time", "from")
    if phrase.has("mark", "together") and len(phrase.terms) == 1:  # "walk and, meanwhile, clap"
        return following.link == "comma" and phrase.link in ("and", "stop")
    travels = phrase.has("amount", "distance") and "distance" not in takes(following.move.value)
    is_a_step = travels or phrase.has("mark") or phrase.has("amount", "", "steps") or phrase.says("get")
    if is_a_step or phrase.link in ("after", "not"):
        return False
    begins = phrase.link == "stop" or (phrase.link == "then" and _only_says_how(phrase))
    return first or (begins and following.link == "comma")


def _only_says_how(phrase: Phrase) -> bool:
    return all(
        term.kind in ("filler", "prop", "determiner", "preposition", "place") or term.text.casefold().endswith("ly")
        for term in phrase.terms
    )


def _end_of_clause(phrases: list[Phrase], start: int) -> int:
    """A subordinate clause goes on through "after walking and waving"."""
    end, gerund = start + 1, phrases[start].move.ends_in("ing")
    while end < len(phrases) and phrases[end].link in ("and", "or", "to"):
        before_main = bool(phrases[start].outer) and any(later.link == "comma" for later in phrases[end + 1 : end + 3])
        alike = phrases[end].move.ends_in("ing") if gerund else before_main
        if phrases[end].link == "and" and phrases[end].move.kind and not alike:
            break
        end += 1
    return end


def _is_fronted(phrases: list[Phrase], start: int, end: int) -> bool:
    phrase = phrases[start]
    if not phrase.outer or end == len(phrases) or phrases[end].link not in ("comma", "", "and" if start == 0 else ""):
        return False
    if phrase.link in ("while", "not") and start:
        return phrase.outer in _STRONG or (phrase.link == "while" and phrase.outer == "and")
    return phrase.link != "before" or phrase.outer != "comma"


def _end_of_main_clause(phrases: list[Phrase], start: int, link: str) -> int:
    end = start + 1
    while link == "before" and end < len(phrases) and phrases[end].link in ("and", "while", "not", "to", ""):
        end += 1
    return end


def _start_of_main_clause(ordered: list[Phrase]) -> int:
    start = len(ordered) - 1
    while start and (ordered[start].link in ("while", "not", "") or not ordered[start].move.kind):
        start -= 1
    return start
