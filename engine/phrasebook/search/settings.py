"""The tuned numbers of search and naming. Gaps are distances between descriptors; tools/tuning/search.py chooses."""

from dataclasses import dataclass

from ..index.descriptors import IN_ORDER, DescriptorSettings


@dataclass(frozen=True)
class ExampleSettings:
    descriptor: DescriptorSettings = IN_ORDER
    places: int = 64  # on the short list, at the least
    places_in_a_clip: int = 8
    fitted: int = 12  # ranges whose ends are fitted to the example frame by frame
    whole_clip: float = 2.85  # a clip up to this many times as long or as short as the example is also tried whole
    whole_activity: float = 1.9  # the same for an activity, whose ends are less sure
    recogniser: float = 0.21  # the share of a gap that hangs on whether the recogniser sees the same moves in both
    strictness: float = 6.0  # the power of the cosine between two gists that counts as their agreement
    context: float = 0.6  # how much the rest of its activity counts against a range
    compared: int = 128  # ranges that share their evidence
    neighbours: int = 9  # with how many each shares it
    spreads: int = 3  # and how many times over
    trust: float = 0.7  # the most that its neighbours count for
    half_score: float = 1.95  # the gap past which two ranges are different moves


@dataclass(frozen=True)
class WordSettings:
    places: int = 4  # on the short list, for each result that is wanted
    scanning: int = 48  # examples of a word that the sketches are compared with
    labelled: float = 0.05  # the most that a labelled occurrence costs; an unlabelled window costs more
    pause: float = 0.1  # the cost of a second between one word and the next
    overlap: float = 0.5  # seconds by which two words' windows may overlap
    context: float = 0.85  # how much the rest of its activity counts against a window
    familiar: float = 1.7  # the gap within which a window may be called by an example's word
    least: float = 0.3  # the score below which a range is not listed
    same_kind: float = 1.5  # the gap within which two unnamed windows are one kind


@dataclass(frozen=True)
class NamingSettings:
    context: float = 0.5
    switch: float = 0.5  # what a change of word costs inside an activity, in gap times seconds
    switch_at_change: float = 0.05
    astride: float = 0.3  # added to the gap of a window that reaches into another activity
    softness: float = 0.1  # examples within about this gap of the nearest add their votes to it
    rival: int = 3  # places behind the nearest word
    stands_out: float = 0.82  # a word must be this much nearer than that rival
    loose: float = 0.5  # added to the gap of an example that is a piece of a long story, such as "Alaskan vacation"
    sure: float = 0.9  # this near, it need not stand out: the others are its synonyms


@dataclass(frozen=True)
class GuessSettings:
    """How the built-in recogniser and the user's labels bear on each other."""

    timed: float = 0.95  # the likelihood of a move where a timed label says it
    alike: float = 1.3  # the gap within which a correction holds for another range too
    seen: float = 0.35  # the likelihood from which the recogniser sees a move in a labelled example
    compared: int = 24  # the most examples of a word in which it is looked for
    covered: float = 0.4  # what guesses lose when the user's examples resemble them all
    rival: float = 2.0  # the gap within which an example of another word contests a guess
    contested: float = 0.4  # the share of its score that the guess then keeps
    deference: float = 0.5  # a guess loses by this power of the share of the user's examples that it misses
    same_profile: float = 0.75  # the cosine from which it sees the same in a span as in an example of its word
    spare: int = 2  # ranges that are found for each that is wanted, since corrections rule some out


EXAMPLES, WORDS, NAMING, GUESSES = ExampleSettings(), WordSettings(), NamingSettings(), GuessSettings()
