"""Layers from 8 kHz waveforms to features. Training and the exported model share them."""

import warnings
from typing import Any

import librosa
import numpy as np
from numpy.typing import NDArray

from wbnet_tf.config.sections import MelSettings
from wbnet_tf.utils.backend import keras, ops
from wbnet_tf.utils.types import SAMPLE_RATE_HZ, Tensor

# Power is scaled to a maximum of _PEAK, 80 dB above _FLOOR. All three values fit float16.
_PEAK, _FLOOR, _EPSILON = 1e4, 1e-4, 2.0**-14
# The filter bank is sparse, so blocks along its diagonal are faster and smaller. The TFLite
# converter does not quantise a matrix of under 1,024 values, which power spectra require.
_MAX_BLOCK_SIZE = 1023
# Local contrast below 0.2 bel is set to 0, because noise texture identifies the codec.
_MIN_CONTRAST_BEL = 0.2


def _normalize_peak(waveforms: Tensor) -> Tensor:
    peak = ops.max(ops.abs(waveforms), axis=-1, keepdims=True)
    return waveforms * (_PEAK / ops.maximum(_PEAK * peak, _EPSILON))


def _split_filter_bank(bank: NDArray) -> list[tuple[int, NDArray]]:
    """Split `[bin, band]` into runs of bands, each as its first bin and its non-zero block."""

    def get_block(first: int, stop: int) -> tuple[int, NDArray]:
        bins = np.flatnonzero(bank[:, first:stop].any(axis=1))
        low, high = (bins[0], bins[-1] + 1) if len(bins) else (0, 1)
        return int(low), bank[low:high, first:stop]

    blocks, first = [], 0
    for stop in range(1, bank.shape[1] + 1):
        if stop == bank.shape[1] or get_block(first, stop + 1)[1].size > _MAX_BLOCK_SIZE:
            blocks.append(get_block(first, stop))
            first = stop
    return blocks


@keras.saving.register_keras_serializable(package="wbnet_tf")
class MelFrontEnd(keras.layers.Layer):
    """Mel spectrograms: `[batch, sample]` at 8 kHz to `[batch, frame, band, harmonic]`.

    Args:
        fft_size: The frame length in samples. Default 1024.
        hop_size: The step between frames in samples. Default 512.
        mel_bands: The number of bands, from `min_hz` to `max_hz`. Default 80, from 260 to 960.
        harmonics: Channel `i` has the bands at `harmonics[i]` times their frequency, which
            aligns a wingbeat's harmonics. Default `(1, 2, 3)`.
        frames_averaged: The number of frames whose mean power makes one output frame. Default 1.
        scaling: `"peaks"`, the default: each band's contrast with its neighbours, which removes
            the device's frequency response. `"level"`: 2 + bels / 2, relative to the strongest
            band. `"minmax"`: decibels rescaled to 0 to 1, as published. `"absolute"`: 2 + bels / 2,
            relative to full scale; only this one depends on the gain.
    """

    def __init__(self, **kwargs: Any) -> None:
        names = kwargs.keys() & MelSettings.model_fields.keys()
        self.mel = mel = MelSettings(**{name: kwargs.pop(name) for name in names})
        super().__init__(**kwargs)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Empty filters.
            banks = [
                librosa.filters.mel(
                    sr=SAMPLE_RATE_HZ / harmonic,
                    n_fft=mel.fft_size,
                    n_mels=mel.mel_bands,
                    fmin=mel.min_hz,
                    fmax=mel.max_hz,
                    norm="slaney" if mel.scaling == "minmax" else 1,
                )
                for harmonic in mel.harmonics
            ]
        self._blocks = tuple(block for bank in banks for block in _split_filter_bank(bank.T))

    def get_band_centres_hz(self) -> NDArray:
        """The centre frequency of each band of the first channel."""
        mel = self.mel
        edges = librosa.mel_frequencies(mel.mel_bands + 2, fmin=mel.min_hz, fmax=mel.max_hz)
        return edges[1:-1] * mel.harmonics[0]

    def call(self, waveforms: Tensor) -> Tensor:
        mel = self.mel
        if mel.scaling != "absolute":
            waveforms = _normalize_peak(waveforms)
        if mel.scaling == "minmax":  # Centred frames, as in librosa.
            waveforms = ops.pad(waveforms, [[0, 0], [mel.fft_size // 2] * 2])
        frames = ops.extract_sequences(waveforms, mel.fft_size, mel.hop_size)
        real, imaginary = ops.rfft(frames * np.hanning(mel.fft_size + 1)[:-1].astype(np.float32))
        power = real * real + imaginary * imaginary
        group_size, bin_count = mel.frames_averaged, mel.fft_size // 2 + 1
        frame_count = ops.shape(power)[1] // group_size
        if group_size > 1:
            shape = (-1, frame_count, group_size, bin_count)
            groups = ops.reshape(power[:, : frame_count * group_size], shape)
            power = ops.sum(groups * (1 / group_size), axis=2)
        power = ops.reshape(power, (-1, bin_count))
        bands = ops.concatenate(
            [ops.matmul(power[:, low : low + len(bank)], bank) for low, bank in self._blocks], -1
        )
        bands = ops.reshape(bands, (-1, frame_count, len(mel.harmonics), mel.mel_bands))
        return self._scale_power(ops.transpose(bands, (0, 1, 3, 2)))

    def _scale_power(self, power: Tensor) -> Tensor:
        scaling = self.mel.scaling
        if scaling == "absolute":
            return ops.log(power * _PEAK + _FLOOR) * float(0.5 / np.log(10))
        maximum = ops.maximum(ops.max(power, axis=(1, 2, 3), keepdims=True), _EPSILON)
        bels = ops.log(ops.maximum(power * (_PEAK / maximum), _FLOOR)) * float(1 / np.log(10))
        if scaling == "peaks":
            # Relative to the nearest quarter of the bands. Subtracting each band's mean over time
            # would remove more room noise, but also a swarm or an insect of constant pitch.
            pool_size = (1, self.mel.mel_bands // 8 * 2 + 1)
            local_mean = ops.average_pool(bels, pool_size, 1, padding="same")
            return 2 * ops.relu(bels - local_mean - _MIN_CONTRAST_BEL)
        if scaling == "level":
            return bels / 2
        minimum = ops.min(bels, axis=(1, 2, 3), keepdims=True)
        return (bels - minimum) / ops.maximum(float(np.log10(_PEAK)) - minimum, 1e-3)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | self.mel.model_dump(mode="json")


@keras.saving.register_keras_serializable(package="wbnet_tf")
class WaveFrontEnd(keras.layers.Layer):
    """`[batch, sample]` to first differences, `[batch, sample - 1, 1, 1]`, of mean magnitude 1.

    Differencing keeps low-frequency noise from setting the level.
    """

    def get_band_centres_hz(self) -> NDArray:
        """The centre of the single band, which covers the whole spectrum."""
        return np.array([SAMPLE_RATE_HZ / 4])

    def call(self, waveforms: Tensor) -> Tensor:
        waveforms = _normalize_peak(waveforms)
        differences = waveforms[:, 1:] - waveforms[:, :-1]
        level = ops.maximum(ops.mean(ops.abs(differences), axis=1, keepdims=True), _EPSILON)
        return ops.reshape(differences / level, (-1, differences.shape[1], 1, 1))
