"""Drawing: a keyed clip, which is played as it was drawn, and can be read at any time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.body import FPS, UP, BodyMotion, twist
from ..body.placing import FLAT, moved, placed, root_track
from ..body.retarget_to_body import foot_contacts, to_body
from ..body.rig import Rig
from ..body.rigging import rig_of
from ..common import Array
from ..index.ends import SAME, drawn_frames
from ..index.titles import OFF_ITS_FEET, POSTURES, Title
from ..meaning.lexicon import lexicon
from ..motion import quaternions as quat
from ..motion.kinematics import forward, in_world
from ..motion.motion import Motion
from .finishing import eased_from
from .treadmill import bearing_weight, ground_velocity, soles_of, squared, way_covered

_SLIGHT = 0.3  # leg lengths: a clip in which no joint goes further only keeps a pose alive
_UNDER_WAY = 0.15  # leg lengths a second
_AWAY = 0.7  # leg lengths from the origin, beyond which a clip was not drawn about it
_SETTLED = round(0.4 * FPS)  # frames on either side, beyond which nothing bears on a Body's heading


@dataclass(frozen=True, eq=False)
class Drawing:
    clip: int
    title: Title
    rig: Rig  # that it was drawn on
    take: Motion  # a cycle's stays on the spot
    body: BodyMotion  # a frame for each of the take's
    closes: bool  # it ends as it began
    beyond: int | None  # of a cycle: frames from its last to where its first comes again
    velocity: Array  # of a cycle over the floor, in leg lengths a second
    mirrored: bool = False  # its Body's motion is, so the take no longer shows it

    @classmethod
    def of(cls, clip: int, title: Title, take: Motion, beyond: int | None) -> "Drawing":
        take, rig = drawn_frames(take), rig_of(take.skeleton)
        take = take.picked(np.zeros(round(take.fps) + 1, int)) if len(take) == 1 else take
        if np.linalg.norm(start := _way(Motion.joined([take.skeleton.at_rest(), take[:1]]), rig)) > _AWAY:
            take = placed(take, rig, quat.IDENTITY, -start)
        if beyond is None and title.idles and title.part == "middle":  # it has to go on, so its seam is a join
            take, beyond = eased_from(take, take[:1], at_end=True), 0
        closes, velocity, soles = beyond is not None, np.zeros(3), soles_of(take, rig)
        if closes and title.part in ("", "middle") and (title.part or not _happens_once(title)):
            take, velocity = _on_the_spot(take, rig, soles, title)
        elif title.is_a_gait and title.part and np.linalg.norm(_way(take, rig)) < _AWAY / 2:  # a start or a stop
            take = placed(take, rig, quat.IDENTITY, way_covered(soles, take.fps))
        body = _body(take, rig, velocity)
        slight = np.ptp(body.marks + body.root[:, None], axis=0).max() < _SLIGHT
        cycle = title.part == "middle" or (not title.part and (velocity.any() or slight or _goes_on(title)))
        return cls(clip, title, rig, take, body, closes, beyond if cycle else None, velocity)

    @property
    def seconds(self) -> float:
        """Its length, or of a cycle, its period."""
        return (len(self.take) - 1 + (self.beyond or 0)) / self.take.fps

    @property
    def frames(self) -> int:
        """The same in whole Body frames, each of which is a `tick`."""
        return max(round(self.seconds * FPS), 2)

    @property
    def tick(self) -> float:
        return self.seconds / self.frames

    @property
    def travels(self) -> bool:
        return bool(self.velocity.any())

    @property
    def is_a_pose(self) -> bool:
        return bool(np.ptp(self.body.marks, axis=0).max() < SAME)

    @cached_property
    def keeps_its_spot(self) -> bool:
        """Whether it ends about the origin that it started from, as a roll does that leaves its travel to the game."""
        if self.closes or self.rig.root is None:
            return self.closes and not self.travels
        way = np.ptp(in_world(self.take, self.rig.root)[1], axis=0).max() / self.rig.leg_length
        return bool(way < SAME and np.linalg.norm(self.body.root[-1] * FLAT) < _AWAY / 2)

    @cached_property
    def turn(self) -> float:
        """Radians by which it leaves the character turned. Hips that only take another stance do not count."""
        headings = twist(self.body.rotations[:, 0], 0)
        return float(headings[-1] - headings[0]) if "turn" in self.title.broad_moves else 0

    def sway(self, second: float) -> float:
        """Radians from the way that the character faces to the heading of its hips."""
        heading = self.body_at(second + np.arange(-_SETTLED, _SETTLED + 1) / FPS).heading[_SETTLED]
        return float(quat.wrapped(heading - self.rig.facing - self.turn * (second > self.seconds / 2)))

    def take_at(self, seconds: Array) -> Motion:
        """In straight lines from frame to frame, as Blender plays what it has imported."""
        take, (before, after, share) = self.take, self._between(seconds)
        rotations = quat.slerp(take.rotations[before], take.rotations[after], share[:, None])
        return replace(take, rotations=rotations, translations=_mixed(take.translations, before, after, share))

    def body_at(self, seconds: Array, travelling: bool = True) -> BodyMotion:
        body, (before, after, share) = self.body, self._between(seconds)
        assert body.contacts is not None
        first, second = body.rotations[before], body.rotations[after]
        rotations = quat.unit(first + (quat.nearest(second, first) - first) * share[:, None, None].astype(first.dtype))
        root = _mixed(body.root, before, after, share) + np.outer(seconds * travelling, self.velocity)
        return BodyMotion(body.body, rotations, root, body.covered, body.contacts[np.where(share < 0.5, before, after)])

    def bones_in(self, rig: Rig) -> Array | None:
        """If it was drawn on that rig, at any size and with any bones added: each of its bones there, or -1."""
        ours, theirs = self.take.skeleton, rig.shape.skeleton
        numbers = {name: number for number, name in enumerate(theirs.names)}
        bones = np.array([numbers.get(name, -1) for name in ours.names])
        needed = sorted({j for bone in self.rig.bones[: len(self.rig.body)] if bone >= 0 for j in ours.lineage(bone)})
        if self.mirrored or len(numbers) < len(theirs) or (bones[needed] < 0).any():
            return None
        parents = np.append(bones, -1)[list(ours.parents)]
        offsets = ours.offsets / self.rig.leg_length - theirs.offsets[bones] / rig.leg_length
        same = (np.take(theirs.parents, bones) == parents) & ((quat.length(offsets) < 2e-3) | (parents < 0))
        upright = quat.angle(self.rig.upright, rig.upright) < 1e-2
        return np.where(same, bones, -1) if upright and same[needed].all() else None

    def frozen(self) -> "Drawing":
        """Its last pose, held."""
        last = np.full(round(self.take.fps) + 1, self.seconds)
        title = replace(self.title, part="middle")
        return replace(self, title=title, take=self.take_at(last), body=self.body_at(last), beyond=0, closes=True)

    def mirror_image(self) -> "Drawing":
        """About the way that the rig faces."""
        turn, body = quat.about(UP, 2 * self.rig.facing), self.body.mirrored()
        rotations = quat.multiply(turn, body.rotations).astype(body.rotations.dtype)
        body = replace(body, rotations=rotations, root=quat.rotate(turn, body.root))
        return replace(self, body=body, velocity=quat.rotate(turn, self.velocity * [-1, 1, 1]), mirrored=True)

    def played_backwards(self) -> "Drawing":
        take = self.take.picked(np.arange(len(self.take))[::-1])
        title = replace(self.title, part="exit") if self.title.part == "enter" else self.title
        return replace(self, title=title, take=take, body=self.body[::-1], velocity=-self.velocity)

    def _between(self, seconds: Array) -> tuple[Array, Array, Array]:
        """The take's frames on either side of each time, and how far it is from the one to the other."""
        frames, last = seconds * self.take.fps, len(self.take) - 1
        if self.beyond is not None:
            period = last + self.beyond
            frames = np.where(np.abs(frames) < 1e-4, 0, (frames - 1e-4) % period + 1e-4)
        else:
            frames = frames.clip(0, last)
        before = np.minimum(frames.astype(int), last)
        return before, (before + 1) % (last + 1), frames - before


