"""The defaults that follow from the training recordings."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import Any

import numpy as np

from wbnet_tf.audio.cache import Clip
from wbnet_tf.audio.detector import WINDOW_SAMPLES, detect_windows, uses_detector
from wbnet_tf.audio.sampler import rank_window_starts
from wbnet_tf.audio.spectra import compute_frame_power
from wbnet_tf.audio.windows import pad_window
from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import Example, list_species, subsample_evenly
from wbnet_tf.utils.labels import get_genus
from wbnet_tf.utils.types import SAMPLE_RATE_HZ

# An optical sensor saves a short clip when an insect crosses its beam, and has no ambient sound.
OPTICAL_MAX_DURATION_S = 1.0
OPTICAL_MIN_RANGE_DB = 20

# Without ambient sound the whole spectrum is safe to use, and the levels of the harmonics
# identify the species. The passage is short, so frames are too.
_OPTICAL_DEFAULTS: dict[str, Any] = {
    "padding": "zeros", "fft_size": 256, "mel_bands": 96, "min_hz": 0, "max_hz": 4000,
    "harmonics": (1,), "scaling": "level", "widths": (16, 32, 48, 64), "weight_decay": 0.1,
    "batch_size": 64, "bag_size": 1, "background_windows": 6, "reverse": 0, "noise_mix": 0,
    "time_mask": 4, "epochs": 32,
    # Sensors give many small recordings, so the validation part adds little.
    "refit_share": 0.25, "refit_rate_share": 0.3,
}  # fmt: skip
_FRAMES_PER_WINDOW = 32
_STEP_COUNT_BOUNDS = (10, 500)
_MAX_MEASURED_CLIPS = 200
# For insects that the detector rejects: a band that holds flies, and turns the detector off.
_OTHER_INSECT_DEFAULTS = {"min_hz": 150}
_MAX_DETECTION_CLIPS, _MIN_DETECTED_SHARE = 32, 0.25


def adapt_settings(examples: Sequence[Example], settings: Settings) -> dict[str, Any]:
    clips = [example.source for example in examples if example.is_insect]
    median_s = median(clip.duration_s for clip in clips)
    if settings.preset == "paper":
        # As published for WINGBEATS; the preset's own values are those for ABUZZ.
        adapted: dict[str, Any] = {"window_s": 2.0, "epochs": 100} if median_s <= 2 else {}
        return adapted | ({"background_windows": 1} if len(clips) < len(examples) else {})
    adapted = {}
    if median_s < Settings.model_fields["window_s"].default:
        adapted = _adapt_to_short_clips(clips, median_s)
    window_s = settings.choices.get("window_s") or adapted.get("window_s", settings.window_s)
    has_detector = uses_detector(settings.model_copy(update={"window_s": window_s}))
    if has_detector and not all(map(_is_detected, _group_by_insect(examples))):
        return _OTHER_INSECT_DEFAULTS | adapted
    return adapted


def _group_by_insect(examples: Sequence[Example]) -> Iterable[list[Clip]]:
    """The clips of each class. Named mosquitoes are one group: a species may just be faint."""
    groups = {name: "" if get_genus(name) else name for name in list_species(examples)}
    clips = defaultdict(list)
    for example in examples:
        if example.is_insect:
            clips[groups[example.label]].append(example.source)
    return clips.values()


def _is_detected(clips: Sequence[Clip]) -> bool:
    """Whether the detector finds a mosquito in enough of `clips`, in their most tonal windows."""

    def has_mosquito(clip: Clip) -> bool:
        starts = rank_window_starts(clip, WINDOW_SAMPLES)[0][:32:8].tolist() or [0]
        windows = [clip.read(start, WINDOW_SAMPLES) for start in starts]
        padded = np.stack([pad_window(samples, WINDOW_SAMPLES, "reflect") for samples in windows])
        return bool(detect_windows(padded)[:, 0].max() >= 0.5)

    sample = subsample_evenly(clips, _MAX_DETECTION_CLIPS)
    return fmean(map(has_mosquito, sample)) >= _MIN_DETECTED_SHARE


def _adapt_to_short_clips(clips: Sequence[Clip], median_s: float) -> dict[str, Any]:
    window_s = round(max(median_s, 0.128) * SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
    hop_size = 16 * max(1, round(window_s * SAMPLE_RATE_HZ / _FRAMES_PER_WINDOW / 16))
    adapted = {"window_s": window_s, "hop_size": hop_size, "bag_size": 1, "batch_size": 48}
    if median_s <= OPTICAL_MAX_DURATION_S and _measure_range_db(clips) >= OPTICAL_MIN_RANGE_DB:
        return adapted | _OPTICAL_DEFAULTS
    return adapted | ({"fft_size": 512} if window_s < OPTICAL_MAX_DURATION_S else {})


def count_steps(examples: Sequence[Example], settings: Settings) -> int:
    """Enough steps to draw about as many windows as the insect files hold."""
    lengths = (example.source.length for example in examples if example.is_insect)
    window_count = sum(math.ceil(length / settings.window_samples) for length in lengths)
    step_count = math.ceil(window_count / (settings.batch_size * settings.bag_size))
    if settings.sampling == "segments":
        return max(step_count, 1)
    return int(np.clip(step_count, *_STEP_COUNT_BOUNDS))


def _measure_range_db(clips: Sequence[Clip]) -> float:
    """The median, over clips, of the peak frame energy over its first decile."""
    ranges_db = []
    for clip in subsample_evenly(clips, _MAX_MEASURED_CLIPS):
        power = compute_frame_power(clip.read(0, 2 * SAMPLE_RATE_HZ), 256)
        energy = power[:, 3:].sum(axis=1) + 1e-12
        ranges_db.append(10 * np.log10(energy.max() / np.quantile(energy, 0.1)))
    return float(median(ranges_db))
