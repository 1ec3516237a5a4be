"""Training examples: NumPy draws each mixture's parameters, and a Keras layer renders it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detector_training.bank import SourceBank
from wbnet_tf.audio.detector import WINDOW_SAMPLES
from wbnet_tf.audio.synthesis import NYQUIST_HZ, db_to_amplitude
from wbnet_tf.layers.detector import CANDIDATE_HZ
from wbnet_tf.utils.backend import keras, ops
from wbnet_tf.utils.types import Tensor

# A background, an ambient sound, a foreground sound and a mosquito.
SOURCE_COUNT = 4
# Unrelated to the detector's frame size, so that the two sets of frames do not align.
_CHANNEL_FRAME_SAMPLES = 400
CHANNEL_BIN_COUNT = _CHANNEL_FRAME_SAMPLES // 2 + 1

_BACKGROUND_SHARES = {"noise": 0.4, "room": 0.2, "everyday": 0.4}
_FOREGROUND_KINDS = ("everyday", "foreground", "insect", "speech")
_FREQUENCY_TARGET_SIGMA = 0.022


@dataclass(frozen=True)
class Recipe:
    """The settings of one stage of training. Signal-to-noise ratios are by `compute_gain`."""

    positive_share: float = 0.4
    real_share: float = 0.25
    min_snr_db: float = -21
    # The probability that a real positive holds no audible mosquito.
    real_label_noise: float = 0.1
    # In the order of `_FOREGROUND_KINDS`.
    foreground_shares: tuple[float, ...] = (0.48, 0.42, 0.04, 0.06)
    peak_learning_rate: float = 4e-3


def compute_gain(signal_power: NDArray, noise_power: NDArray, snr_db: NDArray) -> NDArray:
    """The amplitude at which the mean over bands of each band's SNR is `snr_db`."""
    return db_to_amplitude(snr_db) / np.sqrt((signal_power / noise_power).mean(axis=1))


def _draw_rows(rng: Generator, bank: SourceBank, shares: Mapping[str, float], size: int) -> NDArray:
    bounds = np.array([(bank.rows[kind].start, bank.rows[kind].stop) for kind in shares])
    return rng.integers(*bounds[rng.choice(len(shares), size, p=list(shares.values()))].T)


def _draw_channel(rng: Generator, size: int) -> dict[str, NDArray]:
    """A recorder's band limits, and the strength of its noise suppression or codec."""
    bin_hz = np.linspace(1, NYQUIST_HZ, CHANNEL_BIN_COUNT, dtype=np.float32)
    low_hz, high_hz, order = np.float32(rng.uniform((0, 2600, 1), (450, 6000, 3), (size, 3))).T
    response = 1 / (1 + (low_hz[:, None] / bin_hz) ** order[:, None])
    response /= 1 + (bin_hz / high_hz[:, None]) ** 30
    threshold = rng.uniform(0.2, 1.1, (size, 1)) * (rng.random((size, 1)) < 0.3)
    return {"response": response, "gate_threshold": np.float32(threshold)}


def draw_batch(
    rng: Generator, bank: SourceBank, recipe: Recipe, size: int
) -> tuple[dict[str, NDArray], dict[str, NDArray]]:
    """The inputs of `MixtureRenderer`, and the targets of the network's three losses."""
    is_positive = rng.random(size) < recipe.positive_share
    simulated_share = 1 - recipe.real_share
    mosquito_shares = {
        "mosquito": recipe.real_share,
        "wingbeat": 0.9 * simulated_share,
        "swarm": 0.1 * simulated_share,
    }
    foreground_shares = dict(zip(_FOREGROUND_KINDS, recipe.foreground_shares, strict=True))
    shares = (_BACKGROUND_SHARES, {"ambient": 1.0}, foreground_shares, mosquito_shares)
    rows = np.stack([_draw_rows(rng, bank, share, size) for share in shares], axis=1)
    real_rows = bank.rows["mosquito"]
    is_real = is_positive & (rows[:, 3] >= real_rows.start) & (rows[:, 3] < real_rows.stop)

    faint_db, clear_db = rng.uniform(recipe.min_snr_db, -5, size), rng.uniform(-10, 32, size)
    mosquito_db = np.where(rng.random(size) < 0.5, faint_db, clear_db)
    # A real recording's power includes its own noise.
    mosquito_db = np.where(is_real, rng.uniform(-6, 25, size), mosquito_db)
    foreground_db = np.where(rng.random(size) < 0.35, rng.uniform(-18, 0, size), clear_db + 10)
    added_sources = (
        (rng.uniform(-22, 8, size), rng.random(size) < 0.3),
        (rng.permutation(foreground_db), rng.random(size) < np.where(is_positive, 0.2, 0.75)),
        (mosquito_db, is_positive),
    )
    gains, total_power = np.ones((size, SOURCE_COUNT), np.float32), bank.band_power[rows[:, 0]]
    for index, (snr_db, is_present) in enumerate(added_sources, 1):
        power = bank.band_power[rows[:, index]]
        gains[:, index] = is_present * compute_gain(power, total_power, snr_db)
        total_power = total_power + power * gains[:, index, None] ** 2
    gains[~is_positive & (rng.random(size) < 0.003)] = 0  # Digital silence.

    distance = np.log(bank.frequency_hz[rows[:, 3], None] / CANDIDATE_HZ) / _FREQUENCY_TARGET_SIGMA
    density = np.exp(-0.5 * distance**2)
    density = np.float32(np.nan_to_num(density / density.sum(1, keepdims=True)))
    density *= is_positive[:, None]
    targets = {
        "logit": np.float32(np.stack([is_positive, is_real * recipe.real_label_noise], axis=1)),
        "attention_logits": density,
        "frequency_logits": density,
    }
    return {"rows": np.int32(rows), "gains": gains} | _draw_channel(rng, size), targets


class MixtureRenderer(keras.layers.Layer):
    """Sum rows of `waveforms` and pass the sum through a recorder, on the training device."""

    def __init__(self, waveforms: NDArray[np.float16], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.waveforms = keras.Variable(waveforms, dtype="float16", trainable=False, autocast=False)

    def call(self, inputs: Mapping[str, Tensor]) -> Tensor:
        sources = ops.cast(ops.take(self.waveforms, inputs["rows"], axis=0), "float32")
        mixture = ops.sum(sources * ops.expand_dims(inputs["gains"], 2), axis=1)
        hop = _CHANNEL_FRAME_SAMPLES // 2
        padded = ops.pad(mixture, [[0, 0], [hop, hop + -WINDOW_SAMPLES % hop]])
        blocks = ops.reshape(padded, (-1, padded.shape[1] // hop, hop))
        window = np.sqrt(np.hanning(2 * hop + 1)[:-1]).astype(np.float32)
        real, imaginary = ops.rfft(ops.concatenate([blocks[:, :-1], blocks[:, 1:]], 2) * window)
        magnitude = ops.sqrt(real * real + imaginary * imaginary) + 1e-9
        envelope = ops.average_pool(ops.expand_dims(magnitude, 3), (1, 15), 1, padding="same")
        threshold = ops.squeeze(envelope, 3) * ops.expand_dims(inputs["gate_threshold"], 1)
        gain = ops.clip(ops.square(magnitude / (threshold + 1e-9)) - 0.5, 0.05, 1)
        gain = gain * ops.expand_dims(inputs["response"], 1)
        frames = ops.irfft((real * gain, imaginary * gain)) * window
        blocks = frames[:, :-1, hop:] + frames[:, 1:, :hop]
        return ops.reshape(blocks, (-1, blocks.shape[1] * hop))[:, :WINDOW_SAMPLES]
