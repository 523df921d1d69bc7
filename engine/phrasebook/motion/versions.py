"""Whether one motion is a changed version of another, and where its frames have gone."""

from dataclasses import dataclass

import numpy as np

from ..common import Array, Span
from . import quaternions as quat
from .motion import Motion
from .sampling import smoothed, values_at

_BLOCK = 8192  # frames at a time, which bounds the memory that an hour takes


@dataclass(frozen=True)
class VersionSettings:
    """Strict, since a version that is missed costs a second clip, and a false one costs the first."""

    smoothing: float = 0.08  # seconds: what cleaning removes is quicker than this
    filters: tuple[float, ...] = (0.02, 0.035, 0.05, 0.07)  # seconds, by which either may have been smoothed
    tolerance: float = 0.015  # between two poses that agree, as a share of the spread of the take's poses
    in_place_tolerance: float = 0.06  # the same where every frame keeps its place, as it does while keys are edited
    jitter: float = 0.6  # the share of their quick differences that smoothing may leave, and so is allowed besides
    agreeing: float = 0.85  # the share of the common frames that must agree
    common: float = 0.75  # the share of the shorter take that must lie in the longer
    travel: float = 0.25  # the share by which the distance travelled may differ
    remaining: float = 0.5  # the share of a span that must still be there
    dimensions: int = 32  # that a pose is projected to


VERSIONS = VersionSettings()


@dataclass(frozen=True, eq=False)
class FrameMap:
    """Frame n of the old version is frame `scale * n + shift` of the new one."""

    scale: float
    shift: float
    frames: int  # of the new version
    kept: Array  # for each old frame, whether its motion is in the new version

    @classmethod
    def unchanged(cls, frames: int) -> "FrameMap":
        return cls(1, 0, frames, np.broadcast_to(True, frames))

    def carried(self, span: Span) -> Span | None:
        """None if its motion is gone."""
        start, end = (
            self.frames if frame >= len(self.kept) and self._at(frame + 1) >= self.frames else self._at(frame)
            for frame in (span.start, span.end)
        )
        remains = self.kept[span.start : span.end].sum() >= VERSIONS.remaining * (span.end - span.start)
        return Span(span.word, start, end) if remains and start < end else None

    def _at(self, frame: int) -> int:
        return min(max(round(self.scale * frame + self.shift), 0), self.frames)


