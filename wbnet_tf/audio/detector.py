"""The shipped mosquito detector: which models use it, and its refit on a user's background."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.audio.windows import compute_window_bounds, pad_window
from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import subsample_evenly
from wbnet_tf.inference.classifier import LiteGraph
from wbnet_tf.utils.types import Samples
from wbnet_tf_saved_models import DETECTOR_DIRECTORY

if TYPE_CHECKING:
    from wbnet_tf.audio.cache import Clip
    from wbnet_tf.utils.backend import keras

WINDOW_SAMPLES = 16384

# The detector rejects flies, so a model that listens below this frequency learns its own detection.
_MIN_HZ = 160
# The refit loses at most this share of the reference mosquitoes that the shipped layer detects.
_MAX_LOST_SHARE = 0.02
_REFIT_STEPS = (1, 0.5, 0.25, 0.125)
_REFIT_PENALTY = 1e-3
_MAX_CLIP_WINDOWS = 5


def uses_detector(settings: Settings) -> bool:
    """True for the default recipe for microphones, with windows of 1.024 to 2.048 s."""
    return (
        settings.medium == "sound"
        and settings.preset == "fast"
        and settings.background_windows > 0
        and settings.min_hz >= _MIN_HZ
        and WINDOW_SAMPLES // 2 <= settings.window_samples <= WINDOW_SAMPLES
    )


@cache
def _load_graph() -> LiteGraph:
    return LiteGraph((DETECTOR_DIRECTORY / "detector.tflite").read_bytes())


def detect_windows(windows: Samples) -> Samples:
    """Map `[window, sample]` to `[window, 2]`: probability and Hz. Short windows are mirrored."""
    missing = WINDOW_SAMPLES - windows.shape[1]
    return _load_graph()(np.pad(windows, ((0, 0), (0, missing)), "symmetric"))


@lru_cache(maxsize=1 << 16)
def detect_clip(clip: Clip) -> Samples:
    """`detect_windows` for a few windows that span `clip`."""
    starts = compute_window_bounds(clip.length, WINDOW_SAMPLES)[:, 0].tolist()
    windows = [
        pad_window(clip.read(start, WINDOW_SAMPLES), WINDOW_SAMPLES, "reflect")
        for start in subsample_evenly(starts, _MAX_CLIP_WINDOWS)
    ]
    return detect_windows(np.stack(windows))


def refit_logit_layer(weights: NDArray, background: NDArray, reference: NDArray) -> NDArray:
    """Return `weights` (the kernel, then the bias), changed to reject `background`.

    Args:
        background: The features `[window, feature]` of sound without an insect.
        reference: Those of mixtures with and without a mosquito, whose logits should not change.
    """
    # SciPy's import would slow down `predict`.
    from scipy.optimize import minimize
    from scipy.special import expit

    rows = np.pad(np.vstack([reference, background]), ((0, 0), (0, 1)), constant_values=1)
    rows, count = rows.astype(float), len(reference)
    targets = np.r_[expit(rows[:count] @ weights), np.zeros(len(background))]
    shares = np.r_[np.full(count, 1 / count), np.full(len(background), 1 / len(background))]

    def compute_loss(change: NDArray) -> tuple[float, NDArray]:
        logits = rows @ (weights + change)
        loss = shares @ (np.logaddexp(0, logits) - targets * logits)
        gradient = (shares * (expit(logits) - targets)) @ rows
        return loss + _REFIT_PENALTY * change @ change, gradient + 2 * _REFIT_PENALTY * change

    change = minimize(compute_loss, np.zeros(len(weights)), jac=True).x
    detected = rows[targets > 0.5]
    for step in _REFIT_STEPS:
        if np.mean(detected @ (weights + step * change) < 0) <= _MAX_LOST_SHARE:
            return weights + step * change
    return weights


def refit_detector(detector: keras.Model, batches: Sequence[Samples]) -> None:
    """Refit the last layer of `detector` on `batches` of background windows."""
    features = np.concatenate([detector.predict_on_batch(batch)[2] for batch in batches])
    layer, reference = detector.get_layer("logit"), np.load(DETECTOR_DIRECTORY / "reference.npy")
    weights = refit_logit_layer(np.append(*layer.get_weights()), features, reference)
    layer.set_weights([weights[:-1, None], weights[-1:]])
