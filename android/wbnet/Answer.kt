// Mirrors wbnet_tf/inference/answers.py.

package wbnet

import kotlin.math.PI
import kotlin.math.exp
import kotlin.math.ln
import kotlin.math.pow
import kotlin.math.sqrt

const val BACKGROUND = "background"
const val UNCERTAIN = "uncertain"

internal const val EPSILON = 1e-30
private const val OUTLIER_DENSITY = 1e-3
private const val UNIFORM_SHARE = 0.1
private val UNIFORM_DENSITY = 1 / ln(1000.0 / 180)

data class Candidate(val species: String, val probability: Double)

/**
 * An answer, with the columns of `predict`.
 *
 * @property label A species, [BACKGROUND] or [UNCERTAIN].
 * @property confidence The probability of [label]; for [UNCERTAIN], of the first candidate.
 * @property candidates The species that it may be, most probable first; empty for [BACKGROUND].
 * @property genus Null unless it is certain enough; likewise [sex], "female" or "male".
 * @property wingbeatHz Null for [BACKGROUND], and for a model without a detector.
 */
data class Decision(
    val label: String,
    val confidence: Double,
    val detectionProbability: Double = Double.NaN,
    val candidates: List<Candidate> = emptyList(),
    val genus: String? = null,
    val sex: String? = null,
    val wingbeatHz: Double? = null,
)

/** The answer for the pooled probability of each label. */
internal fun ModelCard.decideAnswer(probabilities: List<Double>, wingbeatHz: Double?): Decision {
    val background = probabilities.last()
    if (1 - background < insectThreshold) return Decision(BACKGROUND, background, 1 - background)

    val all = species.zip(probabilities) { name, value -> name to maxOf(value, EPSILON) }.toMap()
    val insect = all.values.sum()
    val weights = all.filterKeys { selectedSpecies.isEmpty() || it in selectedSpecies }
    val total = weights.values.sum() + unknownSpeciesCount * insect / all.size
    val modelShares = weights.mapValues { it.value / total }
    val (shares, sex, known) =
        if (wingbeatHz == null || femaleWingbeatHz.isEmpty()) Triple(modelShares, null, 1.0)
        else applyWingbeat(modelShares, wingbeatHz)

    val ranking = shares.entries.sortedByDescending { it.value }
    val count = ranking.runningFold(0.0) { sum, it -> sum + it.value }.count { it < candidateMass }
    val candidates = ranking.take(maxOf(count, 1)).map { Candidate(it.key, insect * known * it.value) }
    val (name, confidence) = candidates.first()
    val isNamed = confidence >= thresholds[species.indexOf(name)]
    return Decision(
        label = if (isNamed) name else UNCERTAIN,
        confidence = confidence,
        detectionProbability = 1 - background,
        candidates = candidates,
        genus = if (isNamed) genera[name] else findGroup(shares, genera, genusThreshold),
        sex = (if (isNamed) sexes[name] else findGroup(shares, sexes, sexThreshold)) ?: sex,
        wingbeatHz = wingbeatHz,
    )
}

/** The probability that the species is one that the model knows. */
private fun ModelCard.computeKnownProbability(meanDensity: Double): Double {
    if (selectedSpecies.isNotEmpty()) return 1.0
    val density = meanDensity / (wingbeatLogSd * sqrt(2 * PI))
    val known = (1 - unknownPrior) * ((1 - UNIFORM_SHARE) * density / UNIFORM_DENSITY + UNIFORM_SHARE)
    return known / (known + unknownPrior)
}

/** [shares], flattened where training lacked such a sex or frequency; the sex; and [computeKnownProbability]. */
private fun ModelCard.applyWingbeat(
    shares: Map<String, Double>,
    wingbeatHz: Double,
): Triple<Map<String, Double>, String?, Double> {
    fun computeDensity(centreHz: Double) = exp(-0.5 * (ln(wingbeatHz / centreHz) / wingbeatLogSd).pow(2))

    var (female, male, seen, unseen) = List(4) { OUTLIER_DENSITY }
    var meanDensity = 0.0
    for ((name, share) in shares) {
        val centreHz = femaleWingbeatHz[name] ?: continue
        val asFemale = (1 - malePrior) * computeDensity(centreHz)
        val asMale = malePrior * computeDensity(centreHz * maleWingbeatRatio)
        meanDensity += (asFemale + asMale) / shares.size
        female += share * asFemale
        male += share * asMale
        seen += share * asFemale
        if (name in speciesWithMales) seen += share * asMale else unseen += asMale / shares.size
    }
    val novelty = unseen / (seen + unseen - OUTLIER_DENSITY)
    val uniform = 1.0 / (shares.size + unknownSpeciesCount)
    val isSure = maxOf(female, male) >= sexThreshold * (female + male)
    val sex = if (female > male) "female" else "male"
    val flattened = shares.mapValues { (1 - novelty) * it.value + novelty * uniform }
    return Triple(flattened, sex.takeIf { isSure }, computeKnownProbability(meanDensity))
}

/** The first value of [groups] whose species' [shares] reach [threshold]. */
private fun findGroup(shares: Map<String, Double>, groups: Map<String, String>, threshold: Double) =
    shares.entries.groupBy({ groups[it.key] }, { it.value }).entries
        .firstOrNull { it.key != null && it.value.sum() >= threshold }?.key
