package wbnet

import java.io.IOException
import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.util.Collections
import java.util.WeakHashMap
import java.util.zip.CRC32
import java.util.zip.ZipInputStream
import org.json.JSONObject

private fun JSONObject.readStrings(key: String) =
    optJSONArray(key)?.run { List(length()) { getString(it) } }.orEmpty()

private fun <T> JSONObject.readMap(key: String, read: JSONObject.(String) -> T) =
    optJSONObject(key)?.run { keys().asSequence().associateWith { read(it) } }.orEmpty()

/**
 * A model's metadata: `wbnet.json`, in the ZIP at the end of the `.tflite` file.
 * `wbnet_tf/inference/metadata.py` documents the keys and their defaults.
 */
class ModelCard private constructor(json: JSONObject, internal val detector: ByteArray?) {
    /** The species, then `background`. */
    val labels = json.readStrings("labels")
    val species = labels.dropLast(1)
    val sampleRateHz = json.getInt("sample_rate_hz")
    val windowSamples = json.getInt("window_samples")
    val reflectPadding = json.getString("padding") == "reflect"
    val insectThreshold = json.getDouble("insect_threshold")
    val poolingGain = json.getDouble("pooling_gain")
    val hasDetector = detector != null

    /** From `export --species` or `--region`; empty for all. */
    val selectedSpecies = json.readStrings("selected_species")

    /** Those in effect, in the order of [species]. */
    val thresholds = json.readMap("selected_thresholds") { getDouble(it) }.let { overrides ->
        species.map { name ->
            overrides[name]?.takeIf { selectedSpecies.isNotEmpty() } ?: json.getJSONObject("thresholds").getDouble(name)
        }
    }

    internal val unknownSpeciesCount = json.optInt("unknown_species_count", 0)
    internal val candidateMass = json.optDouble("candidate_mass", 0.9)
    internal val genera = json.readMap("genera") { getString(it) }
    internal val sexes = json.readMap("sexes") { getString(it) }
    internal val genusThreshold = json.optDouble("genus_threshold", 0.9)
    internal val sexThreshold = json.optDouble("sex_threshold", 0.8)
    internal val femaleWingbeatHz = json.readMap("female_wingbeat_hz") { getDouble(it) }
    internal val maleWingbeatRatio = json.optDouble("male_wingbeat_ratio", 1.45)
    internal val wingbeatLogSd = json.optDouble("wingbeat_log_sd", 0.12)
    internal val malePrior = json.optDouble("male_prior", 0.3)
    internal val unknownPrior = json.optDouble("unknown_prior", 0.0)
    internal val speciesWithMales = json.readStrings("species_with_males")
    internal val evidencePerLogWindow = json.optDouble("evidence_per_log_window", 0.95)

    /**
     * The detector's frequency for each array of probabilities, by identity, while the array lives.
     * [decide] takes only those arrays, but its answer depends on the frequency.
     */
    internal val measuredHz = Collections.synchronizedMap(WeakHashMap<FloatArray, Double>())

    companion object {
        private const val FORMAT_VERSION = 1
        private const val DAMAGED = "The model is damaged, or was not exported by wbnet-tf."

        fun read(file: ByteArray): ModelCard {
            val graphSize = findZipStart(file)
            val members = try {
                ZipInputStream(file.inputStream(graphSize, file.size - graphSize)).use { zip ->
                    generateSequence { zip.nextEntry }.associate { it.name to zip.readBytes() }
                }
            } catch (error: IOException) {
                throw IllegalArgumentException(DAMAGED, error)
            }
            fun readMember(name: String) = requireNotNull(members[name]) { DAMAGED }

            val json = JSONObject(readMember("wbnet.json").decodeToString())
            require(json.getInt("format_version") <= FORMAT_VERSION) {
                "The model was made by a newer wbnet-tf. Update these classes."
            }
            val checksum = CRC32().apply { update(file, 0, graphSize) }.value
            require(checksum == json.getLong("checksum")) { DAMAGED }
            val hasDetector = json.optBoolean("has_detector", false)
            return ModelCard(json, if (hasDetector) readMember("detector.tflite") else null)
        }

        /** Found from the ZIP's last record, because `ZipFile` cannot open an asset. */
        private fun findZipStart(file: ByteArray): Int {
            val bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN)
            val end = file.size - 22
            require(end > 0 && bytes.getInt(end) == 0x06054b50) { DAMAGED }
            val directory = end - bytes.getInt(end + 12)
            require(directory in 0..end - 46) { DAMAGED }
            val start = directory - bytes.getInt(end + 16) + bytes.getInt(directory + 42)
            require(start in 0..directory) { DAMAGED }
            return start
        }
    }
}
