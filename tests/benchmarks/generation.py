"""What each part of the paper's method is worth to generation: it is put in or taken out, and all else is kept."""

import time
from dataclasses import replace

import numpy as np

from .inputs import clips, part, pb

SEEDS = 6
SENTENCES = (
    "walk, jump, run",
    "run 8 m, stop, wave",
    "walk 3 m, turn left, walk 2 m",
    "kick, walk, punch",
    "walk, sit down, stand up, walk",
    "jump twice, walk backwards",
    "jog, turn right, jog, stop",
    "run, jump, run",
    "dance, walk, kick",
    "punch, jump, walk 2 m",
    "run, walk, jump forward",
    "wave, run 6 m, sit down",
    "walk slowly, turn left, run",
    "squat, turn around, run",
)
# Words by which CMU's description of a trial shows that it holds a move. The unlabelled library never sees them.
DESCRIBED = {
    "walk": ("walk",),
    "run": ("run", "jog"),
    "jog": ("run", "jog"),
    "jump": ("jump", "hop", "leap"),
    "wave": ("wave",),
    "kick": ("kick",),
    "punch": ("punch", "box"),
    "sit down": ("sit",),
    "squat": ("squat", "crouch"),
    "turn": ("turn",),
    "dance": ("dance",),
}


def run(scratch, _):
    method = part("engine.synthesis.method").METHOD
    whole = replace(method, word_model=1)
    methods = {
        "All of it": whole,
        "No word model": replace(whole, word_model=0),
        "No bigram": replace(whole, bigram=0),
        "No analogy": replace(whole, analogy=0),
        "No HMMs": replace(whole, hmms=False),
        "The default": method,
    }
    print("\n| Library | Method | Performed | As described | Seam | Slide | Variety | ms |\n" + "|---" * 8 + "|")
    for kind in ("labelled", "unlabelled"):
        with pb.Library(scratch / f"{kind}.phrasebook") as library:
            library.add_takes(
                pb.Take(f"take_{n}", motion, words * (kind == "labelled")) for n, (motion, words) in enumerate(clips())
            )
            library.train()
            figures(library, method)  # so that every method finds the clips read
            for name, one in methods.items():
                print(
                    f"| {kind} | {name} | " + " | ".join(f"{value:.3g}" for value in figures(library, one)) + " |",
                    flush=True,
                )


def figures(library, method):
    """The shares of sentences performed and of spans from a trial described so; the mean peak acceleration at joins in
    m/s2; the stiller foot's speed in cm/s; the spread of a move's mean pose between seeds in cm; and the time."""
    generate, rig = (
        part("engine.synthesis.generate").generate,
        part("engine.body.rigging").rig_of(clips()[0][0].skeleton),
    )
    performed, described, seams, slides, spreads, times = ([] for _ in range(6))
    for sentence in SENTENCES:
        poses = []
        for seed in range(SEEDS):
            start = time.process_time()
            try:
                made = generate(library._index(), sentence, rig, seed, pb.Shot(fps=30), method)
            except pb.PhrasebookError:
                performed.append(False)
                continue
            times.append(1000 * (time.process_time() - start))
            performed.append(True)
            body = part("engine.body.retarget_to_body").to_body(made.motion, rig)
            places = 0.85 * (body.points + body.root[:, None])
            jolts = np.linalg.norm(np.diff(places, 2, axis=0), axis=2).max(1) * 30**2
            seams += [jolts[max(a.end - 6, 0) : b.start + 4].max() for a, b in zip(made.spans, made.spans[1:])]
            feet = places[:, [joint for leg in body.body.legs for joint in (leg.end, leg.end + 1)]]
            slides.append(100 * 30 * np.median(np.linalg.norm(np.diff(feet[..., ::2], axis=0), axis=2).min(1)))
            poses.append([85 * body.marks[span.start : span.end].mean(0) for span in made.spans])
            described += [
                any(
                    word in clips()[int(sources[0].clip.removeprefix("take_"))][1].lower()
                    for word in DESCRIBED[span.word]
                )
                for span, sources in zip(made.spans, made.sources)
                if span.word in DESCRIBED
            ]
        spreads += [np.std(poses, axis=0).mean()] if poses else []
    return [np.mean(values) for values in (performed, described, seams, slides, spreads, times)]
