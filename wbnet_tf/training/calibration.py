"""Confidence and thresholds, fitted on validation recordings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from wbnet_tf import layers
from wbnet_tf.inference.decisions import pool_windows
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.utils.backend import keras, tf

# The species threshold is the lowest at which this share of the named validation files is right,
TARGET_PRECISION = 0.85
# but it leaves at most this share unnamed, and stays within these bounds.
MAX_UNCERTAIN_SHARE = 0.25
THRESHOLD_BOUNDS = (0.4, 0.7)
# The detection threshold misses at most this share of validation insects.
MAX_MISSED_SHARE = 0.05

_MAX_WINDOWS_PER_FILE = 16
_PRIOR_WEIGHT = 0.5


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0
    insect_bias: float = 0.0
    insect_scale: float = 1.0
    pooling_gain: float = 0.0
    threshold: float = 0.5

    def pool_files(self, logits: Sequence[NDArray], class_count: int) -> NDArray:
        """Probabilities `[file, species + 1]` from each file's logits `[window, output]`."""
        if not logits:
            return np.zeros((0, class_count + 1))
        rows = layers.compute_probabilities(
            np.concatenate(logits, dtype=np.float32),
            class_count,
            self.temperature,
            self.insect_bias,
            self.insect_scale,
        )
        files = np.split(np.array(rows, float), np.cumsum(list(map(len, logits)))[:-1])
        return np.array([pool_windows(windows, self.pooling_gain) for windows in files])


@dataclass(frozen=True)
class ScoredFile:
    """`label` is as in `make_dataset`, and `logits` is `[window, output]`."""

    label: int
    group: str
    logits: NDArray


def score_dataset(model: keras.Model, dataset: tf.data.Dataset | None) -> list[ScoredFile]:
    """Run a `BagClassifier` on each bag of a dataset of `make_dataset`."""
    if not isinstance(dataset, tf.data.Dataset):
        return []
    bags = [
        pair
        for features, labels, *_ in dataset
        for pair in zip(labels.numpy(), model.predict_logits(features), strict=True)
    ]
    groups = getattr(dataset, "groups", None) or map(str, range(len(bags)))
    return [
        ScoredFile(int(label), group, logits)
        for (label, logits), group in zip(bags, groups, strict=True)
    ]


def calibrate_model(model: keras.Model, dataset: tf.data.Dataset | None) -> Calibration:
    """Fit every value for the present weights of a `BagClassifier`."""
    files = score_dataset(model, dataset)
    return fit_species(files, len(model.class_names), fit_detection(model, files))


def fit_detection(model: keras.Model, files: Sequence[ScoredFile]) -> Calibration:
    """The bias that puts the detection threshold at probability 0.5, and the slope there."""
    settings, class_count = model.settings, len(model.class_names)
    if not settings.background_windows:
        return Calibration()
    generated, plain = (
        model.predict_logits(np.array(features)[None])[0, :, -1] if len(features) else np.zeros(0)
        for features in MODALITIES[settings.medium].pipeline.generate_negatives(settings)
    )
    peaks = np.array([file.logits[:, -1].max() for file in files])
    labels = np.array([file.label for file in files])
    insects, recorded = peaks[(labels >= 0) & (labels < class_count)], peaks[labels == class_count]
    if not (negatives := [kind for kind in (generated, recorded) if len(kind)]):
        return Calibration()
    threshold = max(np.quantile(kind, 0.98) for kind in negatives)
    if len(insects):
        weakest = np.quantile(insects, MAX_MISSED_SHARE)
        threshold = min(weakest, (weakest + threshold) / 2)
    threshold = float(max(threshold, plain.max(initial=-np.inf) + 0.5))
    if not len(insects):
        return Calibration(insect_bias=-threshold)

    def compute_loss(scale: float) -> float:
        margins = scale * (threshold - insects), scale * (np.concatenate(negatives) - threshold)
        return sum(np.logaddexp(0, margin).mean() for margin in margins)

    scale = minimize_scalar(compute_loss, bounds=(1, 3), method="bounded").x
    return Calibration(insect_bias=-threshold, insect_scale=float(scale))


