import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from support.inference import make_metadata

from wbnet_tf.inference.events import find_events, iter_event_candidates, pool_file
from wbnet_tf.inference.scores import WindowScores

METADATA = replace(make_metadata(["a", "b"]), has_detector=True, evidence_per_log_window=1.0)
windows = st.lists(
    st.tuples(st.integers(-60, 60).map(lambda tenths: tenths / 10 + 0.05), st.floats(180, 1000)),
    min_size=1,
    max_size=60,
)


def make_scores(logits, wingbeat_hz=500.0, shares=0.7):
    insect, starts_s = expit(np.array(logits, float)), 2.0 * np.arange(len(logits))
    rows = np.column_stack([insect * shares, insect * (1 - np.array(shares)), 1 - insect])
    bounds_s = np.column_stack([starts_s, starts_s + 2])
    return WindowScores(bounds_s, rows, np.where(insect >= 0.5, wingbeat_hz, np.nan), 0)


def get_ranges(events):
    return [(event.start, event.stop) for event in events]


@pytest.mark.parametrize(
    ("wingbeat_hz", "expected"),
    [
        ([400, 410, 405, 600, 610, 590], [(0, 3), (3, 6)]),
        ([400, 410, 800, 405, 400, 410], [(0, 6)]),
        ([400, 410, 420, 430, 440, 450], [(0, 6)]),
    ],
    ids=["step", "outlier", "drift"],
)
def test_only_a_lasting_frequency_step_splits_an_event(wingbeat_hz, expected):
    assert get_ranges(find_events(make_scores([4] * 6, wingbeat_hz), METADATA)) == expected


@pytest.mark.parametrize(("count", "expected"), [(1, True), (19, True), (21, False), (300, False)])
def test_longer_file_needs_more_evidence(count, expected):
    pooled, wingbeat_hz = pool_file(make_scores([math.log(20)] + [-0.5] * (count - 1)), METADATA)
    assert (pooled[-1] < 0.5) == expected
    assert wingbeat_hz == (500 if expected else None)
    assert pooled[0] > pooled[1]


@pytest.mark.parametrize(("other_logit", "expected"), [(-5, [(100, 101)]), (-0.5, [])])
def test_brief_fly_by_counts_in_a_long_quiet_file_but_not_among_near_misses(other_logit, expected):
    logits = np.full(300, float(other_logit))
    logits[99:102] = -0.5, 2, -0.5
    scores = make_scores(logits)
    assert get_ranges(find_events(scores, METADATA)) == expected
    assert (pool_file(scores, METADATA)[0][-1] < 0.5) == bool(expected)


def test_weak_detection_is_no_event_and_does_not_vote():
    logits, shares = np.full(60, -5.0), np.full(60, 0.01)
    logits[[20, 21, 50]], shares[20:22] = (4, 4, 1), 0.9
    scores = make_scores(logits, shares=shares)
    assert get_ranges(find_events(scores, METADATA)) == [(20, 22)]
    pooled, _ = pool_file(scores, METADATA)
    assert pooled[0] / pooled[1] == pytest.approx(9)

    released = replace(METADATA, has_detector=False)
    assert get_ranges(find_events(scores, released)) == [(20, 22), (50, 51)]
    assert pool_file(scores, released)[0][-1] == pytest.approx(expit(-4))


@given(windows)
def test_candidates_hold_each_detected_window_once(rows):
    logits, wingbeat_hz = np.transpose(rows)
    events = iter_event_candidates(make_scores(logits, wingbeat_hz), METADATA)
    indices = [index for event in events for index in range(event.start, event.stop)]
    assert [index for index in indices if logits[index] > 0] == np.flatnonzero(logits > 0).tolist()


@given(windows)
def test_file_with_an_insect_has_an_event(rows):
    scores = make_scores(*np.transpose(rows))
    pooled, _ = pool_file(scores, METADATA)
    assert pooled.sum() == pytest.approx(1)
    assert pooled[-1] > 0.5 or find_events(scores, METADATA)


@pytest.mark.parametrize(
    ("other_logit", "wingbeat_hz", "expected"),
    [(-0.5, 500, True), (-0.5, 250, False), (-5, 250, True)],
)
def test_low_frequency_needs_more_evidence_only_among_near_misses(
    other_logit, wingbeat_hz, expected
):
    logits = np.full(100, float(other_logit))
    logits[50:52] = 2.5
    scores = make_scores(logits, wingbeat_hz)
    assert bool(find_events(scores, METADATA)) == expected
    assert (pool_file(scores, METADATA)[0][-1] < 0.5) == expected


@given(windows)
def test_every_event_at_a_low_frequency_is_also_one_at_a_high_frequency(rows):
    logits = np.transpose(rows)[0]
    low, high = (get_ranges(find_events(make_scores(logits, hz), METADATA)) for hz in (250, 500))
    assert set(low) <= set(high)
