"""Between Motion and a rig of bones with matrices, rolls and constraints, as Blender has them. No bpy here."""
