"""`train --from RUN --keep-species`: from a parent run and new examples to the files of a run."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.models.detector import find_detectors
from wbnet_tf.models.network import NETWORK_NAME
from wbnet_tf.training.calibration import Calibration
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.exemplars import read_exemplars, write_exemplars
from wbnet_tf.training.teaching import HeadFitter
from wbnet_tf.training.transfer import transfer_weights
from wbnet_tf.utils.progress import logger
from wbnet_tf.workflows.finish import write_fitted_run
from wbnet_tf.workflows.keras_model import load_model_and_metadata
from wbnet_tf.workflows.plan import Plan
from wbnet_tf.workflows.runs import EXEMPLARS_NAME, Run


def teach_run(plan: Plan, parent: Run, staging: Path, *, title: str) -> None:
    settings, splits, start_s = plan.settings, plan.splits, time.monotonic()
    parent_model, parent_metadata = load_model_and_metadata(parent)
    model, layer = (
        BagClassifier(settings, splits.class_names),
        parent_model.get_layer("probabilities"),
    )
    transfer_weights(
        parent_model.get_layer(NETWORK_NAME),
        parent_metadata.species,
        model.network,
        model.class_names,
    )
    calibration = Calibration(
        layer.temperature,
        layer.insect_bias,
        layer.insect_scale,
        getattr(parent_metadata, "pooling_gain", 0.0),
        median(parent_metadata.thresholds.values()),
    )
    logger.info("Refitting the last layers")
    is_known = [name in splits.kept_species for name in model.class_names]
    exemplars = read_exemplars(parent.path / EXEMPLARS_NAME, model, splits.kept_species)
    fitter = HeadFitter(model, is_known, splits.train, exemplars)
    calibration = fitter.fit(splits.val, calibration)
    write_exemplars(staging / EXEMPLARS_NAME, fitter.exemplars)
    metrics: dict[str, Any] = {"training_s": time.monotonic() - start_s}

    logger.info("Exporting and scoring")
    examples = splits.select("train", "val")
    background = [example for example in examples if not example.is_insect]
    inference_model, metadata = model.to_inference_model(
        calibration, background, *find_detectors(parent_model)
    )
    if background and not metadata.has_detector:
        note = "The background files were not learnt: --keep-species keeps the parent's detection."
        logger.warning("%s", note)
        metrics["notes"] = [*splits.notes, note]
    metadata = MODALITIES[settings.medium].pipeline.fit_metadata(metadata, examples)
    names = dict(zip(parent_metadata.species, splits.kept_species, strict=True))
    metadata = merge_metadata(parent_metadata, metadata, names).with_thresholds(settings.thresholds)
    write_fitted_run(plan, model, calibration, inference_model, metadata, staging, title, metrics)


def merge_metadata(
    parent: ModelMetadata, fitted: ModelMetadata, names: Mapping[str, str]
) -> ModelMetadata:
    """`parent` with the labels of `fitted`, and its values where `parent` has none.

    `names` maps each species of `parent` to its label in `fitted`.
    """

    def rename_keys(values: Mapping[str, float]) -> dict[str, float]:
        return {names[name]: value for name, value in values.items()}

    frequencies_hz = fitted.female_wingbeat_hz | rename_keys(parent.female_wingbeat_hz)
    with_males = {*fitted.species_with_males, *map(names.__getitem__, parent.species_with_males)}
    new_thresholds = {
        name: value
        for name, value in fitted.selected_thresholds.items()
        if name not in names.values()
    }
    # The sex and the candidates would be wrong if only some species had a frequency.
    is_complete = len(frequencies_hz) == len(fitted.species)
    return replace(
        parent,
        labels=fitted.labels,
        has_detector=fitted.has_detector,
        thresholds=fitted.thresholds | rename_keys(parent.thresholds),
        selected_thresholds=new_thresholds | rename_keys(parent.selected_thresholds),
        female_wingbeat_hz=frequencies_hz if is_complete else {},
        species_with_males=sorted(with_males) if is_complete else [],
    )
