"""Recognising the folds, searches and checkpoints that version 0.2.0 stored."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from wbnet_tf.workflows.runs import STAGING_NAME, read_job
from wbnet_tf.workflows.splitting import Splits

# That version hashed these settings as JSON, in this order, whether or not they applied.
_ALWAYS_HASHED = {
    "preset": "fast", "seed": 0, "split": "recordings", "split_column": None, "group_by": None,
    "val_share": 0.15, "test_share": 0.2, "window_s": 2.048, "padding": "reflect",
    "fft_size": 1024, "hop_size": 512, "mel_bands": 80, "min_hz": 260.0, "max_hz": 960.0,
    "harmonics": (1, 2, 3), "scaling": "peaks", "model": "wbnet", "widths": (16, 24, 32, 48),
    "stem_kernel": 5, "attention": True, "keep_pitch": True, "relu_after_sum": True,
    "dense_units": 64, "dropout": 0.2, "sampling": "tonal", "batch_size": 24, "bag_size": 3,
    "background_windows": 12, "time_mask": 3, "frequency_mask": 6, "reverse": 0.5,
    "noise_mix": 0.8, "epochs": 20, "steps_per_epoch": 100, "refit_share": 1.0,
    "refit_rate_share": 1.0, "learning_rate": 3e-3, "warmup_share": 0.08, "weight_decay": 0.05,
    "label_smoothing": 0.05, "thresholds": {},
}  # fmt: skip
_HASHED_UNLESS_DEFAULT = {
    "medium": "sound", "val_split": "recordings", "frames_averaged": 1, "pretrained": False,
    "minutes": None, "patience": None, "optimizer": "adam", "schedule": "cosine",
    "image_size": 224, "crop_share": 1.0, "flip": 0.5, "balance": True, "views": 3,
}  # fmt: skip
# Its paper preset set WbNet's own settings for every model of that medium.
_PRESET_VALUES: dict[tuple[str, str], dict[str, Any]] = {
    ("sound", "paper"): {
        "widths": (64, 128, 256, 512), "stem_kernel": 7, "keep_pitch": False,
        "relu_after_sum": False, "dense_units": 128,
    },
}  # fmt: skip


def _expand_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting of that version, in its order and with its types."""
    values = _PRESET_VALUES.get((settings["medium"], settings["preset"]), {}) | dict(settings)
    expanded = {}
    for name, default in (_ALWAYS_HASHED | _HASHED_UNLESS_DEFAULT).items():
        value = values.get(name, default)
        expanded[name] = float(value) if isinstance(default, float) else value
    return expanded


def compute_released_digest(
    splits: Splits, settings: Mapping[str, Any] | None = None, parent_weights: bytes = b""
) -> str:
    """The digest of a job, or without `settings` of its data. It does not cover the groups."""
    digest = hashlib.blake2b(digest_size=12)
    if settings:
        hashed = {
            name: value
            for name, value in _expand_settings(settings).items()
            if name in _ALWAYS_HASHED or value != _HASHED_UNLESS_DEFAULT[name]
        }
        digest.update(to_json(hashed) + parent_weights)
    for example, part in zip(splits.corpus.examples, splits.parts, strict=True):
        digest.update(ascii((example.source.digest, example.label, part)).encode())
    return digest.hexdigest()


def read_stored_jobs(directory: Path) -> str:
    """Text that holds the digests of the run, folds, comparison or search in `directory`."""
    text = (read_job(directory) or "") + (read_job(directory / STAGING_NAME) or "")
    with suppress(OSError, ValueError):
        text += (directory / "search.json").read_text(encoding="utf-8")
    return text
