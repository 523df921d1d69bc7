"""Rotations, against scipy's."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from phrasebook.motion import quaternions as quat


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("first", [0, slice(None)], ids=["one", "many"])
def test_products_agree_with_scipy_and_keep_their_precision(precision, first):
    a, b = (Rotation.random(9, seed) for seed in (1, 2))
    ours, theirs = a.as_quat().astype(precision)[first], np.asfortranarray(b.as_quat(), precision)
    product, turned = quat.multiply(ours, theirs), quat.rotate(ours, theirs[:, :3])
    assert quat.angle(product, (a[first] * b).as_quat()).max() < 1e-6
    assert turned == pytest.approx(a[first].apply(b.as_quat()[:, :3]), abs=1e-6)
    assert product.dtype == turned.dtype == precision


@pytest.mark.parametrize("order", ["".join(axes) for axes in permutations("XYZ")])
def test_euler_angles_agree_with_scipy_even_at_gimbal_lock(order):
    angles = np.vstack([np.random.default_rng(0).uniform(-3, 3, (50, 3)), [[0.3, np.pi / 2, 1], [2, -np.pi / 2, 1]]])
    expected = Rotation.from_euler(order, angles).as_quat()
    assert quat.angle(quat.from_euler(order, angles), expected).max() < 1e-9
    assert quat.angle(quat.from_euler(order, quat.to_euler(order, expected)), expected).max() < 1e-7


def test_euler_angles_do_not_jump_through_a_somersault():
    spin = quat.multiply(quat.about([1, 0, 0], np.linspace(0, 13, 200)), quat.about([0, 1, 0], 0.0))
    assert np.abs(np.diff(quat.to_euler("ZXY", spin), axis=0)).max() < 0.1
