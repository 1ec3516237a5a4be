"""The inputs of a network for photos: pixels, or the cached features of a frozen backbone."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import Example
from wbnet_tf.data.sampling import ClassBalancedSampler, Part, ShuffledEpochSampler
from wbnet_tf.image.cache import ImageSource
from wbnet_tf.image.features import load_features
from wbnet_tf.inference.metadata import ImageMetadata
from wbnet_tf.modality.pipeline import InputPipeline, InputReader
from wbnet_tf.models.network import build_front_end, get_feature_shape
from wbnet_tf.utils.backend import tf
from wbnet_tf.utils.errors import DataError

_MIN_STEPS = 10
_MIN_FROZEN_STEPS = 100  # A step on cached features takes about a millisecond.


def adapt_settings(examples: Sequence[Example], settings: Settings) -> dict[str, Any]:
    if not all(example.is_insect for example in examples):
        return {"background_windows": max(settings.batch_size // 8, 1)}
    if settings.background_windows:
        raise DataError(
            f"background_windows={settings.background_windows} needs photos without an insect; "
            "give --background"
        )
    return {}


def count_steps(examples: Sequence[Example], settings: Settings) -> int:
    """Enough steps to draw about as many photos as there are."""
    step_count = math.ceil(sum(example.is_insect for example in examples) / settings.batch_size)
    minimum = _MIN_FROZEN_STEPS if settings.architecture.is_frozen else _MIN_STEPS
    return step_count if settings.preset == "paper" else max(step_count, minimum)


def _augment_image(source: ImageSource, rng: Generator, settings: Settings) -> NDArray:
    """A random crop of `image_size`, mirrored with the probability `flip`."""
    size = settings.image_size
    top, left = rng.integers(settings.read_size - size + 1, size=2)
    pixels = source.read(settings.read_size)[top : top + size, left : left + size]
    return pixels[:, ::-1] if rng.random() < settings.flip else pixels


def create_training_pipeline(part: Part, settings: Settings) -> InputPipeline:
    """A bag is one photo. Each batch has `batch_size` insects, then the background."""
    adapt_settings(part, settings)  # Refuses background_windows without background.
    insects = [example for example in part if example.label in part.class_names]
    balanced = ClassBalancedSampler(insects, [1] * len(insects))
    shuffled = ShuffledEpochSampler(insects, settings.seed)
    backgrounds = ShuffledEpochSampler([item for item in part if not item.is_insect], settings.seed)
    is_frozen = settings.architecture.is_frozen
    features = load_features([example.source for example in part], settings) if is_frozen else {}
    front_end = tf.identity if is_frozen else build_front_end(settings)

    def load_batch(batch_index: int) -> tuple[NDArray, list[int]]:
        rng = np.random.default_rng([settings.seed, batch_index])
        examples = (
            balanced.sample(rng, settings.batch_size)
            if settings.balance
            else shuffled.sample(batch_index, settings.batch_size)
        ) + backgrounds.sample(batch_index, settings.background_windows)
        views = [
            features[example.source.digest][rng.integers(settings.views)]
            if is_frozen
            else _augment_image(example.source, rng, settings)
            for example in examples
        ]
        return np.array(views, np.float32)[:, None], part.encode_labels(examples)

    shape = (settings.batch_size + settings.background_windows, 1, *get_feature_shape(settings))
    return InputPipeline(load_batch, shape, lambda inputs, _: front_end(inputs))


def create_reader(examples: Iterable[Example], settings: Settings) -> InputReader:
    if settings.architecture.is_frozen:
        features = load_features([example.source for example in examples], settings)
        return InputReader(
            get_feature_shape(settings),
            tf.identity,
            lambda example: features[example.source.digest][:1],
        )
    return InputReader(
        settings.input_shape,
        build_front_end(settings),
        lambda example: example.source.read(settings.read_size)[None],
    )


def generate_negatives(settings: Settings) -> tuple[NDArray, ...]:
    return np.zeros(0), np.zeros(0)


def build_detector(settings: Settings, background: Sequence[Example], initial: None) -> None:
    return None


def iter_replay(examples: Sequence[Example], settings: Settings) -> list[NDArray]:
    return []


def perturb_examples(examples: Sequence[Example], settings: Settings) -> list[Example]:
    return []


def fit_metadata(metadata: ImageMetadata, examples: Sequence[Example]) -> ImageMetadata:
    return metadata


def create_metadata(settings: Settings, labels: list[str], pooling_gain: float) -> ImageMetadata:
    return ImageMetadata(labels=labels, thresholds={}, input_size=settings.read_size)
