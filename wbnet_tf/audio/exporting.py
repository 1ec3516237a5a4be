"""The `Exporting` role for sound."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wbnet_tf.audio import synthetic_negatives
from wbnet_tf.audio.cache import Clip
from wbnet_tf.audio.scoring import iter_windows
from wbnet_tf.audio.synthetic import synthesize_fly_by, write_wav
from wbnet_tf.audio.windows import pad_window
from wbnet_tf.inference.answers import decide_answer
from wbnet_tf.inference.classifier import Classifier
from wbnet_tf.inference.decisions import SMOOTHING_WINDOWS
from wbnet_tf.inference.events import find_events, pool_file, pool_span
from wbnet_tf.inference.metadata import AudioMetadata
from wbnet_tf.inference.scores import WindowScores
from wbnet_tf.utils.atomic import write_json
from wbnet_tf.utils.types import SAMPLE_RATE_HZ, Samples

RUN_PROBE_COUNT = 8
MAX_PROBE_VALUES = 1 << 22
HAS_ANDROID_APP = True

_MAX_WINGBEAT_HZ = 790  # Keeps the fifth harmonic below the Nyquist frequency.
_AUDIO_PROPERTIES = np.uint8(4)  # In the ContentProperties union of metadata_schema.fbs.
_CHECK_RATE_HZ = 44_100
_CHECK_TOLERANCE = 0.02  # In any probability of an app, whose resampler may differ.


def build_probes(metadata: AudioMetadata, count: int, sources: Sequence[Clip]) -> Samples:
    """Silence, synthetic negatives and wingbeats, then the middle window of each source."""
    rng, size = np.random.default_rng(0), metadata.window_samples
    synthetic_count = max(count // 8, count - len(sources), 1)
    negatives = synthetic_negatives.generate_negatives(
        synthetic_negatives.ALL, synthetic_count // 4, size, seed=0
    )
    wingbeats = [
        synthesize_fly_by(rng, min(hz, _MAX_WINGBEAT_HZ), size / SAMPLE_RATE_HZ)
        for hz in np.linspace(*metadata.wingbeat_band_hz, synthetic_count - len(negatives) - 1)
    ]
    recorded = [
        pad_window(clip.read(max(clip.length - size, 0) // 2, size), size, metadata.padding)
        for clip in sources
    ]
    return np.array([np.zeros(size), *negatives, *wingbeats, *recorded], np.float32)


def describe_input(metadata: AudioMetadata) -> dict[int, Any]:
    rate_and_channels = {0: np.uint32(metadata.sample_rate_hz), 1: np.uint32(1)}
    return {3: {0: _AUDIO_PROPERTIES, 1: rate_and_channels}}


def write_self_check(classifier: Classifier, directory: Path) -> Path:
    """Write `check.wav` (noise, then two synthetic fly-bys) and its answers; return its path."""
    rng, path = np.random.default_rng(0), directory / "check.wav"
    noise = rng.normal(0, 0.02, 3 * _CHECK_RATE_HZ // 2)
    fly_bys = [synthesize_fly_by(rng, hz, 2.5, _CHECK_RATE_HZ) for hz in (380, 600)]
    write_wav(path, np.concatenate([noise, *fly_bys]), _CHECK_RATE_HZ)
    # An app scores each window without its neighbours, so it skips fewer than `predict` does.
    metadata, parts = classifier.audio_metadata, iter_windows(path, classifier)
    scores = WindowScores.concatenate(
        [replace(part, probabilities=classifier.classify(inputs)[0]) for inputs, part in parts]
    )

    def describe_answer(pooled: Samples, wingbeat_hz: float | None) -> dict[str, object]:
        answer = decide_answer(pooled, wingbeat_hz, metadata)
        fields = {name: getattr(answer, name) for name in ("label", "confidence", "genus", "sex")}
        candidates = [candidate.species for candidate in answer.candidates]
        return fields | {"candidates": candidates, "wingbeat_hz": wingbeat_hz}

    def describe_span(span: slice) -> dict[str, object]:
        bounds_s = scores.bounds_s[span].tolist()
        times = {"start_s": bounds_s[0][0], "end_s": bounds_s[-1][1]}
        return times | describe_answer(*pool_span(scores, span, metadata))

    windows = []
    for stop, row in enumerate(scores.probabilities, 1):
        smoothed = describe_span(slice(max(stop - SMOOTHING_WINDOWS, 0), stop))
        windows.append(
            describe_span(slice(stop - 1, stop))
            | {"probabilities": row.tolist()}
            | {f"smoothed_{name}": smoothed[name] for name in ("label", "confidence")}
        )
    answers = {
        "windows": windows,
        "events": list(map(describe_span, find_events(scores, metadata))),
        "file": describe_answer(*pool_file(scores, metadata)),
    }
    write_json(
        directory / "check.json",
        {"labels": metadata.labels, "tolerance": _CHECK_TOLERANCE, **answers},
    )
    return path
