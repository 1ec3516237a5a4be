"""Teaching a trained network further examples and species, without the data that it learnt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.data.corpus import Example, list_species
from wbnet_tf.data.sampling import Part
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.training.calibration import Calibration, ScoredFile, fit_species
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.embedding import Embedder, find_head_layers
from wbnet_tf.training.exemplars import Exemplars, select_exemplars
from wbnet_tf.training.head import (
    Head,
    Regularization,
    WeightedInputs,
    add_margin,
    refit_head,
    synthesize_replay,
)
from wbnet_tf.utils.errors import SettingsError

_MAX_INPUTS_PER_CLASS = 1000  # Of each part.
# The total weight of generated replay, relative to that of the parent's exemplars.
_GENERATED_REPLAY_SHARE = 0.5
_CONSTRAINED = Regularization(penalty=0.03, kept_class_weight=3, confidence_exponent=4)
_CONSTRAINED_WITH_EXEMPLARS = Regularization(0.001, kept_class_weight=3, confidence_exponent=0)
# For examples of known classes only, which adapt the run to a device.
_ADAPTATION_WITH_EXEMPLARS = Regularization(0.01, kept_class_weight=0.3, confidence_exponent=0)
# A new class must win by up to this many logits, as long as this share of its own files still do.
_MAX_MARGIN, _MIN_RECALL = 1.5, 0.35


class HeadFitter:
    """Refits the last layers of `model`, whose `is_known` classes have a parent's weights.

    Attributes:
        exemplars: The parent's, with no rows for a new class. `fit` adds those of the examples.
    """

    def __init__(
        self,
        model: BagClassifier,
        is_known: Sequence[bool],
        train: Part,
        exemplars: Sequence[NDArray] = (),
    ) -> None:
        self._model, self._is_known, self._train = model, np.array(is_known), train
        self.exemplars: Exemplars = list(exemplars)
        self._pipeline = MODALITIES[model.settings.medium].pipeline
        is_taught = np.isin(model.class_names, list_species(train))
        # With few known classes among the examples, a fit learns to recognise their device, and
        # then gives the taught label to that device's recordings of the others.
        self._is_constrained = is_taught.sum() == 1 or (
            not all(is_known) and is_taught[self._is_known].mean() < 0.5
        )
        self._layers = find_head_layers(model)[: 1 if self._is_constrained and not exemplars else 2]
        if not self._layers:
            raise SettingsError(
                f"--keep-species does not support model={model.settings.model!r}, whose species "
                "layer is shared by several branches"
            )
        self._head = Head(*(tuple(layer.get_weights()) for layer in self._layers))
        self._embedder = Embedder(model, self._layers[-1])

    def fit(self, val: Sequence[Example], calibration: Calibration) -> Calibration:
        """Set the model's weights, fitted on both parts, and update the parent's `calibration`."""
        class_count, embed_files = len(self._is_known), self._embedder.embed_files
        train_files = embed_files(self._train, _MAX_INPUTS_PER_CLASS)
        val_files = embed_files(val, _MAX_INPUTS_PER_CLASS)
        replay = self._create_replay(train_files)
        head = self._refit(train_files, replay)
        if val_files:
            perturbed = self._pipeline.perturb_examples(val, self._model.settings)
            copies = embed_files(perturbed, _MAX_INPUTS_PER_CLASS)
            scored = [self._score_file(head, file) for file in val_files + copies]
            fitted = fit_species(scored, class_count, calibration).temperature
            # The parent's temperature counts for the classes that validation lacks.
            share = len({file.label for file in val_files}) / class_count
            temperature = fitted**share * calibration.temperature ** (1 - share)
            calibration = replace(calibration, temperature=temperature)
            head = self._refit(train_files + val_files, replay)
        for layer, weights in zip(self._layers, (head.output, head.hidden), strict=False):
            layer.set_weights(weights)
        if self.exemplars:
            files = train_files + val_files
            self.exemplars = select_exemplars(self._embedder, files, class_count, self.exemplars)
        return calibration

    def _create_replay(self, files: Sequence[ScoredFile]) -> WeightedInputs:
        settings, weight_rows = self._model.settings, self._embedder.weight_rows
        insects = [example for example in self._train if example.is_insect]
        generated = self._embedder.embed_inputs(self._pipeline.iter_replay(insects, settings))
        if not len(generated):
            self._is_constrained = False  # The constraints are fitted to generated sound.
        if self.exemplars:
            stored_count = sum(map(len, self.exemplars))
            replay = weight_rows(np.vstack([*self.exemplars, *generated]))
            stored, others = np.split(replay.weights, [stored_count])
            others = others * (_GENERATED_REPLAY_SHARE * stored.sum() / (others.sum() or 1))
            return replace(replay, weights=np.r_[stored, others])
        if len(generated):
            return weight_rows(generated)
        features = weight_rows(np.vstack([file.logits for file in files])).features
        return synthesize_replay(self._head, self._is_known, features, settings.seed)

    def _select_regularization(self) -> Regularization:
        if self._is_constrained:
            return _CONSTRAINED_WITH_EXEMPLARS if self.exemplars else _CONSTRAINED
        is_adaptation = self.exemplars and self._is_known.all()
        return _ADAPTATION_WITH_EXEMPLARS if is_adaptation else Regularization()

    def _refit(self, files: Sequence[ScoredFile], replay: WeightedInputs) -> Head:
        bags = [self._embedder.weight_rows(file.logits) for file in files]
        inputs = WeightedInputs(
            np.vstack([bag.features for bag in bags]),
            np.concatenate([bag.weights / bag.weights.sum() for bag in bags]),
        )
        labels = np.repeat([file.label for file in files], [len(file.logits) for file in files])
        regularization = self._select_regularization()
        head = refit_head(self._head, self._is_known, inputs, labels, replay, regularization)
        for index in np.flatnonzero(~self._is_known & self._is_constrained):
            means = [
                np.average(bag.features, 0, bag.weights)
                for bag, file in zip(bags, files, strict=True)
                if file.label == index
            ]
            head = add_margin(head, int(index), np.array(means), _MIN_RECALL, _MAX_MARGIN)
        return head

    def _score_file(self, head: Head, file: ScoredFile) -> ScoredFile:
        features, detection = np.hsplit(file.logits, [self._embedder.feature_count])
        return replace(file, logits=np.c_[head.compute_logits(features), detection])
