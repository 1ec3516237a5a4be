"""From trained weights to the files of a run."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median
from typing import Any

from wbnet_tf.data.corpus import list_species
from wbnet_tf.data.sampling import Part
from wbnet_tf.evaluation.outcomes import build_outcome
from wbnet_tf.inference.answers import decide_answer
from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.training.calibration import (
    Calibration,
    fit_detection,
    fit_species,
    score_dataset,
    transfer_temperature,
)
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.datasets import make_scoring_dataset
from wbnet_tf.training.exemplars import create_exemplars, write_exemplars
from wbnet_tf.training.fitting import FitResult, select_validation_files
from wbnet_tf.utils.backend import keras
from wbnet_tf.workflows.lineage import write_split
from wbnet_tf.workflows.plan import Plan
from wbnet_tf.workflows.run_writer import write_run
from wbnet_tf.workflows.runs import EXEMPLARS_NAME


def finish_run(plan: Plan, result: FitResult, staging: Path, *, title: str) -> None:
    settings, splits, checkpoint = plan.settings, plan.splits, result.checkpoint
    class_count = len(splits.class_names)
    # A new model, outside the distribution strategy: the other workers have exited.
    model = BagClassifier(settings, splits.class_names)
    pipeline, val = MODALITIES[settings.medium].pipeline, select_validation_files(splits.val)
    validation, perturbed = (
        make_scoring_dataset(Part(examples, val.class_names), settings, sort=True)
        for examples in (val, pipeline.perturb_examples(val, settings))
    )
    # Confidence needs weights that have not learnt the validation part.
    model.set_weights(checkpoint.best_weights)
    files, copies = score_dataset(model, validation), score_dataset(model, perturbed)
    calibration = fit_species(files + copies, class_count, fit_detection(model, files))
    # The refit shifts the detection logit and rescales the others.
    model.set_weights(result.weights)
    if result.epoch != checkpoint.best_epoch:
        detection = fit_detection(model, score_dataset(model, validation))
        calibration = replace(
            transfer_temperature(calibration, copies, score_dataset(model, perturbed), class_count),
            insect_bias=detection.insect_bias,
            insect_scale=detection.insect_scale,
        )
    examples = splits.select("train", "val")
    write_exemplars(staging / EXEMPLARS_NAME, create_exemplars(model, examples))
    background = [example for example in examples if not example.is_insect]
    inference_model, metadata = model.to_inference_model(calibration, background)
    metadata = pipeline.fit_metadata(metadata, examples)
    if metadata.has_detector:  # For `metrics.json`, which reports the values in effect.
        calibration = replace(calibration, threshold=median(metadata.thresholds.values()))
    metrics = {
        "training_s": checkpoint.elapsed_s,
        "best_epoch": checkpoint.best_epoch,
        "saved_epoch": result.epoch,
        "history": checkpoint.history,
    }
    write_fitted_run(plan, model, calibration, inference_model, metadata, staging, title, metrics)


def write_fitted_run(
    plan: Plan,
    model: BagClassifier,
    calibration: Calibration,
    inference_model: keras.Model,
    metadata: ModelMetadata,
    staging: Path,
    title: str,
    metrics: Mapping[str, Any],
) -> None:
    """Score the test part and write every file. `metrics` are further keys of `metrics.json`."""
    settings, splits, test, outcomes = plan.settings, plan.splits, plan.splits.test, None
    if settings.architecture.is_frozen:  # Cached features are much faster than the TFLite file.
        logits = [
            file.logits for file in score_dataset(model, make_scoring_dataset(test, settings))
        ]
        pairs = zip(test, calibration.pool_files(logits, len(splits.class_names)), strict=True)
        outcomes = [
            build_outcome(example, decide_answer(row, None, metadata), metadata)
            for example, row in pairs
        ]
    stored_settings = settings.to_dict()
    if splits.follows_data:
        del stored_settings["split"]
    figures = MODALITIES[settings.medium].figures
    write_split(staging, splits, plan.parent)
    write_run(
        staging,
        title=title,
        model=inference_model,
        metadata=metadata,
        settings=stored_settings,
        sources=dict(plan.sources),
        examples=test,
        species=sorted({*list_species(splits.corpus.examples), *splits.class_names}),
        outcomes=outcomes,
        metrics={
            "split": splits.describe(),
            "notes": splits.notes,
            "shortcut": figures.measure_shortcuts(splits.select("train", "val"), test),
            "calibration": asdict(calibration),
            "job": plan.job_digests[0],
            **metrics,
        },
    )
