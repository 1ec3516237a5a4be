"""Calibration of the trained detector, on the validation recordings."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import optimize, signal
from scipy.special import expit

from detector_training.bank import WINDOW_COUNTS, SourceBank, generate_bank
from detector_training.mixtures import MixtureRenderer, Recipe, draw_batch
from detector_training.recordings import Recordings
from wbnet_tf.audio.detector import WINDOW_SAMPLES
from wbnet_tf.audio.pipeline import create_metadata
from wbnet_tf.config.settings import Settings
from wbnet_tf.inference.decisions import detect_insects
from wbnet_tf.inference.events import pool_file
from wbnet_tf.inference.scores import WindowScores
from wbnet_tf.utils.backend import keras, ops
from wbnet_tf.utils.progress import logger

# The threshold is the lowest that keeps both shares of false windows.
_MAX_EVERYDAY_FALSE_SHARE, _MAX_QUIET_FALSE_SHARE = 0.015, 0.01
# Few clips are held out, so they lack the rarer sounds that are the most confusable.
_MAX_FALSE_FILE_SHARE = 0.05
_FILE_WINDOWS, _FILE_STRIDE_WINDOWS = 293, 10  # A file is ten minutes long.
_EVIDENCE_GRID = [step / 20 for step in range(10, 61)]
_SPEED_TWENTIETHS = (17, 18, 19, 20, 20, 21, 22, 23)
_MIXTURE_COUNT, _REFERENCE_COUNT = 2000, 1000


def join_everyday_windows(rng: Generator, recordings: Recordings) -> NDArray:
    """The everyday clips, shuffled and joined once for each playback speed."""
    clips = recordings["everyday"] + recordings["insect"]
    samples = np.concatenate(
        [
            signal.resample_poly(clips[index], 20, speed)
            for speed in _SPEED_TWENTIETHS
            for index in rng.permutation(len(clips))
        ]
    )
    return samples[: len(samples) - len(samples) % WINDOW_SAMPLES].reshape(-1, WINDOW_SAMPLES)


def render_mixtures(rng: Generator, bank: SourceBank) -> tuple[NDArray, NDArray, NDArray]:
    """Mixtures, whether each is positive, and whether it is only noise or a room's own sound."""
    inputs, targets = draw_batch(rng, bank, Recipe(), _MIXTURE_COUNT)
    is_positive = targets["logit"][:, 0] == 1
    is_quiet = ~is_positive & ~np.isin(inputs["rows"][:, 0], bank.rows["everyday"])
    is_quiet &= rng.random(_MIXTURE_COUNT) < 0.8
    inputs["gains"][is_quiet, 2] = 0
    windows = ops.convert_to_numpy(MixtureRenderer(bank.waveforms)(inputs))
    return windows, is_positive, is_quiet


def fit_scale(margins: NDArray, is_positive: NDArray) -> float:
    """The factor on `margins` that minimises cross-entropy."""
    signed = np.where(is_positive, margins, -margins)
    return optimize.minimize_scalar(
        lambda scale: np.logaddexp(0, -scale * signed).mean(), bounds=(0.1, 10)
    ).x


def fit_evidence_per_log_window(logits: NDArray, wingbeat_hz: NDArray) -> float:
    """The least value at which `logits` give at most `_MAX_FALSE_FILE_SHARE` positive files."""
    default = create_metadata(Settings(), ["mosquito", "background"], 0)
    rows = expit(np.column_stack([logits, -logits]))
    spans = [
        slice(start, start + _FILE_WINDOWS)
        for start in range(0, len(rows) - _FILE_WINDOWS + 1, _FILE_STRIDE_WINDOWS)
    ]
    bounds_s = np.zeros((_FILE_WINDOWS, 2))
    files = [WindowScores(bounds_s, rows[span], wingbeat_hz[span], 0) for span in spans]

    def is_sufficient(value: float) -> bool:
        metadata = replace(default, evidence_per_log_window=value)
        pooled = np.array([pool_file(scores, metadata)[0] for scores in files])
        return bool(detect_insects(pooled, metadata).mean() <= _MAX_FALSE_FILE_SHARE)

    return next(filter(is_sufficient, _EVIDENCE_GRID), _EVIDENCE_GRID[-1])


def calibrate_detector(detector: keras.Model, recordings: Recordings) -> tuple[NDArray, float]:
    """Shift and scale the logit of `detector` in place, so that the threshold is at 0.

    Returns:
        The features of some mixtures, as a refit's reference; and `evidence_per_log_window`.
    """
    rng = np.random.default_rng(0)
    bank = generate_bank(recordings, {kind: n // 50 for kind, n in WINDOW_COUNTS.items()}, seed=1)
    mixtures, is_positive, is_quiet = render_mixtures(rng, bank)
    logits, _, features = detector.predict(mixtures, verbose=0)
    everyday, wingbeat_hz, _ = detector.predict(join_everyday_windows(rng, recordings), verbose=0)
    thresholds = (
        np.quantile(everyday, 1 - _MAX_EVERYDAY_FALSE_SHARE),
        np.quantile(logits[is_quiet], 1 - _MAX_QUIET_FALSE_SHARE),
    )
    threshold = max(thresholds)
    scale = fit_scale(logits[:, 0] - threshold, is_positive)
    logger.info("thresholds: %.2f (everyday), %.2f (quiet); scale: %.2f", *thresholds, scale)
    kernel, bias = detector.get_layer("logit").get_weights()
    detector.get_layer("logit").set_weights([scale * kernel, scale * (bias - threshold)])
    evidence = fit_evidence_per_log_window(scale * (everyday[:, 0] - threshold), wingbeat_hz[:, 0])
    return features[:_REFERENCE_COUNT].astype(np.float16), evidence