def _mixed(values: Array, before: Array, after: Array, share: Array) -> Array:
    return np.asarray(values[before] + (values[after] - values[before]) * share.reshape(-1, *[1] * (values.ndim - 1)))


def _happens_once(title: Title) -> bool:
    """To a game, an attack is one blow."""
    return not title.is_a_gait and any(move == "fight" or lexicon()[move].happens_once for move in title.moves)


def _goes_on(title: Title) -> bool:
    kinds = {lexicon()[move].kind for move in title.moves if move not in POSTURES}
    return "stand" in title.moves or (kinds == {"cycle"} and not _happens_once(title))


def _way(take: Motion, rig: Rig) -> Array:
    first, last = root_track(take.picked([0, -1]), rig)[1]
    return np.asarray((last - first) * FLAT)


def _on_the_spot(take: Motion, rig: Rig, soles: Array, title: Title) -> tuple[Motion, Array]:
    """A cycle without its travel, and that as a velocity. If it was drawn with none, its feet say how fast it goes."""
    velocity = _way(take, rig) * take.fps / (len(take) - 1)
    if np.linalg.norm(velocity) < _UNDER_WAY:
        velocity = squared(ground_velocity(soles, take.fps, title.is_a_gait, rig.facing))
        stays = title.idles or title.broad_moves & OFF_ITS_FEET
        return take, velocity * (np.linalg.norm(velocity) >= _UNDER_WAY and not stays)
    back = -np.outer(np.arange(len(take)) / take.fps, velocity)
    rooted = rig.root is not None and np.ptp(in_world(take, rig.root)[1], axis=0).max() > _UNDER_WAY * rig.leg_length
    if rooted or rig.root is None:
        return placed(take, rig, quat.IDENTITY, back), velocity
    return moved(take, rig, [rig.carriers[0][-1]], quat.IDENTITY, back), velocity


def _body(take: Motion, rig: Rig, velocity: Array) -> BodyMotion:
    """On the floor that the rig was built on, which a clip in the air or the water never shows."""
    frames, rest = np.arange(len(take)), take.skeleton.at_rest()
    built = rig.soles(*forward(rest))[..., 1].min(initial=np.inf) if rig.stands_at_rest else np.inf
    floor = (built if 0 <= built < 0.5 else rig.floor) * UP
    soles, root = rig.soles(*forward(take)) - floor, root_track(take, rig)[1] - floor
    contacts = bearing_weight(soles) if velocity.any() or not soles.size else foot_contacts(soles, root)
    return replace(to_body(take, rig, whole=True, frames=frames), root=root, contacts=contacts, offsets=None)
