"""Bone names as well-known rigs have them, for the 22 joints of the human Body."""

_TRUNK = ("hips", "spine", "chest", "upper_chest", "neck", "head")
_SIDE = ("collar", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toes")
_LEFT_RIGHT = ("Left", "Right")
_MIXAMO = (
    "Hips Spine Spine1 Spine2 Neck Head",
    "{}Shoulder {}Arm {}ForeArm {}Hand {}UpLeg {}Leg {}Foot {}ToeBase",
    _LEFT_RIGHT,
)
_TABLE = {
    "mixamo": ("mixamorig:", *_MIXAMO),
    "mixamo1": ("mixamorig1:", *_MIXAMO),
    "mixamo_": ("mixamorig_", *_MIXAMO),
    "unreal": (
        "",
        "pelvis spine_01 spine_02 spine_03 neck_01 head",
        "clavicle_{} upperarm_{} lowerarm_{} hand_{} thigh_{} calf_{} foot_{} ball_{}",
        "lr",
    ),
    "unity": (
        "",
        "Hips Spine Chest UpperChest Neck Head",
        "{}Shoulder {}UpperArm {}LowerArm {}Hand {}UpperLeg {}LowerLeg {}Foot {}Toes",
        _LEFT_RIGHT,
    ),
    "vroid": (
        "J_Bip_",
        "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head",
        "{}_Shoulder {}_UpperArm {}_LowerArm {}_Hand {}_UpperLeg {}_LowerLeg {}_Foot {}_ToeBase",
        "LR",
    ),
    "rigify": (
        "DEF-",
        "spine spine.001 spine.002 spine.003 spine.004 spine.006",
        "shoulder.{} upper_arm.{} forearm.{} hand.{} thigh.{} shin.{} foot.{} toe.{}",
        "LR",
    ),
    "mmd": (
        "",
        "センター 上半身 上半身２ 上半身３ 首 頭",
        "{}肩 {}腕 {}ひじ {}手首 {}足 {}ひざ {}足首 {}つま先",
        "左右",
    ),
    "genesis": (
        "",
        "hip abdomenLower abdomenUpper chestUpper neckLower head",
        "{}Collar {}ShldrBend {}ForearmBend {}Hand {}ThighBend {}Shin {}Foot {}Toe",
        "lr",
    ),
    "character creator": (
        "CC_Base_",
        "Hip Waist Spine01 Spine02 NeckTwist01 Head",
        "{}_Clavicle {}_Upperarm {}_Forearm {}_Hand {}_Thigh {}_Calf {}_Foot {}_ToeBase",
        "LR",
    ),
    "biped": (
        "Bip01 ",
        "Pelvis Spine Spine1 Spine2 Neck Head",
        "{}~Clavicle {}~UpperArm {}~Forearm {}~Hand {}~Thigh {}~Calf {}~Foot {}~Toe0",
        "LR",
    ),
    "smpl": (
        "",
        "pelvis spine1 spine2 spine3 neck head",
        "{}_collar {}_shoulder {}_elbow {}_wrist {}_hip {}_knee {}_ankle {}_foot",
        ("left", "right"),
    ),
    "xsens": (
        "",
        "Pelvis L5 T12 T8 Neck Head",
        "{}Shoulder {}UpperArm {}ForeArm {}Hand {}UpperLeg {}LowerLeg {}Foot {}Toe",
        _LEFT_RIGHT,
    ),
    "kinect": (
        "",
        "SpineBase SpineMid SpineChest SpineShoulder Neck Head",
        "Clavicle{} Shoulder{} Elbow{} Wrist{} Hip{} Knee{} Ankle{} Foot{}",
        _LEFT_RIGHT,
    ),
    "cmu asf": (
        "",
        "root lowerback upperback thorax lowerneck head",
        "{}clavicle {}humerus {}radius {}wrist {}femur {}tibia {}foot {}toes",
        "lr",
    ),
}


def _names(prefix, trunk, side, marks):
    names = dict(zip(_TRUNK, trunk.split()))
    for word, mark in zip(("left", "right"), marks):
        names |= {f"{word}_{role}": name.format(mark).replace("~", " ") for role, name in zip(_SIDE, side.split())}
    return {role: prefix + name for role, name in names.items()}


CONVENTIONS = {name: _names(*row) for name, row in _TABLE.items()}
CONVENTIONS["shouting"] = {role: name.upper() for role, name in CONVENTIONS["unity"].items()}
CONVENTIONS["nameless"] = {role: f"Bone.{number:03}" for number, role in enumerate(CONVENTIONS["unity"])}
