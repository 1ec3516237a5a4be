"""Simulated wingbeats at the frequency of a training file.

A network that has only heard one laboratory gives equal probabilities to a mosquito from any other.
These windows teach it to fall back on the wingbeat frequency, which no room or device changes.
"""

from functools import cache

import numpy as np
from numpy.random import Generator

from wbnet_tf.audio.cache import Clip
from wbnet_tf.audio.detector import detect_clip
from wbnet_tf.audio.simulated_wingbeats import generate_wingbeat
from wbnet_tf.utils.types import Samples

# One flight is generated for each, on first use: 49 MB in all.
_FLIGHT_HZ = np.geomspace(175, 1030, 600)
# The standard deviations of ln(frequency): for another colony and temperature (at 500 Hz, 5% is
# about 2.5 °C), and between the windows of a bag.
_COLONY_LOG_SD, _WINDOW_LOG_SD = 0.05, 0.015


@cache
def _generate_flight(index: int) -> Samples:
    samples, _ = generate_wingbeat(np.random.default_rng(index), float(_FLIGHT_HZ[index]))
    return samples.astype(np.float32)


def simulate_bag(rng: Generator, clip: Clip, window_count: int) -> list[Samples]:
    """Noiseless flights, each longer than a window. Empty if `clip` has no detected window."""
    scores = detect_clip(clip)
    if not len(frequencies_hz := scores[scores[:, 0] >= 0.5, 1]):
        return []
    offsets = rng.normal(0, _COLONY_LOG_SD) + rng.normal(0, _WINDOW_LOG_SD, window_count)
    indices = np.searchsorted(_FLIGHT_HZ[:-1], rng.choice(frequencies_hz) * np.exp(offsets))
    return [_generate_flight(index) for index in indices.tolist()]
