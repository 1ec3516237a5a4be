"""Hard-negative mining: further training on the sounds that a network most nearly detects."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from detector_training.bank import SPEED_RANGES, SourceBank
from detector_training.mixtures import Recipe
from wbnet_tf.utils.backend import keras

RECIPE = Recipe(foreground_shares=(0.46, 0.4, 0.1, 0.04), peak_learning_rate=1e-3)
# A network that knows mosquitoes can learn the timbre of a fly at their lowest frequencies.
MINING_SPEED_RANGES = SPEED_RANGES | {"insect": (0.7, 1.5)}

_MINED_KINDS = ("everyday", "insect", "speech", "foreground")
_HARD_SHARE = 0.5
# A soft ranking, so that no few windows dominate.
_HARDNESS_SCALE, _HARDNESS_OFFSET = 0.65, -1


def oversample_hard_negatives(bank: SourceBank, network: keras.Model, seed: int) -> SourceBank:
    """Resample the negative rows of each kind, `_HARD_SHARE` of them by their detection logit."""
    rng, indices = np.random.default_rng(seed), np.arange(len(bank.waveforms))
    for kind in _MINED_KINDS:
        rows = np.array(bank.rows[kind])
        logits = network.predict(bank.waveforms[rows], verbose=0)["logit"][:, 0].astype(float)
        hardness = expit(_HARDNESS_SCALE * logits + _HARDNESS_OFFSET)
        weights = _HARD_SHARE * hardness / hardness.sum() + (1 - _HARD_SHARE) / len(rows)
        indices[rows] = rng.choice(rows, len(rows), p=weights)
    return replace(bank, waveforms=bank.waveforms[indices], band_power=bank.band_power[indices])
