"""The inputs of a network for sound: windows of samples."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.audio import synthetic_negatives
from wbnet_tf.audio.adaptation import adapt_settings as adapt_settings
from wbnet_tf.audio.adaptation import count_steps as count_steps
from wbnet_tf.audio.cache import Clip
from wbnet_tf.audio.detector import detect_clip, refit_detector, uses_detector
from wbnet_tf.audio.pitch import get_wingbeat_band_hz
from wbnet_tf.audio.replay import iter_replay as iter_replay
from wbnet_tf.audio.sampler import SegmentSampler, WindowSampler
from wbnet_tf.audio.speed_perturbation import perturb_speed
from wbnet_tf.audio.windows import compute_window_bounds, pad_window
from wbnet_tf.audio.wingbeat_prior import fit_female_frequency
from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import Example, subsample_evenly
from wbnet_tf.data.sampling import Part
from wbnet_tf.inference.metadata import AudioMetadata
from wbnet_tf.modality.pipeline import InputPipeline, InputReader
from wbnet_tf.models.network import build_augmentation, build_front_end
from wbnet_tf.utils.backend import keras, tf
from wbnet_tf.utils.types import SAMPLE_RATE_HZ, Samples, Tensor

_MAX_WINDOWS_PER_FILE = 120
_MAX_REFIT_WINDOWS = 2000
_MAX_WINGBEAT_FILES = 100  # Of each species.
_SEX_THRESHOLD, _MALE_PRIOR, _UNKNOWN_PRIOR = 0.7, 0.4, 0.1
# Calibration allows for another colony, and the last candidate overshoots the mass, so on
# validation devices this covers nine files in ten.
_MICROPHONE_CANDIDATE_MASS = 0.8
# Species overlap in a microphone's recordings, so these replace the fitted threshold. The second
# is for a list of local species, where validation devices get under one wrong name in ten files.
_MICROPHONE_THRESHOLD, _MICROPHONE_SELECTED_THRESHOLD = 0.75, 0.6
_NEGATIVE_COUNT = 140
_NEGATIVE_SEED = 1  # Training uses seed 0.


def create_training_pipeline(part: Part, settings: Settings) -> InputPipeline:
    sampler = (SegmentSampler if settings.sampling == "segments" else WindowSampler)(part, settings)
    front_end, augment = build_front_end(settings), build_augmentation(settings)

    def preprocess(windows: Tensor, batch_index: Tensor) -> Tensor:
        seed = tf.stack([tf.constant(settings.seed, tf.int64), batch_index])
        features = front_end(windows)
        return features if augment is None else augment(features, training=True, seed=seed)

    return InputPipeline(sampler.load_batch, sampler.shape, preprocess)


def create_reader(examples: Iterable[Example], settings: Settings) -> InputReader:
    size = settings.window_samples

    def count_windows(example: Example[Clip]) -> int:
        return int(np.clip(math.ceil(example.source.length / size), 1, _MAX_WINDOWS_PER_FILE))

    def read_windows(example: Example[Clip]) -> Samples:
        starts = compute_window_bounds(example.source.length, size)[:, 0].tolist()
        clips = (
            example.source.read(start, size)
            for start in subsample_evenly(starts, _MAX_WINDOWS_PER_FILE)
        )
        return np.stack([pad_window(samples, size, settings.padding) for samples in clips])

    return InputReader((size,), build_front_end(settings), read_windows, count_windows)


def generate_negatives(settings: Settings) -> tuple[NDArray, ...]:
    front_end, size = build_front_end(settings), settings.window_samples
    return tuple(
        np.array(
            front_end(
                synthetic_negatives.generate_negatives(kinds, _NEGATIVE_COUNT, size, _NEGATIVE_SEED)
            )
        )
        for kinds in (synthetic_negatives.ALL, synthetic_negatives.PLAIN)
    )


def build_detector(
    settings: Settings, background: Sequence[Example], initial: keras.Model | None
) -> keras.Model | None:
    if not uses_detector(settings):
        return None
    from wbnet_tf.models.detector import load_detector  # Imports TensorFlow.

    detector = load_detector(settings.window_samples) if initial is None else initial
    if examples := subsample_evenly(background, _MAX_REFIT_WINDOWS):
        read_windows, limit = create_reader(examples, settings).read_inputs, _MAX_REFIT_WINDOWS
        windows = [
            window.copy()
            for example in examples
            for window in subsample_evenly(list(read_windows(example)), limit // len(examples))
        ]
        refit_detector(detector, [np.stack(batch) for batch in batched(windows, 32, strict=False)])
    return detector


def perturb_examples(examples: Sequence[Example], settings: Settings) -> list[Example]:
    return perturb_speed(examples) if uses_detector(settings) else []


def fit_metadata(metadata: AudioMetadata, examples: Sequence[Example]) -> AudioMetadata:
    """Add the wingbeat frequency of each species of `examples`, if they are mosquitoes."""
    if not (metadata.has_detector and metadata.genera):
        return metadata
    fits = {}
    for name in sorted({example.label for example in examples} & {*metadata.species}):
        frequencies_hz: list[float] = []
        sexes: list[str] = []
        files = [example for example in examples if example.label == name]
        for example in subsample_evenly(files, _MAX_WINGBEAT_FILES):
            scores = detect_clip(example.source)
            # The best window always counts, so that every species gets a frequency.
            is_used = scores[:, 0] >= min(metadata.insect_threshold, float(scores[:, 0].max()))
            frequencies_hz += scores[is_used, 1].tolist()
            sexes += [example.annotation.sex] * int(is_used.sum())
        ratio = metadata.male_wingbeat_ratio
        fits[name] = fit_female_frequency(np.array(frequencies_hz), sexes, ratio)
    return replace(
        metadata,
        sex_threshold=_SEX_THRESHOLD,
        male_prior=_MALE_PRIOR,
        unknown_prior=_UNKNOWN_PRIOR,
        female_wingbeat_hz={name: frequency_hz for name, (frequency_hz, _) in fits.items()},
        species_with_males=[name for name, (_, has_males) in fits.items() if has_males],
    )


def create_metadata(settings: Settings, labels: list[str], pooling_gain: float) -> AudioMetadata:
    metadata = AudioMetadata(
        labels=labels,
        thresholds={},
        sample_rate_hz=SAMPLE_RATE_HZ,
        window_samples=settings.window_samples,
        padding=settings.padding,
        pooling_gain=pooling_gain,
        wingbeat_band_hz=get_wingbeat_band_hz(settings.min_hz),
    )
    if not uses_detector(settings):
        return metadata
    return replace(
        metadata,
        has_detector=True,
        candidate_mass=_MICROPHONE_CANDIDATE_MASS,
        thresholds=dict.fromkeys(metadata.species, _MICROPHONE_THRESHOLD),
        selected_thresholds=dict.fromkeys(metadata.species, _MICROPHONE_SELECTED_THRESHOLD),
    )
