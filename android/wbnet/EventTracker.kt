// Mirrors wbnet_tf/inference/events.py, for a stream.

package wbnet

import kotlin.math.abs
import kotlin.math.ln

private const val EVENT_GAP_WINDOWS = 1
private const val EVENT_CONTEXT_WINDOWS = 150
private const val EVENT_HORIZON_WINDOWS = 40.0
private const val NEAR_MISS_SHARE = 0.6
private const val NOISE_NEAR_MISS_RATE = 0.015
private const val WINDOWS_PER_NEAR_MISS = 20
private const val MIN_CONFUSABLE_WINDOWS = 5
private const val LOW_FREQUENCY_HZ = 340
private const val LOW_FREQUENCY_FALSE_RATIO = 10
internal const val NO_EVENT_MARGIN = -0.01
private const val FREQUENCY_STEP_RATIO = 1.12
private const val FREQUENCY_HISTORY_WINDOWS = 5
private const val MIN_PROBABILITY = 1e-5

/** Consecutive windows' probabilities, each with its index in the stream. */
internal typealias Span = List<IndexedValue<FloatArray>>

internal fun computeLogit(probability: Double) =
    probability.coerceIn(MIN_PROBABILITY, 1 - MIN_PROBABILITY).let { ln(it / (1 - it)) }

internal fun ModelCard.computeMargin(window: FloatArray) =
    computeLogit(1.0 - window.last()) - computeLogit(insectThreshold)

/** How many of some consecutive windows could have given a false event. */
internal fun ModelCard.countConfusableWindows(windows: List<FloatArray>): Double {
    val nearMissCount = windows.windowed(3).count { neighbours ->
        1.0 - neighbours[1].last() >= NEAR_MISS_SHARE * insectThreshold && neighbours.none { detectsInsect(it) }
    }
    val excess = maxOf(nearMissCount - NOISE_NEAR_MISS_RATE * windows.size, 0.0)
    return minOf(windows.size.toDouble(), MIN_CONFUSABLE_WINDOWS + WINDOWS_PER_NEAR_MISS * excess)
}

/** The evidence that an event needs among [confusableCount] windows. */
internal fun ModelCard.computeRequiredEvidence(confusableCount: Double, isLowFrequency: Boolean): Double {
    val excess = if (isLowFrequency) maxOf(confusableCount - MIN_CONFUSABLE_WINDOWS, 0.0) else 0.0
    return evidencePerLogWindow * ln(confusableCount + (LOW_FREQUENCY_FALSE_RATIO - 1) * excess)
}

/** Groups windows into events. [push] and [finish] return the event that ended, if it is kept. */
internal class EventTracker(private val card: ModelCard) {
    private val pending = mutableListOf<IndexedValue<FloatArray>>() // From the open event's start.
    private val detected = mutableListOf<IndexedValue<FloatArray>>()
    private val recent = ArrayDeque<IndexedValue<FloatArray>>() // The context, and the look-ahead.
    private var windowCount = 0

    /** Of any event, kept or not, by whether its frequency is low. */
    val bestEvidence = mutableMapOf<Boolean, Double>()

    /** No later event includes a window before this one. */
    val firstPendingIndex get() = detected.firstOrNull()?.index ?: windowCount

    /** The start of the open event, once it is sure to be kept. Its last window may still split off. */
    fun findConfirmedSpan(): Span? {
        val last = detected.getOrNull(detected.size - 2) ?: return null
        val span = pending.takeWhile { it.index <= last.index }
        // Later windows can still lower its median frequency.
        return span.takeIf { hasEvidence(it, EVENT_HORIZON_WINDOWS, isLowFrequency = true) }
    }

    fun push(probabilities: FloatArray): List<Span> {
        val window = IndexedValue(windowCount++, probabilities)
        recent.addLast(window)
        if (recent.size > 2 * EVENT_CONTEXT_WINDOWS) recent.removeAt(0)
        if (card.detectsInsect(probabilities)) detected += window
        val last = detected.lastOrNull() ?: return emptyList()
        pending += window
        return when {
            window.index - last.index > EVENT_GAP_WINDOWS -> finish()
            window === last && endsWithFrequencyStep() -> closeEvent(detected.size - 2)
            else -> emptyList()
        }
    }

    fun finish() = if (detected.isEmpty()) emptyList() else closeEvent(detected.size)

    /** Whether the last two detected windows agree with each other, and not with the earlier ones. */
    private fun endsWithFrequencyStep(): Boolean {
        val history = detected.takeLast(FREQUENCY_HISTORY_WINDOWS + 2).dropLast(2).map { it.value }
        if (history.size < 2) return false
        val (first, second) = detected.takeLast(2)
        val (usualHz, firstHz, secondHz) = listOf(history, listOf(first.value), listOf(second.value))
            .map { card.findMedianHz(it) ?: return false }
        fun differ(a: Double, b: Double) = abs(ln(a / b)) > ln(FREQUENCY_STEP_RATIO)
        return second.index == first.index + 1 &&
            !differ(firstHz, secondHz) && differ(firstHz, usualHz) && differ(secondHz, usualHz)
    }

    /** Ends the open event after [detectedCount] detected windows. The rest begin the next one. */
    private fun closeEvent(detectedCount: Int): List<Span> {
        val event = pending.takeWhile { it.index <= detected[detectedCount - 1].index }
        detected.subList(0, detectedCount).clear()
        pending.clear()
        pending += detected

        val isLowFrequency = card.findMedianHz(event.map { it.value })?.let { it < LOW_FREQUENCY_HZ } == true
        bestEvidence[isLowFrequency] = maxOf(bestEvidence[isLowFrequency] ?: 0.0, computeEvidence(event))
        val context = recent.filter { it.index <= event.last().index + EVENT_GAP_WINDOWS + 1 }
        val count = card.countConfusableWindows(context.takeLast(EVENT_CONTEXT_WINDOWS).map { it.value })
        return if (hasEvidence(event, count, isLowFrequency)) listOf(event) else emptyList()
    }

    private fun computeEvidence(event: Span) = event.sumOf { maxOf(card.computeMargin(it.value), 0.0) }

    private fun hasEvidence(event: Span, confusableCount: Double, isLowFrequency: Boolean): Boolean {
        val required = card.computeRequiredEvidence(minOf(confusableCount, EVENT_HORIZON_WINDOWS), isLowFrequency)
        return !card.hasDetector || computeEvidence(event) >= required
    }
}
