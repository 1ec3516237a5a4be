"""Events and a file's answer, from window scores. The page and the Kotlin classes mirror this.

With a detector, the evidence of some windows is the sum of their logits above the threshold's.
The best false event in `n` confusable windows grows as `ln(n)`, so the required evidence does too.
"""

import math
from collections.abc import Iterator
from statistics import median

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.inference.decisions import detect_insects, pool_windows
from wbnet_tf.inference.metadata import AudioMetadata
from wbnet_tf.inference.scores import WindowScores

# An event continues across this many windows without an insect.
EVENT_GAP_WINDOWS = 1
# The evidence that an event needs follows from this many of the latest windows,
EVENT_CONTEXT_WINDOWS = 150
# and stops growing at this many confusable ones.
EVENT_HORIZON_WINDOWS = 40
# A near miss has this share of the threshold, and neither it nor a neighbour is detected.
NEAR_MISS_SHARE = 0.6
# Plain noise gives up to this many a window. Each further one stands for many confusable windows.
NOISE_NEAR_MISS_RATE, WINDOWS_PER_NEAR_MISS, MIN_CONFUSABLE_WINDOWS = 0.015, 20, 5
# Flies, bees, voices and engines are mostly below this frequency, and most mosquitoes are above it.
# On validation recordings, a detection there is about this many times as likely to be false.
LOW_FREQUENCY_HZ, LOW_FREQUENCY_FALSE_RATIO = 340, 10
# The margin of a file without an event is at most this, so that it is background.
NO_EVENT_MARGIN = -0.01
# Frequencies that differ by more than this ratio belong to different mosquitoes.
FREQUENCY_STEP_RATIO = 1.12
# A step is measured from the median of up to this many of the event's latest detected windows.
FREQUENCY_HISTORY_WINDOWS = 5
# float32 does not resolve probabilities nearer to 1.
MIN_PROBABILITY = 1e-5


