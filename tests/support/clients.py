"""Inputs and assertions that compare the page and the Kotlin classes with Python."""

import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import wbnet_tf
from wbnet_tf.audio.decode import read_audio
from wbnet_tf.audio.synthetic import synthesize_fly_by, write_wav
from wbnet_tf.data.tables import read_table
from wbnet_tf.inference.answers import decide_answer
from wbnet_tf.inference.classifier import Classifier
from wbnet_tf.inference.decisions import detect_insects
from wbnet_tf.inference.events import find_events, pool_file, pool_span
from wbnet_tf.inference.metadata import METADATA_NAME
from wbnet_tf.inference.scores import WindowScores

_SPECIES = ["Ae. aegypti", "Ae. albopictus", "An. gambiae female", "An. gambiae male", "toString"]
_BASE = {
    "labels": [*_SPECIES, "background"],
    "thresholds": dict.fromkeys(_SPECIES, 0.6),
    "selected_thresholds": dict.fromkeys(_SPECIES[:2], 0.4),
    "insect_threshold": 0.8,
    "pooling_gain": 0.7,
    "female_wingbeat_hz": {},
    "has_detector": False,
}
_WITH_WINGBEAT = _BASE | {
    "female_wingbeat_hz": dict(zip(_SPECIES, (480, 560, 420), strict=False)),
    "species_with_males": _SPECIES[:1],
    "unknown_prior": 0.1,
    "has_detector": True,
}
METADATA_VARIANTS = [
    _BASE,
    _WITH_WINGBEAT,
    _WITH_WINGBEAT | {"selected_species": _SPECIES[:3], "unknown_species_count": 1},
]


def write_changed_model(path, **changes):
    """Write the shipped model with other values in its metadata."""
    classifier = Classifier()
    with zipfile.ZipFile(classifier.path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
        path.write_bytes(classifier.content[: archive.infolist()[0].header_offset])
    members[METADATA_NAME] = replace(classifier.metadata, **changes).to_json()
    with zipfile.ZipFile(path, "a") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_naming_model(path, **changes):
    """The shipped model with thresholds of 0, because a data set omits `uncertain` clips."""
    thresholds = dict.fromkeys(Classifier().metadata.species, 0.0)
    return write_changed_model(path, thresholds=thresholds, selected_thresholds={}, **changes)


def write_three_fly_bys(path, rate_hz=44_100):
    """One fly-by, then two in turn, between stretches of noise. It ends within a window."""
    rng, window_s = np.random.default_rng(0), Classifier().metadata.window_samples / 8000
    parts = [
        synthesize_fly_by(rng, hz, count * window_s, rate_hz)
        if hz
        else rng.normal(0, 0.01, round(count * window_s * rate_hz))
        for hz, count in [(0, 1), (480, 2), (0, 2), (380, 3), (680, 2.4)]
    ]
    write_wav(path, np.concatenate(parts), rate_hz)
    return path


def generate_recordings(metadata, *, with_gaps=False):
    """Random `WindowScores`, with runs of weak and strong windows and steps in frequency."""
    rng, recordings = np.random.default_rng(0), []
    for count in [*rng.integers(1, 12, 150), *rng.integers(30, 70, 10)]:

        def draw_runs(values, count=count):
            return np.repeat(rng.choice(values, count), rng.integers(1, 5, count))[:count]

        insect = 1 / (1 + np.exp(-rng.normal(draw_runs([-4, 1.5, 2, 6]))))[:, None]
        shares = rng.dirichlet(0.1 + rng.dirichlet([0.3] * len(metadata.species)) * 5, count)
        rows = np.hstack([insect * shares, 1 - insect]).astype(np.float32)
        wingbeat_hz = draw_runs([210, 420, 480, 700, 950]) * rng.lognormal(0, 0.04, count)
        wingbeat_hz[~detect_insects(rows, metadata) | (not metadata.has_detector)] = np.nan
        starts = np.cumsum(1 + with_gaps * (rng.random(count) < 0.1), dtype=float)
        bounds = np.column_stack([starts, starts + 1])
        recordings.append(WindowScores(bounds, rows, wingbeat_hz.astype(np.float32), count))
    return recordings


def list_windows(scores):
    """Each window as its probabilities, then its frequency or 0."""
    return np.column_stack([scores.probabilities, np.nan_to_num(scores.wingbeat_hz)]).tolist()


def assert_same_recordings(results, recordings, metadata):
    """A result is `[file's answer, [[first window, stop window, answer] for each event]]`."""
    assert {"background", "uncertain"} < {whole["label"] for whole, _ in results}
    for (whole, events), scores in zip(results, recordings, strict=True):
        assert_same_answer(whole, decide_answer(*pool_file(scores, metadata), metadata))
        spans = find_events(scores, metadata)
        assert [slice(start, stop) for start, stop, _ in events] == spans
        for (*_, answer), span in zip(events, spans, strict=True):
            assert_same_answer(answer, decide_answer(*pool_span(scores, span, metadata), metadata))


def assert_same_answer(actual, expected, tolerance=1e-5):
    """`actual` is a client's answer, as a dict; `expected` is an `Answer` or a `Detection`."""
    for key in ("label", "genus", "sex"):
        assert actual[key] == getattr(expected, key)
    candidates = {each["species"]: each["probability"] for each in actual["candidates"]}
    assert candidates == pytest.approx(dict(expected.candidates), abs=tolerance)
    assert [*candidates.values()] == sorted(candidates.values(), reverse=True)
    assert (actual["confidence"], actual["detectionProbability"]) == pytest.approx(
        (expected.confidence, expected.detection_probability), abs=tolerance
    )


def assert_dataset_matches_events(directory, rows, events, sound):
    """`directory` is a client's unpacked ZIP, and `rows` its table; `sound` is at 8 kHz."""
    for row, event in zip(rows, events, strict=True):
        assert (row["label"], row["labelled_by"]) == (event.label, "model")
        assert (row["genus"], row["sex"]) == (event.genus or "", event.sex or "")
        pairs = [each.split(":") for each in row["candidates"].split(";")]
        candidates = {name: float(probability) for name, probability in pairs}
        assert candidates == pytest.approx(dict(event.candidates), abs=0.015)
        assert float(row["source_start_s"]) == pytest.approx(event.start_s, abs=0.001)
        assert float(row["source_end_s"]) == pytest.approx(event.end_s, abs=0.001)
        assert float(row["confidence"]) == pytest.approx(event.confidence, abs=0.01)
        assert float(row["wingbeat_hz"]) == pytest.approx(event.wingbeat_hz, abs=1)
        original = sound[round(event.start_s * 8000) : round(event.end_s * 8000)]
        expected = 0.9 * original / np.abs(original).max()
        np.testing.assert_allclose(read_audio(directory / row["path"]), expected, atol=1e-4)
    inspection = wbnet_tf.inspect(directory)
    assert not inspection.unreadable
    counts = {summary.label: summary.files for summary in inspection.classes}
    assert counts == Counter(row["label"] for _, row in read_table(directory / "labels.csv", ()))
