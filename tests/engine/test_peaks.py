"""Peaks, against scipy's."""

import numpy as np
import pytest
import scipy.signal

from phrasebook.motion.peaks import find_peaks
from phrasebook.motion.sampling import smoothed


@pytest.mark.parametrize(("length", "gap", "digits"), [(1, 1, 9), (2, 1, 9), (40, 9, 9), (3000, 9, 9), (3000, 1, 1)])
def test_peaks_prominences_and_sides_agree_with_scipy(length, gap, digits):
    signal = smoothed(np.random.default_rng(length).normal(size=length), 1.5).round(digits)  # one digit gives flat tops
    peaks = find_peaks(signal, 0.15, gap)
    frames, shapes = scipy.signal.find_peaks(signal, prominence=0.15, distance=gap)
    assert peaks.frames.tolist() == frames.tolist()
    assert peaks.prominences == pytest.approx(shapes["prominences"])
    assert np.allclose(peaks.sides(0.437 * peaks.prominences), scipy.signal.peak_widths(signal, frames, 0.437)[2:])
