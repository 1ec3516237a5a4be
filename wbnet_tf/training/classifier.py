"""The Keras model that is trained: a network applied to bags of windows."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import Example
from wbnet_tf.inference.decisions import pool_windows
from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.layers import Probabilities, compute_probabilities
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.models.network import (
    build_inference_model,
    build_network,
    compute_branch_logits,
    load_pretrained,
)
from wbnet_tf.training.calibration import Calibration, calibrate_model
from wbnet_tf.training.callbacks import AverageStatistics, WarmupEpoch
from wbnet_tf.training.losses import BagLoss, BalancedAccuracy, BalancedLogLoss
from wbnet_tf.training.schedules import ScheduledRate
from wbnet_tf.utils.backend import keras, ops, tf
from wbnet_tf.utils.errors import SettingsError
from wbnet_tf.utils.labels import BACKGROUND
from wbnet_tf.utils.types import Tensor

# Outside training, the network takes this many feature values at a time, which bounds its memory.
_CHUNK_VALUES = 1 << 19


@keras.saving.register_keras_serializable(package="wbnet_tf")
class BagClassifier(keras.Model):
    """From features `[bag, window, ...]` to uncalibrated probabilities `[bag, species + 1]`.

    The last output is background. `BagLoss` is applied to the windows' logits, and any other loss
    to the probabilities.

    Attributes:
        network: The functional model from one window's features to its logits.
    """

    def __init__(self, settings: Settings, class_names: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings, self.class_names = settings, list(class_names)
        self.network = build_network(settings, len(class_names))
        self.is_warmup, self.built = False, True
        self._validation_data: tf.data.Dataset | None = None
        self._scheduled_optimizer_id: int | None = None
        self._compute_logits = tf.function(
            lambda features: self.compute_branches(features, training=False)[0][1],
            input_signature=[tf.TensorSpec((None, None, *self.network.input_shape[1:]))],
            autograph=False,
        )

    @property
    def step_count(self) -> int:
        return int(self.optimizer.iterations.numpy())

    @property
    def state_variables(self) -> list[keras.Variable]:
        """All that training changes, in the order of a checkpoint."""
        return [*self.network.variables, *self.optimizer.variables]

    def compile_default(self) -> None:
        """Compile with the optimiser, loss and schedule of the settings."""
        settings, class_count = self.settings, len(self.class_names)
        rate, decay = settings.learning_rate, settings.weight_decay or None
        optimizer = (
            keras.optimizers.Adam(rate, weight_decay=decay)
            if settings.optimizer == "adam"
            else keras.optimizers.SGD(rate, momentum=0.9, weight_decay=decay)
        )
        optimizer.build(self.trainable_variables)
        metrics = [
            BalancedLogLoss(class_count, name="balanced_log_loss"),
            BalancedAccuracy(class_count, name="balanced_accuracy"),
        ]
        loss = BagLoss(class_count, settings.label_smoothing)
        self.compile(optimizer, loss, metrics=metrics, jit_compile=False)
        self._scheduled_optimizer_id = id(optimizer)

    def compute_branches(self, features: Tensor, training: bool) -> list[tuple[float, Tensor]]:
        """The loss weight and logits `[bag, window, output]` of each branch of the network."""
        windows = ops.reshape(features, (-1, *self.network.input_shape[1:]))
        branches = (
            compute_branch_logits(self.network, windows, warmup=self.is_warmup)
            if training
            else [(1.0, self._predict_in_chunks(windows))]
        )
        shape = (*ops.shape(features)[:2], self.network.output_shape[1])
        return [(weight, ops.reshape(logits, shape)) for weight, logits in branches]

    def _predict_in_chunks(self, windows: Tensor) -> Tensor:
        size = max(_CHUNK_VALUES // math.prod(windows.shape[1:]), 1)
        count = (tf.shape(windows)[0] + size - 1) // size

        def predict_chunk(index: Tensor, chunks: tf.TensorArray) -> tuple[Tensor, tf.TensorArray]:
            logits = self.network(windows[index * size : (index + 1) * size])
            return index + 1, chunks.write(index, logits)

        shape = self.network.output_shape
        chunks = tf.TensorArray(tf.float32, count, infer_shape=False, element_shape=shape)
        _, chunks = tf.while_loop(
            lambda index, _: index < count, predict_chunk, (0, chunks), parallel_iterations=1
        )
        return chunks.concat()

    def predict_logits(self, features: Tensor) -> NDArray:
        """`[bag, window, output]`: the species logits, then the detection logit if there is one."""
        return np.array(self._compute_logits(features), float)

    def _pool(self, logits: Tensor) -> Tensor:
        return pool_windows(compute_probabilities(logits, len(self.class_names)), 0, ops)

    def call(self, features: Tensor, training: bool = False) -> Tensor:
        return self._pool(self.compute_branches(features, training)[0][1])

    def compute_output_shape(self, input_shape: tuple[int, ...]) -> tuple[int, ...]:
        return input_shape[0], len(self.class_names) + 1

    def _run_step(self, data: Any, training: bool) -> dict[str, Tensor]:
        features, labels, weights = keras.utils.unpack_x_y_sample_weight(data)
        with tf.GradientTape(watch_accessed_variables=training) as tape:
            branches = self.compute_branches(features, training)
            probabilities = self._pool(branches[0][1])
            loss = sum(
                weight * self.compute_loss(features, labels, outputs, weights, training)
                for weight, outputs in (
                    branches if isinstance(self.loss, BagLoss) else [(1.0, probabilities)]
                )
            )
        if training:
            variables = self.trainable_variables
            self.optimizer.apply(tape.gradient(loss, variables), variables)
        # Keras has divided the loss by the replica count. `metrics[0]` is its tracker.
        replica_count = self.distribute_strategy.num_replicas_in_sync
        self.metrics[0].update_state(loss * replica_count, ops.shape(labels)[0])
        logs = self.compute_metrics(features, labels, probabilities, weights)
        # With several workers, Keras averages logs over axis 0, which a scalar lacks.
        is_cluster = isinstance(self.distribute_strategy, tf.distribute.MultiWorkerMirroredStrategy)
        return {name: value[None] for name, value in logs.items()} if is_cluster else logs

    def train_step(self, data: Any) -> dict[str, Tensor]:
        return self._run_step(data, training=True)

    def test_step(self, data: Any) -> dict[str, Tensor]:
        return self._run_step(data, training=False)

    def _maybe_symbolic_build(self, *args: Any, **kwargs: Any) -> None:
        """Skipped: all variables exist, and Keras's averaging of a batch over workers fails."""

    def fit(self, x: Any = None, *args: Any, callbacks: Any = None, **kwargs: Any) -> Any:
        """Keras's `fit`, which also keeps `validation_data` for calibration.

        The schedule of the settings runs over `epochs`, unless a callback sets the learning rate or
        the model was compiled with another optimiser.
        """
        self._validation_data = kwargs.get("validation_data")
        callbacks = [AverageStatistics(), *keras.tree.flatten(callbacks or [])]
        setters = keras.callbacks.LearningRateScheduler, keras.callbacks.ReduceLROnPlateau
        if self._scheduled_optimizer_id == id(self.optimizer) and not any(
            isinstance(callback, (ScheduledRate, *setters)) for callback in callbacks
        ):
            callbacks.insert(0, ScheduledRate(self.settings.learning_rate))
        if self.settings.architecture.has_warmup_epoch:
            callbacks.insert(0, WarmupEpoch())
        return super().fit(x, *args, callbacks=callbacks, **{"shuffle": False} | kwargs)

    def to_inference_model(
        self,
        calibration: Calibration | None = None,
        background: Sequence[Example] = (),
        detector: keras.Model | None = None,
    ) -> tuple[keras.Model, ModelMetadata]:
        """The functional model from waveforms or pixels to calibrated probabilities.

        Args:
            calibration: By default it is fitted on the `validation_data` of the last `fit`.
            background: Files without an insect, on which a shipped detector is refitted.
            detector: A parent run's, which replaces the shipped one.
        """
        settings, class_names = self.settings, list(self.class_names)
        calibration = calibration or calibrate_model(self, self._validation_data)
        probabilities = Probabilities(
            species=len(class_names),
            temperature=calibration.temperature,
            insect_bias=calibration.insect_bias,
            insect_scale=calibration.insect_scale,
            name="probabilities",
        )
        metadata = MODALITIES[settings.medium].pipeline.create_metadata(
            settings, [*class_names, BACKGROUND], calibration.pooling_gain
        )
        detector = MODALITIES[settings.medium].pipeline.build_detector(
            settings, background, detector
        )
        if not metadata.thresholds:
            metadata = metadata.with_thresholds(calibration.threshold)
        model = build_inference_model(self.network, settings, probabilities, detector)
        return model, metadata.with_thresholds(settings.thresholds)

    def get_config(self) -> dict[str, Any]:
        return {"settings": self.settings.to_dict(), "class_names": list(self.class_names)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(Settings(**config["settings"]), config["class_names"])


def build_model(
    settings: Settings, class_names: Sequence[str], *, load_weights: bool = True
) -> BagClassifier:
    """Build and compile a model for the datasets of `make_dataset`.

    Args:
        settings: The architecture, optimiser and seed. The seed is set for all of Keras.
        class_names: The species, without background.
        load_weights: Whether to load the pretrained weights, if `settings.pretrained`.
    """
    if len(set(class_names)) != len(class_names) or not class_names or BACKGROUND in class_names:
        raise SettingsError(
            f"class_names={list(class_names)} must be distinct species, without {BACKGROUND!r}"
        )
    keras.utils.set_random_seed(settings.seed)
    model = BagClassifier(settings, class_names)
    if load_weights:
        load_pretrained(model.network, settings)
    model.compile_default()
    return model
