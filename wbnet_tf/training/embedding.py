"""Running a trained network up to the last layers, which teaching refits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from wbnet_tf.data.corpus import Example, subsample_evenly
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.models.network import SPECIES_LAYER_NAME
from wbnet_tf.training.calibration import ScoredFile
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.head import WeightedInputs
from wbnet_tf.utils.backend import keras, tf

_BATCH_VALUES = 1 << 19
_MIN_VOTE = 0.02


def find_head_layers(model: BagClassifier) -> list[keras.layers.Dense]:
    """The species layer, and the ReLU layer before it if detection does not depend on that.

    Empty if several branches share the species layer.
    """
    settings, layers = model.settings, model.network.layers
    if not (found := [layer for layer in layers if layer.name == SPECIES_LAYER_NAME]):
        return []
    producers = {id(layer.output): layer for layer in layers}
    hidden = producers.get(id(producers[id(found[0].input)].input))  # Dropout lies between them.
    metadata = MODALITIES[settings.medium].pipeline.create_metadata(settings, [], 0)
    is_free = metadata.has_detector or not settings.background_windows
    if is_free and isinstance(hidden, keras.layers.Dense) and len(hidden.input.shape) == 2:
        return found + [hidden] * (hidden.activation is keras.activations.relu and hidden.use_bias)
    return found


class Embedder:
    """Maps inputs to rows: the input of `layer`, then the detection logit if `model` has one."""

    def __init__(self, model: BagClassifier, layer: keras.layers.Dense) -> None:
        self._model, self.feature_count = model, layer.input.shape[1]
        self._pipeline = MODALITIES[model.settings.medium].pipeline
        reader = self._pipeline.create_reader([], model.settings)
        trunk = keras.Model(model.network.input, [layer.input, model.network.output])
        self._batch_size = max(_BATCH_VALUES // int(np.prod(reader.shape)), 1)
        self._run_trunk = tf.function(
            lambda inputs: trunk(reader.front_end(inputs)),
            input_signature=[tf.TensorSpec((None, *reader.shape))],
            autograph=False,
        )

    def embed_inputs(self, inputs: Iterable[NDArray]) -> NDArray:
        class_count = len(self._model.class_names)
        batches = batched(inputs, self._batch_size, strict=False)
        outputs = (self._run_trunk(np.array(batch, np.float32)) for batch in batches)
        rows = [np.c_[features, logits[:, class_count:]] for features, logits in outputs]
        return np.vstack(rows) if rows else np.zeros(0)

    def embed_files(self, examples: Sequence[Example], max_class_inputs: int) -> list[ScoredFile]:
        """The files of the model's species. Each one's `logits` are its rows."""
        class_names, by_label, files = self._model.class_names, defaultdict(list), []
        for example in examples:
            if example.label in class_names:
                by_label[example.label].append(example)
        for label, members in by_label.items():
            selected = subsample_evenly(members, max_class_inputs)
            reader = self._pipeline.create_reader(selected, self._model.settings)
            limit = max_class_inputs // len(selected)
            rows = self.embed_inputs(
                values
                for example in selected
                for values in subsample_evenly(list(reader.read_inputs(example)), limit)
            )
            bounds = np.cumsum([min(reader.count_inputs(example), limit) for example in selected])
            files += [
                ScoredFile(class_names.index(label), example.group, file_rows)
                for example, file_rows in zip(selected, np.split(rows, bounds[:-1]), strict=True)
            ]
        return files

    def weight_rows(self, rows: NDArray) -> WeightedInputs:
        """A label holds for the file, so each window counts by its detection probability."""
        features, detection = np.hsplit(rows, [self.feature_count])
        return WeightedInputs(features, expit(detection).prod(axis=1) + _MIN_VOTE)
