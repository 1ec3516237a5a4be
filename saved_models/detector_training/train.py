"""Train the detector's network."""

from collections.abc import Iterator

import numpy as np

from detector_training.bank import SourceBank
from detector_training.mixtures import MixtureRenderer, Recipe, draw_batch
from wbnet_tf.utils.backend import keras, ops
from wbnet_tf.utils.types import Tensor

_WEIGHT_DECAY = 0.05
_LOSS_WEIGHTS = {"logit": 1.0, "frequency_logits": 0.3, "attention_logits": 0.1}


def compute_detection_loss(targets: Tensor, logits: Tensor) -> Tensor:
    """Cross-entropy for `[label, label_noise]`. A noisy label's loss is at most -log(noise)."""
    log_likelihood = ops.log_sigmoid((2 * targets[:, 0] - 1) * logits[:, 0])
    noise = targets[:, 1]
    return -ops.logaddexp(log_likelihood + ops.log1p(-noise), ops.log(noise + 1e-30))


def compute_frequency_loss(density: Tensor, logits: Tensor) -> Tensor:
    """Cross-entropy over candidates. It is 0 where `density` is 0, for an unknown frequency."""
    return -ops.sum(density * ops.log_softmax(logits), axis=1)


def train_network(
    network: keras.Model,
    bank: SourceBank,
    recipe: Recipe,
    step_count: int,
    seed: int,
    batch_size: int,
) -> list[float]:
    """Train `network` in place, and return the mean loss of each tenth of the steps."""
    rng = np.random.default_rng(seed)

    def iter_batches() -> Iterator[tuple[dict, dict]]:
        while True:
            yield draw_batch(rng, bank, recipe, batch_size)

    inputs = {
        name: keras.Input(values.shape[1:], dtype=values.dtype.name, name=name)
        for name, values in next(iter_batches())[0].items()
    }
    outputs = network(MixtureRenderer(bank.waveforms)(inputs))
    trainer = keras.Model(inputs, {name: outputs[name] for name in _LOSS_WEIGHTS})
    warmup_steps = step_count // 30
    learning_rate = keras.optimizers.schedules.CosineDecay(
        0.0,
        step_count - warmup_steps,
        warmup_target=recipe.peak_learning_rate,
        warmup_steps=warmup_steps,
    )
    trainer.compile(
        keras.optimizers.AdamW(learning_rate, _WEIGHT_DECAY, global_clipnorm=2.0),
        loss=dict.fromkeys(_LOSS_WEIGHTS, compute_frequency_loss)
        | {"logit": compute_detection_loss},
        loss_weights=_LOSS_WEIGHTS,
    )
    history = trainer.fit(
        iter_batches(), epochs=10, steps_per_epoch=step_count // 10, shuffle=False, verbose=2
    )
    return history.history["loss"]
