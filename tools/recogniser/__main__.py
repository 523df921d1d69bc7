"""Trains the built-in recogniser, and writes its weights into the engine and its left-out figures beside this file."""

import argparse
from pathlib import Path

import numpy as np

from phrasebook.meaning.lexicon import lineage

from .capture import read_trials
from .fitting import Training, fit
from .judging import FOLDS, calibrated, fold_of, judge, judge_naming, table_of
from .labels import Take, described, label, read_labels, write_labels
from .staging import staged
from .weights import write_weights

_FIGURES = Path(__file__).with_name("figures.csv")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.recogniser", description=__doc__)
    parser.add_argument("folder", type=Path, help="CMU's BVH files, under CMU's names, such as 02_01.bvh")
    parser.add_argument("--relabel", action="store_true", help="make labels.csv again from the rules and described.txt")
    parser.add_argument("--judge-only", action="store_true", help="print the left-out figures, and write no weights")
    parser.add_argument("--steps", type=int, default=Training.steps, help="of training, for each network")
    parser.add_argument("--members", type=int, default=1, help="networks fitted to all performers, besides the folds'")
    parser.add_argument("--staged", type=int, default=20, help="the performances of each line of staged.txt")
    arguments = parser.parse_args()
    if not (vectors := read_trials(arguments.folder)):
        parser.error(f"{arguments.folder} holds none of the trials in trials.csv")
    if arguments.relabel:
        said = described()
        write_labels({trial: label(vector, said[trial]) for trial, vector in vectors.items()})
    takes = [Take(trial.split("_")[0], vectors[trial], labels) for trial, labels in read_labels(vectors).items()]
    takes += staged(takes[:], arguments.staged, np.random.default_rng(0))
    moves = sorted({name for take in takes for move in take.labels.sure for name in lineage(move)})
    training, folds = Training(arguments.steps), fold_of(takes)
    print(f"{len(vectors)} trials, {len(folds)} performers and {len(moves)} moves", flush=True)

    judges = [fit([t for t in takes if folds[t.performer] != fold], moves, training, fold) for fold in range(FOLDS)]
    verdicts, slope = judge(takes, moves, judges)
    mean = np.mean([verdict.precision for verdict in verdicts if verdict.judged_on == "real"])
    print(f"{table_of(verdicts)}Mean average precision on left-out performers: {mean:.3f}", flush=True)
    if not arguments.judge_only:
        members = [fit(takes, moves, training, FOLDS + member) for member in range(arguments.members)]
        members = [calibrated(member, verdicts, slope) for member in judges + members]
        write_weights(takes, members, verdicts)
        _FIGURES.write_text(table_of(verdicts), encoding="utf-8")
        print(
            "Left-out spans that get their name: {:.3f}; names that are right: {:.3f}".format(
                *judge_naming(takes, members)
            )
        )


main()
