// Mirrors wbnet_tf/inference/events.py, for a stream.
// A window is `{index, start, end, probabilities, wingbeatHz}`. `wingbeatHz` is null without an insect.

import { max, median, sum } from "../signal/samples.js";
import { EPSILON, detectInsect, poolWindows } from "./decide.js";

const EVENT_GAP_WINDOWS = 1;
const EVENT_CONTEXT_WINDOWS = 150;
const EVENT_HORIZON_WINDOWS = 40;
const NEAR_MISS_SHARE = 0.6;
const NOISE_NEAR_MISS_RATE = 0.015;
const WINDOWS_PER_NEAR_MISS = 20;
const MIN_CONFUSABLE_WINDOWS = 5;
const LOW_FREQUENCY_HZ = 340;
const LOW_FREQUENCY_FALSE_RATIO = 10;
const NO_EVENT_MARGIN = -0.01;
const FREQUENCY_STEP_RATIO = 1.12;
const FREQUENCY_HISTORY_WINDOWS = 5;
const MIN_PROBABILITY = 1e-5;

function computeLogit(probability) {
  const clipped = Math.min(Math.max(probability, MIN_PROBABILITY), 1 - MIN_PROBABILITY);
  return Math.log(clipped / (1 - clipped));
}

const computeMargin = ({ probabilities }, metadata) =>
  computeLogit(1 - probabilities.at(-1)) - computeLogit(metadata.insect_threshold);

const computeEvidence = (windows, metadata) =>
  sum(windows.map((window) => Math.max(computeMargin(window, metadata), 0)));

/** How many of some consecutive windows could have given a false event. */
function countConfusableWindows(windows, metadata) {
  const isDetected = windows.map(({ probabilities }) => detectInsect(probabilities, metadata));
  const nearMisses = windows.slice(1, -1).filter(
    ({ probabilities }, index) =>
      1 - probabilities.at(-1) >= NEAR_MISS_SHARE * metadata.insect_threshold &&
      !isDetected.slice(index, index + 3).includes(true),
  );
  const excess = Math.max(nearMisses.length - NOISE_NEAR_MISS_RATE * windows.length, 0);
  return Math.min(windows.length, MIN_CONFUSABLE_WINDOWS + WINDOWS_PER_NEAR_MISS * excess);
}

function getMedianHz(windows) {
  const measuredHz = windows.map(({ wingbeatHz }) => wingbeatHz).filter(Boolean);
  return measuredHz.length ? median(measuredHz) : null;
}

/** The evidence of `windows`, less what `confusableCount` windows require at `wingbeatHz`. */
function computeSurplus(windows, confusableCount, metadata, wingbeatHz = getMedianHz(windows)) {
  const isLow = wingbeatHz !== null && wingbeatHz < LOW_FREQUENCY_HZ;
  const excess = isLow ? Math.max(confusableCount - MIN_CONFUSABLE_WINDOWS, 0) : 0;
  const count = confusableCount + (LOW_FREQUENCY_FALSE_RATIO - 1) * excess;
  return computeEvidence(windows, metadata) - metadata.evidence_per_log_window * Math.log(count);
}

/** Whether the last two of an event's detected windows agree with each other, and not with the rest. */
function endsWithFrequencyStep(detected) {
  const history = detected.slice(-FREQUENCY_HISTORY_WINDOWS - 2, -2);
  const [first, second] = detected.slice(-2);
  if (history.length < 2 || second.index !== first.index + 1) return false;
  const usualHz = median(history.map(({ wingbeatHz }) => wingbeatHz));
  const differ = (a, b) => Math.abs(Math.log(a / b)) > Math.log(FREQUENCY_STEP_RATIO);
  const [firstHz, secondHz] = [first.wingbeatHz, second.wingbeatHz];
  return !differ(firstHz, secondHz) && differ(firstHz, usualHz) && differ(secondHz, usualHz);
}

/** `[probabilities, wingbeatHz]` of some windows: pooled, and the median of those measured. */
export function poolSpan(windows, metadata) {
  const rows = windows.map(({ probabilities }) => probabilities);
  const pooled = rows.length === 1 ? rows[0] : poolWindows(rows, metadata.pooling_gain);
  return [pooled, getMedianHz(windows)];
}

