"""The `Scoring` role for audio: every distinct channel of every window goes through the model."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wbnet_tf.audio.blocks import AudioBlock, find_distinct_channels
from wbnet_tf.audio.decode import AudioFile, iter_array_blocks
from wbnet_tf.audio.pitch import compute_varying_tonality, estimate_wingbeat_hz
from wbnet_tf.audio.windows import WindowBatch, iter_window_batches
from wbnet_tf.inference.answers import Answer, decide_answer
from wbnet_tf.inference.classifier import Classifier
from wbnet_tf.inference.decisions import detect_insects
from wbnet_tf.inference.detections import Detection, Per, build_detection
from wbnet_tf.inference.events import find_events, pool_file, pool_span
from wbnet_tf.inference.metadata import AudioMetadata
from wbnet_tf.inference.scores import WindowScores
from wbnet_tf.utils.errors import SettingsError
from wbnet_tf.utils.parallel import CPU_COUNT
from wbnet_tf.utils.types import SAMPLE_RATE_HZ, PathLike, Samples

if TYPE_CHECKING:
    from wbnet_tf.audio.cache import Clip

# Below this background probability, the model no longer ranks channels. A model that was trained
# without background is always below it.
_SATURATED_BACKGROUND = 1e-3


def score_input(
    data: PathLike | NDArray,
    classifier: Classifier,
    *,
    sample_rate_hz: float | None = None,
    with_wingbeat: bool = False,
    executor: Executor | None = None,
    on_progress: Callable[[int], None] | None = None,
    skip_undetected: bool = True,
) -> WindowScores:
    blocks, file = _open_input(data, sample_rate_hz)
    if file and on_progress:
        blocks = _report_progress(blocks, file, on_progress)
    scores = _score_blocks(blocks, classifier, skip_undetected, with_wingbeat, executor)
    return replace(scores, duration_s=file.duration_s, warning=file.warning) if file else scores


def score_source(source: Clip, classifier: Classifier) -> WindowScores:
    return _score_blocks(source.iter_blocks(), classifier, skip_undetected=False)


def iter_windows(
    data: PathLike | NDArray,
    classifier: Classifier,
    *,
    sample_rate_hz: float | None = None,
    start_s: float = 0.0,
    end_s: float = float("inf"),
) -> Iterator[tuple[Samples, WindowScores]]:
    blocks, file = _open_input(data, sample_rate_hz)
    metadata = classifier.audio_metadata
    for windows, bounds in iter_window_batches(blocks, metadata.window_samples, metadata.padding):
        starts_s, ends_s = bounds.T / SAMPLE_RATE_HZ
        if (is_selected := (starts_s >= start_s) & (ends_s <= end_s)).any():
            batch = WindowBatch(windows[is_selected], bounds[is_selected])
            inputs, scores = _score_batch(batch, classifier)
            yield inputs, replace(scores, warning=file.warning if file else None)
        if ends_s[-1] >= end_s:
            return


def _open_input(
    data: PathLike | NDArray, sample_rate_hz: float | None
) -> tuple[Iterator[AudioBlock], AudioFile | None]:
    if not isinstance(data, np.ndarray):
        file = AudioFile(data)
        return file.iter_blocks(), file
    if sample_rate_hz is None:
        raise SettingsError("sample_rate_hz is required for an array of samples")
    return iter_array_blocks(data, round(sample_rate_hz)), None


def _report_progress(
    blocks: Iterable[AudioBlock], file: AudioFile, on_progress: Callable[[int], None]
) -> Iterator[AudioBlock]:
    reported = 0
    for block in blocks:
        on_progress(file.bytes_read - reported)
        reported = file.bytes_read
        yield block


def _score_blocks(
    blocks: Iterable[AudioBlock],
    classifier: Classifier,
    skip_undetected: bool,
    with_wingbeat: bool = False,
    executor: Executor | None = None,
) -> WindowScores:
    metadata = classifier.audio_metadata

    def score(batch: WindowBatch) -> WindowScores:
        inputs, scores = _score_batch(batch, classifier, skip_undetected)
        if with_wingbeat and not metadata.has_detector:
            for index in np.flatnonzero(detect_insects(scores.probabilities, metadata)):
                pitch_hz = estimate_wingbeat_hz(inputs[index], metadata.wingbeat_band_hz)
                scores.wingbeat_hz[index] = pitch_hz
        return scores

    batches = iter_window_batches(blocks, metadata.window_samples, metadata.padding)
    head = list(islice(batches, 2))
    if len(head) == 1:
        return score(head[0])
    batches = chain(head, batches)
    if executor is None:
        return WindowScores.concatenate([score(batch) for batch in batches])
    return WindowScores.concatenate([*executor.map(score, batches, buffersize=CPU_COUNT + 1)])


def _score_batch(
    batch: WindowBatch, classifier: Classifier, skip_undetected: bool = True
) -> tuple[Samples, WindowScores]:
    """Return the selected channel of each window, `[window, sample]`, and its scores."""
    if batch.windows.shape[1] == 1:
        inputs = batch.windows[:, 0]
        probabilities, wingbeat_hz = classifier.classify(
            inputs, skip_undetected, are_consecutive=True
        )
    else:
        selections = [_select_channel(each, classifier, skip_undetected) for each in batch.windows]
        inputs, probabilities, wingbeat_hz = map(np.stack, zip(*selections, strict=True))
    wingbeat_hz[~detect_insects(probabilities, classifier.metadata)] = np.nan
    bounds_s = batch.bounds / SAMPLE_RATE_HZ
    return inputs, WindowScores(bounds_s, probabilities, wingbeat_hz, float(bounds_s[-1, 1]))


def _select_channel(
    channels: Samples, classifier: Classifier, skip_undetected: bool
) -> tuple[Samples, Samples, Samples]:
    """Return the channel that most probably holds an insect, its `[label]` and its frequency."""
    channels = channels[find_distinct_channels(channels)]
    probabilities, wingbeat_hz = classifier.classify(channels, skip_undetected)
    index = probabilities[:, -1].argmin()
    if len(ties := np.flatnonzero(probabilities[:, -1] < _SATURATED_BACKGROUND)) > 1:
        index = max(ties, key=lambda tie: compute_varying_tonality(channels[tie]).mean())
    return channels[index], probabilities[index], wingbeat_hz[index]


def pool_scores(scores: WindowScores, metadata: AudioMetadata) -> NDArray:
    return pool_file(scores, metadata)[0]


def answer_file(scores: WindowScores, metadata: AudioMetadata) -> Answer:
    return decide_answer(*pool_file(scores, metadata), metadata)


def iter_detections(
    path: str, scores: WindowScores, metadata: AudioMetadata, per: Per
) -> Iterator[Detection]:
    if per == "file":
        pooled, wingbeat_hz = pool_file(scores, metadata)
        answer = decide_answer(pooled, wingbeat_hz, metadata)
        event_count = len(find_events(scores, metadata))
        yield build_detection(path, 0.0, scores.duration_s, answer, wingbeat_hz, event_count)
        return
    windows = (slice(index, index + 1) for index in range(len(scores.bounds_s)))
    for span in find_events(scores, metadata) if per == "event" else windows:
        pooled, wingbeat_hz = pool_span(scores, span, metadata)
        wingbeat_hz = wingbeat_hz if per == "event" or metadata.has_detector else None
        start_s, end_s = float(scores.bounds_s[span][0, 0]), float(scores.bounds_s[span][-1, 1])
        answer = decide_answer(pooled, wingbeat_hz, metadata, rank_background=False)
        yield build_detection(path, start_s, end_s, answer, wingbeat_hz)
