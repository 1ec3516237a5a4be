// Mirrors wbnet_tf/inference/decisions.py, and the pooling of events.py.

package wbnet

import kotlin.math.exp
import kotlin.math.ln

internal const val VOTING_SHARE = 0.2

/**
 * The answer of `predict --per file`, for the probabilities of all windows of a recording.
 *
 * Pass the arrays that the model returned: a copy has no wingbeat frequency.
 */
fun ModelCard.decide(windows: List<FloatArray>): Decision {
    if (!hasDetector || windows.size == 1) return decideSpan(windows)
    val tracker = EventTracker(this)
    val events = windows.flatMap(tracker::push) + tracker.finish()
    val rows = events.flatMap { windows.slice(it.first().index..it.last().index) }.ifEmpty { windows }
    val count = countConfusableWindows(windows)
    val surplus = tracker.bestEvidence.ifEmpty { mapOf(false to windows.maxOf(::computeMargin)) }
        .maxOf { (isLowFrequency, evidence) -> evidence - computeRequiredEvidence(count, isLowFrequency) }
    val maxMargin = if (events.isEmpty()) NO_EVENT_MARGIN else Double.POSITIVE_INFINITY
    val margin = minOf(surplus, maxMargin)
    val insect = 1 / (1 + exp(-margin - computeLogit(insectThreshold)))
    val species = poolWindows(rows, poolingGain).dropLast(1)
    val pooled = species.map { insect * it / maxOf(species.sum(), EPSILON) } + (1 - insect)
    return decideAnswer(pooled, findMedianHz(rows))
}

/** The answer for one window, an event or the latest few windows, without the rule for files. */
internal fun ModelCard.decideSpan(windows: List<FloatArray>) =
    decideAnswer(poolWindows(windows, poolingGain), findMedianHz(windows))

internal fun ModelCard.detectsInsect(window: FloatArray) = 1.0 - window.last() >= insectThreshold

internal fun ModelCard.findMedianHz(windows: List<FloatArray>): Double? {
    val sorted = windows.filter(::detectsInsect).mapNotNull { measuredHz[it] }.sorted()
    return if (sorted.isEmpty()) null else (sorted[sorted.lastIndex / 2] + sorted[sorted.size / 2]) / 2
}

/** An insect is as likely as in the best window; the species are a weighted geometric mean. */
private fun poolWindows(windows: List<FloatArray>, gain: Double): List<Double> {
    if (windows.size == 1) return windows[0].map { it.toDouble() }
    val species = windows.map { row -> row.dropLast(1).map { maxOf(it.toDouble(), EPSILON) } }
    val insect = species.map { it.sum() }
    val peak = insect.max()
    val weights = insect.map { if (it >= VOTING_SHARE * peak) it else 0.0 }
    val sharpness = 1 + gain * (1 - peak / weights.sum())
    val logits = species[0].indices.map { k ->
        sharpness * species.indices.sumOf { weights[it] * ln(species[it][k]) } / weights.sum()
    }
    val shares = logits.map { exp(it - logits.max()) }
    val present = minOf(peak, 1.0)
    return shares.map { present * it / shares.sum() } + (1 - present)
}
