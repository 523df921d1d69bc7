import shutil

import phrasebook as pb
from phrasebook.library.carrying_over import carry_over
from support.motions import write_take


def test_clips_that_came_along_are_not_added_again_from_their_new_folder(tmp_path):
    older, old = (tmp_path / version / "datafiles" / "phrasebook" for version in ("4.3", "4.5"))
    write_take(older / "starter" / "walk.bvh", "walk")
    with pb.Library(older / "library.phrasebook") as library:
        library.add_folder(older / "starter")
        library.add(elsewhere := write_take(tmp_path / "mine" / "jump.bvh", "jump"))
    shutil.copytree(older, old)  # as Blender does with the previous version's settings
    for origin in (old, older):
        carry_over(origin, tmp_path / "new", "earlier")
    assert [path.name for path in (tmp_path / "new").glob("*.*")] == ["library.phrasebook"]
    with pb.Library(tmp_path / "new" / "library.phrasebook") as library:
        for folder in (tmp_path / "new" / "starter", elsewhere.parent):
            assert not library.add_folder(folder).added
        assert len(library.info().clips) == 2
