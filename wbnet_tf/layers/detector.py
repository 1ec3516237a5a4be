"""The mosquito detector's weightless layers, in built-in TFLite operators.

Every constant matrix has fewer than 1,024 values, below which dynamic-range quantisation
leaves it in floating point.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.utils.backend import keras, ops
from wbnet_tf.utils.types import SAMPLE_RATE_HZ, Tensor

WINDOW_SAMPLES = 16384
# The fundamental frequencies at which the spectrum is sampled: 162 to 1,084 Hz in steps of 2%.
GRID_STEP = 2 ** (1 / 35)
GRID_HZ = 162.0 * GRID_STEP ** np.arange(97)
# The network's unpadded convolutions drop two frequencies at each edge, and have a stride of 2.
CANDIDATE_HZ = GRID_HZ[2:-2:2]

FRAME_SAMPLES = 512
HOP_SAMPLES = FRAME_SAMPLES // 2
ZOOM_FACTOR = 4

# Energy at a fractional harmonic shows that the fundamental is below the candidate.
_SHORT_FRAME_HARMONICS = (1 / 2, 2 / 3, 1, 4 / 3, 3 / 2, 2, 5 / 2, 3, 4, 5)
_LONG_FRAME_HARMONICS = (1 / 2, 1, 3 / 2, 2, 3, 4)
_ENVELOPE_HARMONICS = (1, 3)
_ZOOM_FRAMES = 7
_RADIX = 16
_REFINEMENT_RADIUS = 2
# Both constants are representable in float16.
_PEAK_SCALE, _MIN_SCALED_PEAK = 1e4, 2.0**-14
# Added to the fourth root of power, so that silence has a contrast of 1.
_ROOT_POWER_FLOOR = 0.03


def _split_phasors(turns: NDArray, gain: NDArray | float = 1) -> tuple[NDArray, NDArray]:
    phasors = gain * np.exp(-2j * np.pi * turns)
    return phasors.real.astype(np.float32), phasors.imag.astype(np.float32)


def compute_stft(waveforms: Tensor) -> tuple[Tensor, Tensor]:
    """The real and imaginary Hann STFT, each `[batch, 256, frame]`.

    This is one Cooley-Tukey step as matrix products, which LiteRT runs faster than RFFT2D.
    """
    blocks = ops.reshape(waveforms, (-1, waveforms.shape[1] // HOP_SAMPLES, HOP_SAMPLES))
    frames = ops.concatenate([blocks[:, :-1], blocks[:, 1:]], axis=2)
    frames = frames * np.hanning(FRAME_SAMPLES + 1)[:-1].astype(np.float32)
    frame_count = frames.shape[1]
    rows, columns = np.arange(_RADIX), np.arange(FRAME_SAMPLES // _RADIX)
    frames = ops.transpose(ops.reshape(frames, (-1, _RADIX, len(columns))), (0, 2, 1))
    real, imaginary = (
        ops.transpose(ops.matmul(frames, matrix), (0, 2, 1))
        for matrix in _split_phasors(np.outer(rows, rows) / _RADIX)
    )
    for multiply, turns in (
        (ops.multiply, np.outer(rows, columns) / FRAME_SAMPLES),
        (ops.matmul, np.outer(columns, rows) / len(columns)),
    ):
        cosine, sine = _split_phasors(turns)
        real, imaginary = (
            multiply(real, cosine) - multiply(imaginary, sine),
            multiply(real, sine) + multiply(imaginary, cosine),
        )
    real, imaginary = (
        ops.reshape(
            ops.transpose(ops.reshape(part, (-1, frame_count, _RADIX, _RADIX)), (0, 3, 2, 1)),
            (-1, _RADIX * _RADIX, frame_count),
        )
        for part in (real, imaginary)
    )
    return real, imaginary


def compute_zoomed_power(real: Tensor, imaginary: Tensor) -> Tensor:
    """The power of 256 ms frames, `[batch, 1024, frame]`, by a second DFT along the STFT's time.

    Row `r` is centred on STFT bin `(r - 1.5) / 4`.
    """
    pair_count, frame_count = real.shape[1] // 2, real.shape[2]
    # At a hop of half a frame, odd bins advance by an extra half turn, so bins go in pairs.
    pairs = [ops.reshape(part, (-1, pair_count, 2, frame_count)) for part in (real, imaginary)]
    channels = ops.transpose(ops.concatenate(pairs, axis=2), (0, 1, 3, 2))
    rows = np.arange(2 * ZOOM_FACTOR)
    turns = np.arange(_ZOOM_FRAMES)[:, None, None] * (rows - 1.5) / (2 * ZOOM_FACTOR)
    taper = np.hanning(_ZOOM_FRAMES + 2)[1:-1, None, None] ** 0.5 / 2
    cosine, sine = _split_phasors(turns, taper * (rows // ZOOM_FACTOR == [[0], [1]]))
    kernel = np.block([[cosine, sine], [-sine, cosine]])[None]
    squares = ops.square(ops.conv(channels, kernel, strides=(1, ZOOM_FACTOR)))
    power = squares[:, :, :, : len(rows)] + squares[:, :, :, len(rows) :]
    power = ops.transpose(power, (0, 1, 3, 2))
    return ops.reshape(power, (-1, pair_count * len(rows), power.shape[3]))


def _compute_contrast(power: Tensor, smoothing_bins: int) -> tuple[Tensor, Tensor]:
    """The fourth root of `power` over its local mean, and that mean: `[batch, bin, 1, frame]`."""
    root = ops.expand_dims(ops.sqrt(ops.sqrt(power)) + _ROOT_POWER_FLOOR, 2)
    envelope = ops.average_pool(root, (smoothing_bins, 1), 1, padding="same")
    return root / envelope, envelope


def _stack_harmonics(
    sources: Sequence[tuple[Tensor, Sequence[float], Sequence[int]]], first_bin_offset: float = 0
) -> Tensor:
    """Sample each `(ratios, harmonics, pool_sizes)` into `[batch, grid, frame, harmonic]`.

    A grid cell that spans several bins takes their maximum, over the nearest of `pool_sizes`.
    A harmonic above the Nyquist frequency is 1.
    """
    bin_count = sources[0][0].shape[1]
    tables: list[Tensor] = []
    indices = []
    for ratios, harmonics, pool_sizes in sources:
        positions = np.outer(GRID_HZ, harmonics) * bin_count / (SAMPLE_RATE_HZ / 2)
        pools = np.abs(positions[:, :, None] * (GRID_STEP - 1) - pool_sizes).argmin(axis=2)
        bins = np.round(positions + first_bin_offset)
        indices.append(np.where(bins < bin_count, 1 + (len(tables) + pools) * bin_count + bins, 0))
        tables += [
            ops.max_pool(ratios, (size, 1), 1, padding="same") if size > 1 else ratios
            for size in pool_sizes
        ]
    table = ops.squeeze(ops.concatenate([ops.ones_like(tables[0][:, :1]), *tables], 1), 2)
    stack = ops.take(table, np.hstack(indices).astype(np.int32), axis=1)
    return ops.transpose(stack, (0, 1, 3, 2))


@keras.saving.register_keras_serializable(package="wbnet_tf")
class HarmonicFrontEnd(keras.layers.Layer):
    """`[batch, sample]` to spectral contrast at the harmonics of `GRID_HZ`, at any input level.

    The outputs are `[batch, grid, frame, channel]`: 63 frames of 64 ms, which follow a jittery
    frequency; 15 frames of 256 ms, which resolve a faint tone; and the mean of those 15.
    An input of at least half of `WINDOW_SAMPLES` is extended by its mirror image.
    """

    def call(self, waveforms: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if missing := WINDOW_SAMPLES - waveforms.shape[1]:
            waveforms = ops.concatenate([waveforms, ops.flip(waveforms, 1)[:, :missing]], axis=1)
        # The first difference keeps an offset or rumble from setting the level.
        difference = ops.pad(waveforms[:, 1:] - waveforms[:, :-1], [[0, 0], [1, 0]])
        peak = ops.max(ops.abs(difference), axis=1, keepdims=True)
        gain = _PEAK_SCALE / ops.maximum(_PEAK_SCALE * peak, _MIN_SCALED_PEAK)
        real, imaginary = compute_stft(difference * gain)

        contrast, envelope = _compute_contrast(real * real + imaginary * imaginary, 17)
        modulation = envelope / ops.mean(envelope, axis=3, keepdims=True)
        short_frames = _stack_harmonics(
            [(contrast, _SHORT_FRAME_HARMONICS, (1, 3)), (modulation, _ENVELOPE_HARMONICS, (1,))]
        )

        contrast, _ = _compute_contrast(compute_zoomed_power(real, imaginary), 33)
        contrast = ops.concatenate([contrast, ops.mean(contrast, axis=3, keepdims=True)], axis=3)
        long_frames = _stack_harmonics([(contrast, _LONG_FRAME_HARMONICS, (1, 3, 9))], 1.5)
        return short_frames, long_frames[:, :, :-1], long_frames[:, :, -1:]


@keras.saving.register_keras_serializable(package="wbnet_tf")
class AppendPosition(keras.layers.Layer):
    """Append to `[batch, candidate, 1, channel]` its first channel plus a ramp over candidates."""

    def call(self, inputs: Tensor) -> Tensor:
        ramp = np.linspace(-4, 4, inputs.shape[1], dtype=np.float32).reshape(-1, 1, 1)
        return ops.concatenate([inputs, inputs[:, :, :, :1] + ramp], axis=3)


@keras.saving.register_keras_serializable(package="wbnet_tf")
class PeakFrequency(keras.layers.Layer):
    """`[batch, candidate]` logits to `[batch, 1]` in Hz: the centroid around their maximum."""

    def call(self, logits: Tensor) -> Tensor:
        indices = np.arange(len(CANDIDATE_HZ), dtype=np.float32)
        # `ops.argmax` needs an operator that TFLite lacks.
        is_peak = ops.cast(logits >= ops.max(logits, axis=1, keepdims=True), "float32")
        peak = ops.max(is_peak * indices, axis=1, keepdims=True)
        mask = ops.clip(_REFINEMENT_RADIUS + 1 - ops.abs(peak - indices), 0, 1)
        weights = ops.softmax(logits) * mask
        total = ops.sum(weights * CANDIDATE_HZ.astype(np.float32), axis=1, keepdims=True)
        return total / ops.sum(weights, axis=1, keepdims=True)