def _compute_logit(probability: NDArray | float) -> NDArray:
    clipped = np.clip(np.asarray(probability, float), MIN_PROBABILITY, 1 - MIN_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def _compute_margins(probabilities: NDArray, metadata: AudioMetadata) -> NDArray:
    return _compute_logit(1 - probabilities[:, -1]) - _compute_logit(metadata.insect_threshold)


def compute_evidence(probabilities: NDArray, metadata: AudioMetadata) -> float:
    """The evidence of `[window, label]`. Undetected windows add nothing."""
    return float(np.maximum(_compute_margins(probabilities, metadata), 0).sum())


def _count_confusable_windows(probabilities: NDArray, metadata: AudioMetadata) -> float:
    """How many of the consecutive windows `[window, label]` could have given a false event."""
    is_detected = detect_insects(probabilities, metadata)
    is_near = 1 - probabilities[1:-1, -1] >= NEAR_MISS_SHARE * metadata.insect_threshold
    is_near &= ~(is_detected[:-2] | is_detected[1:-1] | is_detected[2:])
    excess = max(int(is_near.sum()) - NOISE_NEAR_MISS_RATE * len(probabilities), 0)
    return min(len(probabilities), MIN_CONFUSABLE_WINDOWS + WINDOWS_PER_NEAR_MISS * excess)


def _compute_surplus(
    scores: WindowScores, event: slice, confusable_count: float, metadata: AudioMetadata
) -> float:
    """The evidence of `event`, less what `confusable_count` windows require at its frequency."""
    wingbeat_hz = _get_median_hz(scores.wingbeat_hz[event])
    if wingbeat_hz is not None and wingbeat_hz < LOW_FREQUENCY_HZ:
        excess = max(confusable_count - MIN_CONFUSABLE_WINDOWS, 0)
        confusable_count += (LOW_FREQUENCY_FALSE_RATIO - 1) * excess
    required = metadata.evidence_per_log_window * math.log(confusable_count)
    return compute_evidence(scores.probabilities[event], metadata) - required


def _get_median_hz(wingbeat_hz: NDArray) -> float | None:
    measured_hz = [hz for hz in wingbeat_hz.tolist() if hz > 0]
    return median(measured_hz) if measured_hz else None


def _is_frequency_step(history_hz: NDArray, first_hz: float, second_hz: float) -> bool:
    """Whether two consecutive windows agree with each other, and neither with `history_hz`."""
    limit, usual_hz = math.log(FREQUENCY_STEP_RATIO), np.median(history_hz)
    distances = (abs(math.log(hz / usual_hz)) for hz in (first_hz, second_hz))
    return abs(math.log(first_hz / second_hz)) <= limit < min(distances)


def iter_event_candidates(scores: WindowScores, metadata: AudioMetadata) -> Iterator[slice]:
    """Yield the range of windows of each event, whatever its evidence. None crosses a gap."""
    starts_s, ends_s = scores.bounds_s.T
    segments = np.cumsum(np.r_[False, starts_s[1:] > ends_s[:-1]])
    indices = np.flatnonzero(detect_insects(scores.probabilities, metadata))
    is_break = (np.diff(indices) > EVENT_GAP_WINDOWS + 1) | (np.diff(segments[indices]) > 0)
    for run in np.split(indices, np.flatnonzero(is_break) + 1) if len(indices) else ():
        first, wingbeat_hz = 0, scores.wingbeat_hz[run]
        for position in range(2, len(run) - 1) if metadata.has_detector else ():
            history_hz = wingbeat_hz[max(first, position - FREQUENCY_HISTORY_WINDOWS) : position]
            if (
                len(history_hz) > 1
                and run[position + 1] == run[position] + 1
                and _is_frequency_step(history_hz, *wingbeat_hz[position : position + 2])
            ):
                yield slice(int(run[first]), int(run[position - 1]) + 1)
                first = position
        yield slice(int(run[first]), int(run[-1]) + 1)


def find_events(scores: WindowScores, metadata: AudioMetadata) -> list[slice]:
    """Return the range of windows of each event."""

    def has_enough_evidence(event: slice) -> bool:
        # The windows that a stream has read by the time that the event has ended.
        end = event.stop + EVENT_GAP_WINDOWS + 1
        context = scores.probabilities[:end][-EVENT_CONTEXT_WINDOWS:]
        count = min(_count_confusable_windows(context, metadata), EVENT_HORIZON_WINDOWS)
        return _compute_surplus(scores, event, count, metadata) >= 0

    events = iter_event_candidates(scores, metadata)
    return list(filter(has_enough_evidence, events) if metadata.has_detector else events)


def pool_span(
    scores: WindowScores, span: slice | NDArray, metadata: AudioMetadata
) -> tuple[NDArray, float | None]:
    """Return the probabilities `[label]` of some windows, and their median measured frequency."""
    rows = scores.probabilities[span]
    pooled = rows[0] if len(rows) == 1 else pool_windows(rows, metadata.pooling_gain)
    return pooled, _get_median_hz(scores.wingbeat_hz[span])


def pool_file(scores: WindowScores, metadata: AudioMetadata) -> tuple[NDArray, float | None]:
    """Like `pool_span` for a whole file. The frequency is None without a detector or an insect."""
    if not metadata.has_detector:
        return pool_span(scores, slice(None), metadata)[0], None
    if len(scores.bounds_s) == 1:
        return pool_span(scores, slice(None), metadata)
    events = find_events(scores, metadata)
    pooled, wingbeat_hz = pool_span(scores, np.r_[*events] if events else slice(None), metadata)
    count = _count_confusable_windows(scores.probabilities, metadata)
    margin = max(
        (
            _compute_surplus(scores, event, count, metadata)
            for event in iter_event_candidates(scores, metadata)
        ),
        default=_compute_margins(scores.probabilities, metadata).max()
        - metadata.evidence_per_log_window * math.log(count),
    )
    margin = margin if events else min(margin, NO_EVENT_MARGIN)
    insect = 1 / (1 + math.exp(-margin - _compute_logit(metadata.insect_threshold)))
    pooled = np.append(insect * pooled[:-1] / max(pooled[:-1].sum(), 1e-30), 1 - insect)
    return pooled, wingbeat_hz if margin >= 0 else None
