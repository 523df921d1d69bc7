import sys

import pytest

import phrasebook as pb
from phrasebook.library import blender_files
from phrasebook.library.blender_files import BlenderImporter
from phrasebook.wire import send


@pytest.mark.parametrize(("known", "sure", "rate"), [(False, True, 120), (False, False, 24), (True, True, 24)])
def test_only_a_sure_guess_replaces_an_unknown_rate(tmp_path, monkeypatch, known, sure, rate):
    send([(pb.Take("take", pb.synthetic_take("walk", fps=24)[0]), known)], tmp_path / "takes")
    monkeypatch.setattr(blender_files, "guess_rate", lambda _: pb.RateGuess(120, sure))
    hands_over = f"import json, shutil; shutil.copy(*json.loads(input())); print({BlenderImporter.DONE!r})"
    ((take,),) = BlenderImporter([sys.executable, "-c", hands_over])([tmp_path / "takes"])
    assert take.motion.fps == rate
