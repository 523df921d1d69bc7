from itertools import combinations

import numpy as np
import pytest

from phrasebook.language.bigram import analogy_bigram, pair_counts, plain_bigram
from phrasebook.language.decoder import decode
from phrasebook.language.ibm import train_ibm
from phrasebook.symbols.hmms import Hmms
from phrasebook.symbols.learning import learn_symbols, to_hmmlearn
from phrasebook.symbols.proto_symbols import SymbolSettings
from phrasebook.symbols.space import symbol_clusters, symbol_distances, symbol_places


def random_hmms(random, models=7, states=5, dimensions=6):
    stay = np.column_stack([random.uniform(0.3, 0.9, (models, states - 1)), np.ones(models)])
    return Hmms(
        random.normal(size=(models, states, dimensions)), random.uniform(0.3, 2, (models, states, dimensions)), stay
    )


@pytest.mark.parametrize("count", [7, 2500], ids=["one batch", "several"])
def test_batched_likelihoods_equal_hmmlearns(count):
    random = np.random.default_rng(0)
    hmms, sequences = random_hmms(random, count), [random.normal(size=(length, 6)) for length in (1, 2, 40, 9, 9, 25)]
    models = [to_hmmlearn(*parts) for parts in zip(hmms.means[:7], hmms.variances, hmms.stay)]
    expected = np.array([[model.score(sequence) for model in models] for sequence in sequences])
    assert hmms.log_likelihoods(sequences)[:, :7] == pytest.approx(expected, abs=1e-3)


def test_state_edges_are_the_best_of_all_paths():
    random = np.random.default_rng(1)
    hmms, frames = random_hmms(random, states=3), random.normal(size=(9, 6))

    def likelihood(edges):
        states = np.repeat(np.arange(3), np.diff(edges))
        means, variances = hmms.means[0, states], hmms.variances[0, states]
        return -0.5 * ((frames - means) ** 2 / variances + np.log(variances)).sum() + np.log(hmms.stay[0, states]).sum()

    assert hmms.state_edges(0, frames).tolist() == max(
        ([0, *inner, 9] for inner in combinations(range(1, 9), 2)), key=likelihood
    )


def learnt(paths, random):
    """Symbols for gestures that are noisy lines between two points, and the symbol of each kind."""
    kinds = np.repeat(np.arange(len(paths)), 12)
    gestures = [np.linspace(*paths[kind], random.integers(14, 22)) for kind in kinds]
    gestures = [gesture + random.normal(0, 0.03, gesture.shape) for gesture in gestures]
    _, likelihoods = learn_symbols(gestures, SymbolSettings(symbols_per_root=9, most_symbols=len(paths)))
    winners = likelihoods.argmax(1).reshape(len(paths), -1)
    assert (winners == winners[:, :1]).all()
    return winners[:, 0], symbol_distances(likelihoods, np.array([len(gesture) for gesture in gestures]))


def test_competitive_learning_gives_each_kind_of_gesture_a_symbol():
    random = np.random.default_rng(2)
    symbols, distances = learnt(random.normal(size=(12, 2, 4)), random)
    places = symbol_places(distances)
    assert len(set(symbols)) == 12
    assert np.corrcoef(np.linalg.norm(places[:, None] - places, axis=2).ravel(), distances.ravel())[0, 1] > 0.95


def test_the_analogy_experiment():
    """As in the paper: "stand_up dash" was never seen, but "stand_up run" was, and a dash is like a run."""
    random = np.random.default_rng(3)
    words = ["run", "dash", "slide", "skid", "stand_up", "get_up", "swing", "swipe"]
    symbols, distances = learnt(random.normal(size=(4, 2, 4)).repeat(2, 0) + random.normal(0, 0.15, (8, 2, 4)), random)
    told = [
        "swing slide stand_up run",
        "swing dash",
        "swipe run",
        "dash skid get_up",
        "run slide",
        "stand_up",
        "dash",
        "slide",
    ]
    told = [np.array([words.index(word) for word in sentence.split()]) for sentence in told]
    ibm = train_ibm([(sentence, symbols[sentence]) for sentence in told], 8, 8, (100, 20))
    counts = pair_counts([symbols[sentence] for sentence in told], 8)
    clusters = symbol_clusters(symbol_places(distances))
    asked = [words.index(word) for word in ("run", "slide", "stand_up", "dash")]

    def performed(bigram):
        return decode(ibm.translation[asked], ibm.alignment(4, 4), bigram, np.ones((4, 8)))

    assert clusters[symbols[0]] == clusters[symbols[1]] != clusters[symbols[2]]
    assert performed(plain_bigram(counts)) != symbols[asked].tolist()
    assert performed(analogy_bigram(counts, clusters)) == symbols[asked].tolist()
