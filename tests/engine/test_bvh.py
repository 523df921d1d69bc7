import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phrasebook as pb
from phrasebook.motion import bvh_reader
from phrasebook.motion.kinematics import forward
from support.shared import data

CLEAN = """HIERARCHY
ROOT Hip bone
{
  OFFSET 0 1 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Knie ü 膝
  {
    OFFSET 0 2 0
    CHANNELS 4 Yrotation Xposition Xrotation Zrotation
    End Site
    {
      OFFSET 0 3 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.008333
1 2 3 90 0 0 10 5 20 30
1 2 4 80 5 0 11 5 21 31
1 2 5 70 9 0 12 5 22 32
"""


def read(tmp_path, content):
    (path := tmp_path / "take.bvh").write_bytes(content if isinstance(content, bytes) else content.encode())
    return pb.read_bvh(path)


def test_reads_names_rate_and_position_channels_below_the_root(tmp_path):
    take = read(tmp_path, CLEAN)
    assert (take.skeleton.names, take.fps, len(take), len(take[1:])) == (("Hip bone", "Knie ü 膝"), 120, 3, 2)
    assert np.allclose(forward(take)[1][0], [[1, 2, 3], [-1, 7, 3]], atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n \n\n"),
        CLEAN.rstrip(),
        re.sub(r"\n\s*\{", " {", CLEAN),
        re.sub(
            "HIERARCHY|ROOT|JOINT|OFFSET|CHANNELS|MOTION|End Site|Frames|Frame Time|[XYZ](pos|rot)",
            lambda m: m[0].swapcase(),
            CLEAN,
        ),
        re.sub(r"(?<=\d) (?=\d)", "\t", CLEAN),
        CLEAN.replace("90 0", "9.0e+1 -0.0"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("Frames: 3", "Frames: 2"),
        re.sub("(OFFSET.*)", r"\1 0.0 -0.0 0", CLEAN),
    ],
    ids=lambda _: "",
)
def test_files_as_tools_write_them_give_the_same_motion(tmp_path, text):
    take, clean = read(tmp_path, text), read(tmp_path, CLEAN)
    assert take.skeleton.names == clean.skeleton.names
    assert np.array_equal(take.rotations, clean.rotations)
    assert np.array_equal(take.translations, clean.translations)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN[:-8], "cut off"),
        (CLEAN[:90], "cut off"),
        (CLEAN.replace("Frames: 3", "Frames: 9"), "9 frames but holds 3"),
        (CLEAN.replace("Frames: 3", "Frames: 1"), "1 frames but holds 3"),
        (CLEAN.replace("80", "nan"), "'nan' in frame 1"),
        (CLEAN.replace("80", "8,0"), "decimals with a point"),
        (CLEAN.replace("0.008333", "0"), "frame time of 0"),
        (CLEAN[: CLEAN.index("1 2 3")].replace("Frames: 3", "Frames: 0"), "no frames"),
        (CLEAN.replace("Yrotation Xposition", "Yscale Xposition"), "Yscale"),
        ("", "not a BVH file"),
        (b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\x81", "an FBX file, which only Blender reads"),
        ("; FBX 7.4.0 project file", "an FBX file"),
        (b"glTF\2\0\0\0\x90", "a glTF file"),
        (b"SQLite format 3\0\x10", "a library"),
        (bytes(range(256)), "not a BVH file"),
        (CLEAN.replace("  JOINT K", "JOINT a { OFFSET 0 0 0\n" * 300 + "JOINT K"), "limit"),
        (CLEAN.replace("  JOINT K", "JOINT a { OFFSET 0 0 0 }\n" * 2001 + "JOINT K"), "limit"),
        ("HIERARCHY " + "x" * 5_000_000, "limit"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(pb.PhrasebookError, match=f"take.bvh.*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize(("name", "encoding"), [("Fuß_é", "cp1252"), ("センター", "cp932"), ("左足", "shift_jis")])
def test_names_in_the_code_pages_of_windows(tmp_path, name, encoding):
    assert read(tmp_path, CLEAN.replace("Knie ü 膝", name).encode(encoding)).skeleton.names[1] == name


def test_a_file_of_another_format_is_known_by_its_ending(tmp_path):
    (path := tmp_path / "take.gltf").write_text('{"asset": {}}')
    with pytest.raises(pb.PhrasebookError, match="is a glTF file"):
        pb.read_bvh(path)
    path.write_text(CLEAN, encoding="utf-8")
    assert len(pb.read_bvh(path)) == 3


@pytest.mark.parametrize("share", [0, 1])
def test_position_channels_on_every_joint_hold_its_offset_or_zero(tmp_path, walk, share):
    skeleton = replace(walk.skeleton, channels=walk.skeleton.channels[:1] * len(walk.skeleton))
    translations = walk.offsets()
    translations[:, 1:] *= share
    pb.write_bvh(pb.Motion(skeleton, walk.fps, walk.rotations, translations), tmp_path / "take.bvh")
    take = pb.read_bvh(tmp_path / "take.bvh")
    order = [take.skeleton.names.index(name) for name in skeleton.names]
    assert np.allclose(forward(take)[1][:, order], forward(walk)[1], atol=1e-3)
    assert pb.inspect_rig(take).human


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.bvh").open("wb") as file:
        file.truncate(bvh_reader.MAX_BYTES + 1)
    with pytest.raises(pb.PhrasebookError, match="limit of 2 GB"):
        pb.read_bvh(path)


def test_a_single_frame_is_one_group(tmp_path):
    take = read(tmp_path, CLEAN[: CLEAN.index("1 2 4")].replace("Frames: 3", "Frames: 1"))
    assert pb.segment(take).boundaries("gesture") == pb.segment(take, pb.PAPER).boundaries("gesture") == []


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("{}\n 09.-eXJOINT²\0,") | st.text(max_size=3)
        ),
        max_size=4,
    )
)
def test_any_damage_gives_sound_motion_or_a_message(tmp_path_factory, edits):
    text = CLEAN
    for at, length, new in edits:
        text = text[:at] + new + text[at + length :]
    try:
        take = read(tmp_path_factory.getbasetemp(), text)
    except pb.PhrasebookError as error:
        assert "take.bvh" in str(error)
    else:
        assert np.isfinite(forward(take)[1]).all()
        assert pb.segment(take).frames == len(take)


@pytest.mark.parametrize(
    "name", ["cmu/02_02.bvh", "bandai/run_active_001.bvh", "dance/indian_04.bvh", "rigs/kinect.bvh"]
)
def test_real_files_survive_writing(tmp_path, name):
    take = pb.read_bvh(data(name))
    pb.write_bvh(take, tmp_path / "copy.bvh")
    copy = pb.read_bvh(tmp_path / "copy.bvh")
    assert (copy.skeleton.names, copy.skeleton.channels, copy.fps) == (
        take.skeleton.names,
        take.skeleton.channels,
        take.fps,
    )
    assert np.allclose(forward(copy)[1], forward(take)[1], atol=2e-3)


def test_writing_to_a_missing_folder_says_so(tmp_path, walk):
    with pytest.raises(pb.PhrasebookError, match="Cannot write"):
        pb.write_bvh(walk, tmp_path / "absent" / "walk.bvh")
