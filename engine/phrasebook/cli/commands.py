"""The commands that cut, find and generate motion."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ..files import BOUNDARIES, BVH, SVG, check_output
from .shared import AddArgument, Command, Output, existing, pb, rig_from


def _segment(options: argparse.Namespace) -> Output:
    from ..grouping.export import boundary_rows  # each command loads only what it needs

    for path, kind in ((options.output, BOUNDARIES), (options.svg, SVG)):
        if path:
            check_output(path, kind)
    trees, failures = pb.segment_files(options.takes, pb.PAPER if options.paper else pb.DEFAULT)
    if (options.svg or options.marks) and len(trees) + len(failures) > 1:
        raise pb.PhrasebookError("--svg and --marks are for one take: give a single file.")
    data, lines = [], []
    for name, tree in trees.items():
        level = options.level or tree.coarsest
        scores = pb.score_levels(tree, options.marks) if options.marks else []
        summary = {"take": name, "fps": tree.fps, "frames": tree.frames, "depth": tree.depth}
        boundaries = boundary_rows(name, tree, options.level or "gesture")
        data.append(summary | {"boundaries": boundaries, "scores": [asdict(score) for score in scores]})
        lines += [f"{name}: {level} level, of {tree.depth}"]
        lines += [f"  {g.start:7} {g.end:7} {g.start / tree.fps:8.2f} s  {g.label}" for g in tree.groups(level)]
        lines += [f"  level {s.level}: precision {s.precision:.3f}, recall {s.recall:.3f}, F {s.f:.3f}" for s in scores]
    for name, tree in trees.items() if options.svg else ():
        pb.write_svg(pb.read_bvh(name), tree, options.svg, Path(name).name)
    if options.output and failures and options.output.exists():
        failures.append(f"{options.output} is left as it was: mend those takes, or choose another name.")
    elif options.output and trees:
        pb.write_boundaries(trees, options.output)
    return Output(data, lines, failures)


def _compare(options: argparse.Namespace) -> Output:
    rows = pb.compare(pb.read_bvh(options.first), pb.read_bvh(options.second), options.level)
    lines = [
        f"{r.first[0].start:7} {r.first[-1].end:7}  {r.second[0].start:7} {r.second[-1].end:7}  {r.verdict}"
        for r in rows
    ]
    return Output([asdict(row) | {"verdict": row.verdict} for row in rows], lines)


def _add(options: argparse.Namespace) -> Output:
    if options.words is not None and any(path.is_dir() for path in options.takes):
        raise pb.PhrasebookError("--words is for files: a folder's words come from its labels.csv or its files' names.")
    with pb.Library(options.library) as library:
        report = library.add_files(options.takes, options.words)
    return Output(asdict(report), [report.summary], [reason for _, reason in report.failed])


def _train(options: argparse.Namespace) -> Output:
    with existing(options.library) as library:
        library.train()
    return _info(options)


def _info(options: argparse.Namespace) -> Output:
    with existing(options.library) as library:
        info, moves = library.info(), library.moves()
    words = ", ".join(f"{word} ({count})" for word, count in info.vocabulary.items())
    guessed = ", ".join(f"{move.word} ({move.count}, {move.seconds:.0f} s)" for move in moves if move.guessed)
    lines = [info.summary, f"Words: {words or 'none'}", *([f"Guessed: {guessed}"] if guessed else [])]
    return Output(asdict(info) | {"moves": [asdict(move) for move in moves]}, lines)


def _search(options: argparse.Namespace) -> Output:
    from ..library.results import remark_on

    if bool(options.words) == bool(options.example):
        raise pb.PhrasebookError("A search needs either words or --example: give one of them.")
    query = pb.read_bvh(options.example)[options.start : options.end] if options.example else " ".join(options.words)
    with existing(options.library) as library:
        matches = library.search(
            query, options.top, options.per_clip, options.mirrored, options.part, **_method(options)
        )
        notes = [] if options.example or options.published else [*library.caveats(" ".join(options.words))]
    notes += [remark] if (remark := remark_on(matches)) else []
    lines = [_match_line(match) for match in matches]
    return Output([asdict(match) | {"close": match.close} for match in matches], lines, notes=notes)


def _match_line(match: "pb.Match") -> str:
    remarks = ["guessed"] * match.guessed + ["mirrored"] * match.mirrored + [f"no {move}" for move in match.missing]
    line = f"{match.score:.2f}  {match.clip}  {match.start}-{match.end}  {match.words}"
    return f"{line}  ({', '.join(remarks)})" if remarks else line


def _describe(options: argparse.Namespace) -> Output:
    if options.library:
        with existing(options.library) as library:
            spans = library.describe(pb.read_bvh(options.take))
    else:
        spans = pb.describe(pb.read_bvh(options.take))
    return Output([asdict(span) for span in spans], _span_lines(spans) or ["No move in it is known."])


def _guesses(options: argparse.Namespace) -> Output:
    with existing(options.library) as library:
        spans = library.guesses(options.clip)
        if options.correct:
            frame, word = options.correct
            if not (at := [span for span in spans if frame.isdecimal() and span.start <= int(frame) < span.end]):
                raise pb.PhrasebookError(f"There is no guess at frame {frame}: choose one from the clip's list.")
            library.correct(options.clip, at[0], word)
            spans = library.guesses(options.clip)
    return Output([asdict(span) for span in spans], _span_lines(spans))


def _symbols(options: argparse.Namespace) -> Output:
    if not (options.clip or options.svg):
        raise pb.PhrasebookError("There is nothing to show: name a clip, or give --svg.")
    with existing(options.library) as library:
        symbols = library.symbols(options.clip) if options.clip else []
        if options.svg:
            library.draw_symbols(options.svg, options.clip)
    return Output(symbols, [" ".join(map(str, symbols))] * bool(symbols))


def _prop(given: list[str]) -> tuple[str, "pb.Prop"]:
    with suppress(ValueError):
        if len(numbers := [*map(float, given[1:])]) in (3, 6):
            return given[0], pb.Prop(numbers[:3], numbers[3:] or None)
    raise pb.PhrasebookError("--mark takes a name and three numbers, or six with a facing: correct it.")


def _generate(options: argparse.Namespace) -> Output:
    check_output(options.output, BVH)
    shot = pb.Shot(
        options.fps,
        options.variety,
        options.seconds,
        in_place=options.in_place,
        loop=options.loop,
        to=options.to,
        facing=options.facing,
        props=dict(map(_prop, options.mark)),
    )
    with existing(options.library) as library:
        rig = rig_from(library, options.rig, [options.output])
        made = library.generate(" ".join(options.words), rig, options.seed, shot, **_method(options))
    pb.write_bvh(made.motion, options.output)
    data = {
        "output": str(options.output),
        "seed": made.seed,
        "fps": made.motion.fps,
        "frames": len(made.motion),
        "notes": made.notes,
        "symbols": made.symbols,
        "spans": [asdict(span) for span in made.spans],
        "sources": [[asdict(source) for source in sources] for sources in made.sources],
    }
    return Output(data, [*_span_lines(made.spans), f"Seed {made.seed}"], notes=made.notes)


def _method(options: argparse.Namespace) -> dict[str, bool]:
    return {"published": options.published, "analogy": not options.no_analogy}


def _span_lines(spans: Sequence["pb.Span"]) -> list[str]:
    return [f"{span.start:7} {span.end:7}  {span.word}" for span in spans]


def add_commands(command: Command) -> None:
    def method(add: AddArgument) -> None:
        add("--published", action="store_true", help="use the database paper's method, unaided")
        add("--no-analogy", action="store_true", help="with --published: only symbols that were seen in turn")

    def level(text: str) -> int | str:
        return int(text) if text.isdecimal() else text

    add = command("segment", _segment, "Cut takes into activities, phrases and gestures", library=False)
    add("takes", nargs="+", help="BVH files, or folders of them")
    add("--paper", action="store_true", help="use the published method")
    add("--level", type=level, help="activity, phrase, gesture or a number")
    add("-o", "--output", type=Path, help="write every boundary to this .csv or .json file")
    add("--svg", type=Path, help="draw the hierarchy over the speed curve in this .svg file")
    add("--marks", type=int, nargs="+", metavar="FRAME", help="score each level against these frames")

    add = command("compare", _compare, "Match the groups of two performances of one choreography", library=False)
    add("first", help="a BVH file")
    add("second", help="another")
    add("--level", type=level, default="gesture", help="activity, phrase, gesture or a number")

    add = command("add", _add, "Add takes to a library, which is made if it is absent")
    add("takes", nargs="+", type=Path, help="BVH files, or folders of them")
    add("--words", help="what happens in the files, in order; by default, what their names say")

    command("train", _train, "Learn the library's symbols")
    command("info", _info, "Show what a library holds")

    add = command("search", _search, "Find motion by words or by example")
    add("words", nargs="*", help='such as "walk jump"')
    add("--example", help="a BVH file")
    add("--start", type=int, help="the example's first frame")
    add("--end", type=int, help="the frame after its last")
    add("--top", type=int, default=10, help="how many results")
    add("--per-clip", type=int, default=1, help="how many from one clip")
    add("--mirrored", action="store_true", help="find mirror images too")
    add("--part", choices=("whole", "upper", "lower"), default="whole", help="the part of the body to compare")
    method(add)

    add = command("symbols", _symbols, "Show a clip's symbols, or draw the symbol space")
    add("clip", nargs="?", help="a clip's name")
    add("--svg", type=Path, help="draw the symbols, their clusters and their words in this .svg file")

    add = command("describe", _describe, "Name the moves of a take", library=False)
    add("library", nargs="?", type=Path, help="a library, whose words are used too")
    add("take", help="a BVH file")

    add = command("guesses", _guesses, "Show the guessed moves of a clip, or correct one")
    add("clip", help="a clip's name")
    add("--correct", nargs=2, metavar=("FRAME", "WORD"), help='what happens at that frame; "" if the guess is wrong')

    add = command("generate", _generate, "Perform a sentence")
    add("words", nargs="+", help='such as "walk for 3 seconds, then jump twice"')
    add("-o", "--output", type=Path, required=True, help="the BVH file to write")
    add("--rig", type=Path, help="a BVH file whose skeleton to use; by default, the first clip's")
    add("--seed", type=int, help="the same seed gives the same motion")
    add("--variety", type=float, default=0.5, help="from 0, typical, to 1, varied")
    add("--seconds", type=float, help="the length of the whole")
    add("--fps", type=float, help="by default, the rig's")
    add("--in-place", action="store_true", help="leave the travel out")
    add("--to", type=float, nargs=3, metavar=("X", "Y", "Z"), help="where the hips end, in the rig's units")
    add("--facing", type=float, nargs=3, metavar=("X", "Y", "Z"), help="the direction that they then face")
    add(
        "--mark",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME X Y Z", "X Y Z"),
        help="a place for the words to name, and the direction that it faces if that matters; may be repeated",
    )
    add("--loop", action="store_true", help="end as it starts")
    method(add)