def fit_species(
    files: Sequence[ScoredFile], class_count: int, detection: Calibration
) -> Calibration:
    """Add the temperature, the pooling gain and the species threshold to `detection`."""
    if not (files := [file for file in files if 0 <= file.label < class_count]):
        return detection
    labels, logits = np.array([file.label for file in files]), [file.logits for file in files]
    group_sizes = Counter(file.group for file in files)
    weights = np.array([group_sizes[file.group] ** -0.5 for file in files])
    # Pooling is linear in the logits, so two results give those of every gain and temperature.
    at_gain_0, at_gain_1 = (
        np.log(
            replace(detection, pooling_gain=gain).pool_files(logits, class_count)[:, :-1] + 1e-300
        )
        for gain in (0, 1)
    )
    windows = [_select_detected(rows, class_count, detection.insect_bias) for rows in logits]
    owners = np.repeat(np.arange(len(files)), list(map(len, windows)))
    window_logits, window_weights = np.concatenate(windows), (weights / np.bincount(owners))[owners]

    def compute_loss(point: NDArray) -> float:
        sharpness, gain = point
        file_logits = at_gain_0 + gain * (at_gain_1 - at_gain_0)
        # A few recordings that are all right must not make the model certain of everything.
        prior = (np.log(sharpness) ** 2 + 0.25 * gain**2) / len(group_sizes)
        return (
            _compute_log_loss(sharpness * file_logits, labels, weights)
            + _compute_log_loss(sharpness * window_logits, labels[owners], window_weights)
            + _PRIOR_WEIGHT * prior
        )

    sharpness, gain = minimize(compute_loss, [1.0, 0.5], bounds=[(0.1, 4), (0, 3)]).x
    fitted = replace(detection, temperature=float(1 / sharpness), pooling_gain=float(gain))
    pooled = fitted.pool_files(logits, class_count)[:, :-1]
    threshold = _fit_threshold(pooled.max(axis=1), pooled.argmax(axis=1) == labels)
    return replace(fitted, threshold=threshold)


def transfer_temperature(
    calibration: Calibration,
    before: Sequence[ScoredFile],
    after: Sequence[ScoredFile],
    class_count: int,
) -> Calibration:
    """Scale the temperature by the change in the species logits' spread over the same files.

    It needs no labels, so it also holds for weights that have learnt the validation part.
    """
    if not before:
        return calibration
    old, new = (
        np.mean([file.logits[:, :class_count].std(axis=1).mean() for file in files])
        for files in (before, after)
    )
    return replace(
        calibration, temperature=calibration.temperature * float(new / old if old else 1)
    )


def _compute_log_loss(logits: NDArray, labels: NDArray, weights: NDArray) -> float:
    return -np.average(log_softmax(logits, axis=1)[np.arange(len(labels)), labels], weights=weights)


def _select_detected(logits: NDArray, class_count: int, bias: float) -> NDArray:
    """The species logits of the windows above the detection threshold; at least of the best."""
    if logits.shape[1] == class_count:
        return logits[:_MAX_WINDOWS_PER_FILE]
    order = np.argsort(-logits[:, -1])[:_MAX_WINDOWS_PER_FILE]
    return logits[order[: max(1, int((logits[order, -1] + bias >= 0).sum()))], :class_count]


def _fit_threshold(confidence: NDArray, is_correct: NDArray) -> float:
    order = np.argsort(-confidence)
    precision = np.cumsum(is_correct[order]) / np.arange(1, len(order) + 1)
    # If all files together reach the target, nothing speaks against a lower threshold.
    lowest = confidence[order][precision >= TARGET_PRECISION].min(initial=1.0)
    lowest *= precision[-1] < TARGET_PRECISION
    highest = np.quantile(confidence, MAX_UNCERTAIN_SHARE)
    return round(float(np.clip(min(lowest, highest), *THRESHOLD_BOUNDS)), 2)
