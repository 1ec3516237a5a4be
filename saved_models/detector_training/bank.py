"""A bank of single-source windows, from which training draws its mixtures."""

import multiprocessing
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, signal

from detector_training.negatives import AMBIENT_GENERATORS, FOREGROUND_GENERATORS, generate_negative
from detector_training.recordings import Recordings
from wbnet_tf.audio.detector import WINDOW_SAMPLES
from wbnet_tf.audio.simulated_wingbeats import draw_wingbeat_hz, generate_swarm, generate_wingbeat
from wbnet_tf.audio.synthesis import (
    PREROLL_SAMPLES,
    SOURCE_SAMPLES,
    apply_reverberation,
    draw_log_uniform,
    generate_noise,
    normalize_power,
)

type SpeedRanges = Mapping[str, tuple[float, float]]

# At float16 these take 3.7 GB.
WINDOW_COUNTS = {
    "wingbeat": 30_000,
    "swarm": 3_000,
    "mosquito": 10_000,
    "everyday": 32_000,
    "insect": 1_500,
    "speech": 2_000,
    "foreground": 22_000,
    "ambient": 4_000,
    "noise": 6_000,
    "room": 2_500,
}
# Playback speeds.
SPEED_RANGES = {
    "mosquito": (0.75, 1.35),
    "everyday": (0.55, 1.7),
    "insect": (0.7, 1.1),
    "speech": (0.8, 1.3),
    "room": (0.85, 1.2),
}
_CHUNK_WINDOWS = 250
_SPEED_DENOMINATOR = 64


@dataclass(frozen=True)
class SourceBank:
    """Windows of unit power. `frequency_hz` is NaN unless the window is a simulated wingbeat."""

    waveforms: NDArray[np.float16]
    band_power: NDArray[np.float32]
    frequency_hz: NDArray[np.float32]
    rows: dict[str, range]


def compute_band_power(windows: NDArray) -> NDArray:
    """The power in 20 bands of 125 Hz from 125 to 2,625 Hz, where wingbeats are audible."""
    spectrum = fft.rfft(windows * signal.windows.tukey(WINDOW_SAMPLES, 0.1).astype(np.float32))
    power = np.abs(spectrum[:, 256 : 21 * 256]) ** 2
    return power.reshape(len(windows), 20, 256).mean(axis=2) / WINDOW_SAMPLES + 1e-7


def _draw_excerpt(rng: Generator, clips: list[NDArray], kind: str, speeds: SpeedRanges) -> NDArray:
    """A random part of a random clip at a random speed, sometimes reversed or in a room."""
    clip = clips[rng.integers(len(clips))]
    step = round(draw_log_uniform(rng, *speeds[kind]) * _SPEED_DENOMINATOR)
    clip = signal.resample_poly(clip, _SPEED_DENOMINATOR, step)
    if rng.random() < 0.25:
        clip = clip[::-1]
    missing = max(0, WINDOW_SAMPLES - len(clip))
    # Short everyday clips are single events, so silence surrounds them.
    mode = "constant" if kind == "everyday" else "reflect"
    clip = np.pad(clip, (PREROLL_SAMPLES + missing, missing), mode)
    excerpt = clip[rng.integers(len(clip) - SOURCE_SAMPLES + 1) :][:SOURCE_SAMPLES]
    return apply_reverberation(rng, excerpt) if rng.random() < 0.3 else excerpt


def _generate_source(
    rng: Generator, kind: str, clips: list[NDArray], speeds: SpeedRanges
) -> tuple[NDArray, float]:
    if kind == "wingbeat":
        return generate_wingbeat(rng, draw_wingbeat_hz(rng))
    generators = {
        "swarm": generate_swarm,
        "noise": generate_noise,
        "ambient": partial(generate_negative, generators=AMBIENT_GENERATORS),
        "foreground": partial(generate_negative, generators=FOREGROUND_GENERATORS),
    }
    draw_excerpt = partial(_draw_excerpt, clips=clips, kind=kind, speeds=speeds)
    return generators.get(kind, draw_excerpt)(rng), np.nan


def _generate_chunk(
    kind: str, count: int, clips: list[NDArray], seed: list[int], speeds: SpeedRanges
) -> tuple[NDArray, NDArray, NDArray]:
    rng = np.random.default_rng(seed)
    windows, frequencies = [], []
    while len(windows) < count:
        samples, frequency_hz = _generate_source(rng, kind, clips, speeds)
        if samples[PREROLL_SAMPLES:].std() > 1e-6:
            windows.append(normalize_power(samples[PREROLL_SAMPLES:]))
            frequencies.append(frequency_hz)
    stacked = np.array(windows, np.float32)
    return stacked.astype(np.float16), compute_band_power(stacked), np.float32(frequencies)


def generate_bank(
    recordings: Recordings,
    counts: Mapping[str, int],
    seed: int,
    worker_count: int | None = None,
    speeds: SpeedRanges = SPEED_RANGES,
) -> SourceBank:
    """Generate `counts[kind]` windows of each kind. The result does not depend on the workers."""
    tasks, rows, row_count = [], {}, 0
    for kind, count in counts.items():
        rows[kind] = range(row_count, row_count + count)
        row_count += count
        clips = recordings.get(kind, [])
        chunk_count = -(-count // _CHUNK_WINDOWS)
        # Each task is sent a share of the clips, which keeps the transfer to workers small.
        stride = max(1, min(chunk_count, len(clips) // 50))
        for index, chunk in enumerate(np.array_split(rows[kind], chunk_count)):
            tasks.append((kind, len(chunk), clips[index % stride :: stride], [seed, chunk[0]]))
    with multiprocessing.get_context("spawn").Pool(worker_count) as pool:
        chunks = pool.starmap(partial(_generate_chunk, speeds=speeds), tasks, chunksize=1)
    waveforms, band_power, frequency_hz = map(np.concatenate, zip(*chunks, strict=True))
    return SourceBank(waveforms, band_power, frequency_hz, rows)