/** Groups windows into events, each an array of windows. `push` and `finish` return new events. */
export class EventTracker {
  #metadata;
  #windows = [];
  #detected = []; // The detected windows of the open event.
  #closed = []; // Events whose required evidence depends on windows that are still to come.
  #events = [];
  #judged = []; // Every event, kept or not.

  constructor(metadata) {
    this.#metadata = metadata;
  }

  /** Every window so far. */
  get windows() {
    return this.#windows;
  }

  /** No later event includes a window before this one. */
  get firstPendingIndex() {
    return (this.#closed[0] ?? this.#detected)[0]?.index ?? this.#windows.length;
  }

  /** The start of the open event, once it is sure to be kept. Its last window may still split off. */
  get confirmedWindows() {
    const settled = this.#detected.slice(0, -1);
    // Later windows can still lower its median frequency.
    const isSure = settled.length && this.#hasEvidence(settled, EVENT_HORIZON_WINDOWS, 0);
    return isSure && !this.#closed.length ? this.#fillGaps(settled) : [];
  }

  push(window) {
    if (window.start > this.#windows.at(-1)?.end) this.#close();
    this.#windows.push(window);
    if (detectInsect(window.probabilities, this.#metadata)) {
      this.#detected.push(window);
      if (this.#metadata.has_detector && endsWithFrequencyStep(this.#detected)) this.#close(-2);
    } else if (window.index - this.#detected.at(-1)?.index > EVENT_GAP_WINDOWS) {
      this.#close();
    }
    return this.#judge(false);
  }

  finish() {
    this.#close();
    return this.#judge(true);
  }

  /** Like `poolSpan` for the whole recording, after `finish`. */
  poolFile() {
    const [windows, metadata] = [this.#windows, this.#metadata];
    if (!metadata.has_detector || windows.length === 1) return poolSpan(windows, metadata);
    const [pooled, hz] = poolSpan(this.#events.length ? this.#events.flat() : windows, metadata);
    const count = countConfusableWindows(windows, metadata);
    const surplus = this.#judged.length
      ? max(this.#judged.map((event) => computeSurplus(event, count, metadata)))
      : max(windows.map((each) => computeMargin(each, metadata))) -
        metadata.evidence_per_log_window * Math.log(count);
    const maxMargin = this.#events.length ? Infinity : NO_EVENT_MARGIN;
    const margin = Math.min(surplus, maxMargin);
    const insect = 1 / (1 + Math.exp(-margin - computeLogit(metadata.insect_threshold)));
    const species = pooled.slice(0, -1);
    const scale = insect / Math.max(sum(species), EPSILON);
    return [[...species.map((value) => value * scale), 1 - insect], margin >= 0 ? hz : null];
  }

  #fillGaps(detected) {
    return this.#windows.slice(detected[0].index, detected.at(-1).index + 1);
  }

  /** Closes the open event before its detected window `end`. The rest begin the next event. */
  #close(end = Infinity) {
    const next = this.#detected.splice(end);
    if (this.#detected.length) this.#closed.push(this.#fillGaps(this.#detected));
    this.#detected = next;
  }

  #hasEvidence(windows, confusableCount, wingbeatHz) {
    const metadata = this.#metadata;
    const count = Math.min(confusableCount, EVENT_HORIZON_WINDOWS);
    return !metadata.has_detector || computeSurplus(windows, count, metadata, wingbeatHz) >= 0;
  }

  #judge(isFinished) {
    const kept = [];
    while (this.#closed.length) {
      const count = this.#closed[0].at(-1).index + EVENT_GAP_WINDOWS + 2;
      if (count > this.#windows.length && !isFinished) break;
      const event = this.#closed.shift();
      this.#judged.push(event);
      const end = Math.min(count, this.#windows.length);
      const context = this.#windows.slice(Math.max(end - EVENT_CONTEXT_WINDOWS, 0), end);
      if (this.#hasEvidence(event, countConfusableWindows(context, this.#metadata))) kept.push(event);
    }
    this.#events.push(...kept);
    return kept;
  }
}
