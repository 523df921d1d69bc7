"""Whether the old frames of a move still do what is asked of it."""

from dataclasses import dataclass, replace

from ..body.body import LEG_METRES
from ..body.placing import root_track
from ..body.retarget_to_body import to_body
from ..common import Array
from ..motion.motion import Motion
from ..plan.plan import Step
from .edits import Edit
from .legs import leg_ends, mark_for, way_to
from .marks import goal_of, has_mark, is_sitting
from .performing import state_at
from .planning import Planner
from .production import Production
from .surfaces import on_floor
from .terrain import hips_on, is_on_ground

SAME_HEIGHT = 0.05  # leg lengths, of the hips
_LEEWAY = 1.5  # times what a new performance may miss a mark by


@dataclass(frozen=True, eq=False)
class Keeper:
    edit: Edit
    production: Production

    def drop_the_unfit(self) -> None:
        """Those that start from a prop that has moved, have lost their ground, or are in the wrong posture."""
        edit, old = self.edit, self.edit.made.motion
        for number, move in enumerate(edit.moves):
            if not move.kept or edit.has_the_same_scene(move) or edit.shot.path is not None:
                continue
            start = not number and self.production.start(edit.steps).place
            if start and abs(on_floor(root_track(old[:1], self.production.rig)[1][0]) - start) > SAME_HEIGHT:
                move.change("does not start at its mark")
                move.redone = False
            if not self._is_on_ground(old[edit.edges[move.old] : edit.edges[move.old + 1] + 1]):
                move.change("is not on the ground")
        changed = [n for n, move in enumerate(edit.moves) if not (move.redone and edit.follows_as_before(n))]
        if changed and self.production.rig.body.is_human:
            self._drop_other_postures(changed[0])

    def fault(self, number: int, motion: Motion, ends: list[int], displaced: bool, late: bool) -> str | None:
        """Of a move that has been laid down as the last of `motion`. The moves there start and end at `ends`."""
        edit, move, rig = self.edit, self.edit.moves[number], self.production.rig
        step, was = move.step, move.was or move.cue
        retimed = late or step.arrives != was.arrives
        if step.arrives is not None and retimed and abs(step.arrives * motion.fps - ends[-1]) > 0.51:
            return "does not end on its frame"
        moved = displaced or move.cue.faces_as_mark > was.faces_as_mark or not edit.has_the_same_scene(move)
        if moved and has_mark(step) and number in leg_ends(edit.steps):
            headings, hips = root_track(motion[ends[way_to(edit.steps, number)] :], rig)
            following, places = next(iter(edit.steps[number + 1 :]), None), on_floor(hips)
            mark = mark_for(edit.steps, number, self.production.scenery, following, complex(places[0]))
            if not (mark.is_hit(places, headings[-1], _LEEWAY) and self._is_on_its_seat(step, hips[-1])):
                return f"does not end at {mark.name}"
        if displaced and self.production.scenery.ground and not self._is_on_ground(motion[ends[-2] :]):
            return "is not on the ground"
        return None

    def _drop_other_postures(self, since: int) -> None:
        """A wave that was made sitting is of no use to one who no longer sits."""
        edit, production = self.edit, self.production
        opening = state_at(production.edge(edit.shot.after, at_end=True).motion, -1)
        planner = Planner(production.repertoire, 1 / LEG_METRES)
        tasks = planner.tasks([replace(step, pin=None) for step in edit.steps], opening)
        down = {task.span: task.pool[0].closing.is_down for task in tasks}
        for number, move in enumerate(edit.moves):
            if number >= max(since, 1) and move.kept:
                first = production.edge(edit.made.motion[edit.edges[move.old] :], at_end=False).motion
                if (state := state_at(first, 0)) is not None and state.is_down != down[number - 1]:
                    move.change("starts in another posture than the move before it now ends in")
                    move.redone = False

    def _is_on_ground(self, motion: Motion) -> bool:
        rig = self.production.rig
        return is_on_ground(to_body(motion, rig), rig, self.production.scenery.ground)

    def _is_on_its_seat(self, step: Step, hips: Array) -> bool:
        goal, rig = goal_of(step), self.production.rig
        top = self.production.scenery.things[goal.prop].seat.top if goal and is_sitting(step) else None
        return top is None or abs(hips[1] - rig.stage - hips_on(top, rig)) < SAME_HEIGHT / 2
