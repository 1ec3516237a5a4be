"""The features of some training inputs of each species, which stand in for a run's data."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.data.corpus import Example
from wbnet_tf.training.calibration import ScoredFile
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.embedding import Embedder, find_head_layers
from wbnet_tf.utils.atomic import atomic_write
from wbnet_tf.utils.errors import ModelError

# For each species of a model, in order, the rows `[exemplar, value]` of an `Embedder` at the
# input of `find_head_layers`. Empty for a model that has none.
type Exemplars = list[NDArray]

_CLASS_SIZE_BOUNDS = (10, 100)
_MAX_VALUES = 1 << 21  # 4 MB as float16.
_CANDIDATES_PER_EXEMPLAR = 2


def create_exemplars(model: BagClassifier, examples: Sequence[Example]) -> Exemplars:
    if not (layers := find_head_layers(model)):
        return []
    embedder = Embedder(model, layers[-1])
    limit = _count_class_exemplars(len(model.class_names), embedder.feature_count)
    files = embedder.embed_files(examples, _CANDIDATES_PER_EXEMPLAR * limit)
    return select_exemplars(embedder, files, len(model.class_names))


def _count_class_exemplars(class_count: int, feature_count: int) -> int:
    return int(np.clip(_MAX_VALUES // (class_count * feature_count), *_CLASS_SIZE_BOUNDS))


def select_exemplars(
    embedder: Embedder,
    files: Sequence[ScoredFile],
    class_count: int,
    parent: Sequence[NDArray] = (),
) -> Exemplars:
    """Sample the rows of `files` by their weights, and mix them evenly with those of `parent`."""
    rng, exemplars = np.random.default_rng(0), []
    limit = _count_class_exemplars(class_count, embedder.feature_count)
    for label in range(class_count):
        parts = [rows for rows in parent[label : label + 1] if len(rows)]
        if new := [file.logits for file in files if file.label == label]:
            weights = embedder.weight_rows(rows := np.vstack(new)).weights.astype(float)
            parts.append(rng.choice(rows, min(limit, len(rows)), False, weights / weights.sum()))
        if not parts:
            return []
        exemplars.append(rng.permutation(np.vstack(parts))[:limit])
    return exemplars


def write_exemplars(path: Path, exemplars: Exemplars) -> None:
    if exemplars:
        limit = np.finfo(np.float16).max
        with atomic_write(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(
                file, *(rows.clip(-limit, limit).astype("f2") for rows in exemplars)
            )


def read_exemplars(path: Path, model: BagClassifier, parent_names: Sequence[str]) -> Exemplars:
    """A parent run's exemplars, for the species of `model`. A new species has no rows.

    Args:
        parent_names: The parent's species, in its order, and as `model` spells them.
    """
    if not (path.exists() and (layers := find_head_layers(model))):
        return []
    value_count = layers[-1].input.shape[1] + bool(model.settings.background_windows)
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            exemplars = [rows.astype(np.float32) for rows in arrays.values()]
        if [rows.shape[1:] for rows in exemplars] != [(value_count,)] * len(parent_names):
            raise ValueError("its shapes are not those of the run's model")
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"{path}: damaged ({error}); restore it, or delete it") from error
    by_name = dict(zip(parent_names, exemplars, strict=True))
    return [by_name.get(name, exemplars[0][:0]) for name in model.class_names]
