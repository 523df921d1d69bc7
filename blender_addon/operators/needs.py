"""Why an operator cannot run. Each answer is the tooltip of its greyed button."""

from typing import Any

from ..scene.armatures import active_armature
from ..scene.groupings import grouping_of, holder_of


def armature(context: Any) -> str | None:
    return None if active_armature(context) else "Select an armature, or import a take"


def animation(context: Any) -> str | None:
    return armature(context) or (
        None if holder_of(active_armature(context))[0] else "The armature has no action: give it one"
    )


def grouping(context: Any) -> str | None:
    return animation(context) or (
        None if grouping_of(*holder_of(active_armature(context))) else "Segment the action first"
    )
