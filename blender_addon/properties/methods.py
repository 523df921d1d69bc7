"""The choice between Phrasebook's method and the published one."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty


def method_field(description: str, ours: str, published: str) -> Any:
    items = (("DEFAULT", "Phrasebook's", ours), ("PAPER", "Published", published))
    return EnumProperty(name="Method", description=description, items=items)


def analogy_field() -> Any:
    return BoolProperty(
        name="Analogy",
        description="Let moves follow each other if moves like them have, though these two never did",
        default=True,
    )