def frame_map(old: Motion, new: Motion, settings: VersionSettings = VERSIONS) -> FrameMap | None:
    """For a take that was trimmed, extended, resampled, retimed, moved or cleaned. None for any other motion."""
    bones = [name for name, parent in zip(old.skeleton.names, old.skeleton.parents) if parent >= 0]
    shared = [name for name in bones if name in new.skeleton.names]
    if 2 * len(shared) <= len(bones) or min(len(old), len(new)) < 2:
        return None
    before, after = (_poses(motion, shared, settings.dimensions) for motion in (old, new))
    stretch = (len(new) - 1) / (len(old) - 1)
    found = []
    # The same seconds at another rate; the same frames at a corrected rate; all the keys scaled, as typed or to fit.
    for scale in dict.fromkeys((new.fps / old.fps, 1.0, round(stretch * 20) / 20 or 1.0, stretch)):
        paced = values_at(after, np.arange(int((len(new) - 1) / scale + 1e-6) + 1) * scale)
        lag = _best_lag(before, paced, settings.common)
        frames = np.arange(max(0, -round(lag)), min(len(old), len(paced) - round(lag)))
        in_place = scale == stretch == 1 and abs(lag) < 0.5
        gaps = _gaps(before[frames], values_at(after, (frames + lag) * scale), old.fps, settings)
        kept = np.zeros(len(old), bool)
        kept[frames] = gaps < (settings.in_place_tolerance if in_place else settings.tolerance)
        if kept[frames].mean() >= settings.agreeing:
            steps = frames[:: max(round(old.fps / 2), 1)]
            ways = _travel(old, steps), _travel(new, (steps + lag) * scale)
            if abs(ways[0] - ways[1]) <= settings.travel * max(*ways, 1):
                found.append((np.maximum(gaps, 0).mean(), FrameMap(scale, lag * scale, len(new), kept)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _gaps(first: Array, second: Array, fps: float, settings: VersionSettings) -> Array:
    """How far apart each pair of poses is, beyond what a filter or jitter explains, in the spread of the poses."""
    ours, theirs = (smoothed(poses, settings.smoothing * fps) for poses in (first, second))
    spread = np.sqrt(ours.var(0).sum())
    gaps = quat.length(ours - theirs)
    if spread < 1e-3 or np.median(gaps) > 3 * settings.in_place_tolerance * spread:  # still bones agree with any
        return np.full(len(first), np.inf)
    jitter = np.median(quat.length(np.diff(first - second, 2, axis=0))) / np.sqrt(6) if len(first) > 2 else 0
    for seconds in settings.filters:
        for one, other in ((ours, theirs), (theirs, ours)):
            gaps = min(gaps, quat.length(smoothed(one, seconds * fps) - other), key=np.mean)
    edge = min(round(2 * settings.smoothing * fps), len(gaps) // 4)  # filters differ in what they do at the ends
    gaps = np.minimum(gaps, np.pad(gaps[edge : len(gaps) - edge], edge, "edge"))
    return np.asarray((gaps - settings.jitter * jitter) / spread)


def _poses(motion: Motion, bones: list[str], dimensions: int) -> Array:
    """Two axes of each bone, which have no sign or wrap to go wrong, in a random projection that keeps distances."""
    joints = [motion.skeleton.names.index(name) for name in bones]
    projection = np.random.default_rng(0).normal(0, dimensions**-0.5, (6 * len(joints), dimensions))
    live, axes = motion.first_live_frame, np.eye(2, 3, dtype=np.float32)
    blocks = (motion.rotations[start : start + _BLOCK, joints, None] for start in range(0, len(motion), _BLOCK))
    poses = np.concatenate([quat.rotate(block, axes).reshape(len(block), -1) @ projection for block in blocks])
    poses[:live] = poses[live]
    return poses


def _best_lag(first: Array, second: Array, common: float) -> float:
    """What to add to a row of `first` for the least mean squared distance from `second`."""
    size = 1 << (len(first) + len(second)).bit_length()
    spectrum = sum(np.fft.rfft(b, size) * np.fft.rfft(a, size).conj() for a, b in zip(first.T, second.T))
    least = int(np.ceil(common * min(len(first), len(second))))
    lags = np.arange(least - len(first), len(second) - least + 1)
    starts, ends = np.maximum(-lags, 0), np.minimum(len(first), len(second) - lags)
    ours, theirs = (np.r_[0, np.cumsum(quat.dot(rows, rows))] for rows in (first, second))
    squares = ours[ends] - ours[starts] + theirs[ends + lags] - theirs[starts + lags]
    costs = (squares - 2 * np.fft.irfft(spectrum, size)[lags]) / (ends - starts)
    best = int(np.argmin(costs + 1e-12 * np.abs(lags)))  # in an exact loop, the nearest cycle
    if not 0 < best < len(lags) - 1:
        return float(lags[best])
    left, middle, right = costs[best - 1 : best + 2]  # a parabola through these finds the fraction of a frame
    return float(lags[best] + np.clip((left - right) / (2 * (left - 2 * middle + right) + 1e-12), -0.49, 0.49))


def _travel(motion: Motion, frames: Array) -> float:
    """How far its joints slide between these frames, in the skeleton's own size."""
    skeleton = motion.skeleton
    size = quat.length(skeleton.offsets[np.greater_equal(skeleton.parents, 0)]).sum() / 4  # about a person's leg
    return float(quat.length(np.diff(values_at(motion.translations, frames), axis=0)).sum() / (size or 1))
