"""From pooled probabilities to an answer. The page and the Kotlin classes mirror this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import exp, log, pi, sqrt
from typing import NamedTuple

from numpy.typing import NDArray

from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.utils.labels import BACKGROUND, UNCERTAIN

_EPSILON = 1e-30
# The density of a frequency that fits no species, relative to the peak of one that fits.
_OUTLIER_DENSITY = 1e-3
# ln(frequency) is uniform from 180 to 1,000 Hz for an unknown species, and for this share of a
# known species' detections.
_UNIFORM_DENSITY, _UNIFORM_SHARE = 1 / log(1000 / 180), 0.1


class Candidate(NamedTuple):
    species: str
    probability: float


def format_candidates(candidates: Iterable[Candidate]) -> str:
    return ", ".join(f"{species} {probability:.0%}" for species, probability in candidates)


@dataclass(frozen=True, slots=True)
class Answer:
    """`Detection` documents the fields that it shares.

    Attributes:
        ranking: Every selected species, by descending probability; for `background`, only with
            `rank_background`.
    """

    label: str
    confidence: float
    detection_probability: float
    ranking: tuple[Candidate, ...]
    candidates: tuple[Candidate, ...] = ()
    genus: str | None = None
    sex: str | None = None


def decide_answer(
    probabilities: NDArray,
    wingbeat_hz: float | None,
    metadata: ModelMetadata,
    *,
    rank_background: bool = True,
) -> Answer:
    """Decide the answer for `[label]`. A `wingbeat_hz` of None or NaN means not measured."""
    *values, background = probabilities.tolist()
    is_background = 1 - background < metadata.insect_threshold
    if is_background and not rank_background:
        return Answer(BACKGROUND, background, 1 - background, ())
    weights = {
        name: max(value, _EPSILON) for name, value in zip(metadata.species, values, strict=True)
    }
    insect = sum(weights.values())
    weights = {name: weights[name] for name in metadata.selected_species or weights}
    # A selected species that the model lacks has the mean probability of those that it knows.
    unknown = metadata.unknown_species_count * insect / len(values)
    total = sum(weights.values()) + unknown
    shares = {name: weight / total for name, weight in weights.items()}
    sex, known = None, 1.0
    if metadata.female_wingbeat_hz and wingbeat_hz is not None and wingbeat_hz > 0:
        shares, sex, known = _apply_wingbeat(shares, wingbeat_hz, metadata)

    names = sorted(shares, key=lambda name: -shares[name])
    ranking = tuple(Candidate(name, insect * known * shares[name]) for name in names)
    if is_background:
        return Answer(BACKGROUND, background, 1 - background, ranking)
    count, covered = 1, shares[names[0]]
    while count < len(names) and covered < metadata.candidate_mass:
        count, covered = count + 1, covered + shares[names[count]]
    label, confidence = ranking[0]
    if confidence >= metadata.get_threshold(label):
        genus, sex = metadata.genera.get(label), metadata.sexes.get(label, sex)
    else:
        label = UNCERTAIN
        genus = _find_group(shares, metadata.genera, metadata.genus_threshold)
        sex = _find_group(shares, metadata.sexes, metadata.sex_threshold) or sex
    return Answer(label, confidence, 1 - background, ranking, ranking[:count], genus, sex)


def _apply_wingbeat(
    shares: Mapping[str, float], wingbeat_hz: float, metadata: ModelMetadata
) -> tuple[dict[str, float], str | None, float]:
    """Return `shares`, flattened where training lacked such a sex or frequency; the sex; and the
    probability that the species is one that the model knows.
    """

    def compute_density(centre_hz: float) -> float:
        return exp(-0.5 * (log(wingbeat_hz / centre_hz) / metadata.wingbeat_log_sd) ** 2)

    female = male = seen = unseen = _OUTLIER_DENSITY
    mean_density = 0.0
    for name, share in shares.items():
        if centre_hz := metadata.female_wingbeat_hz.get(name):
            as_female = (1 - metadata.male_prior) * compute_density(centre_hz)
            as_male = metadata.male_prior * compute_density(
                centre_hz * metadata.male_wingbeat_ratio
            )
            female, male = female + share * as_female, male + share * as_male
            mean_density += (as_female + as_male) / len(shares)
            has_males = name in metadata.species_with_males
            seen += share * (as_female + as_male * has_males)
            unseen += as_male * (not has_males) / len(shares)
    novelty = unseen / (seen + unseen - _OUTLIER_DENSITY)
    uniform = 1 / (len(shares) + metadata.unknown_species_count)
    is_sure = max(female, male) >= metadata.sex_threshold * (female + male)
    return (
        {name: (1 - novelty) * share + novelty * uniform for name, share in shares.items()},
        ("female" if female > male else "male") if is_sure else None,
        _compute_known_probability(mean_density, metadata),
    )


def _compute_known_probability(mean_density: float, metadata: ModelMetadata) -> float:
    """A species with no other near its frequency gets a high share of any mosquito there."""
    if metadata.selected_species:
        return 1.0
    density = mean_density / (metadata.wingbeat_log_sd * sqrt(2 * pi))
    ratio = (1 - _UNIFORM_SHARE) * density / _UNIFORM_DENSITY + _UNIFORM_SHARE
    known = (1 - metadata.unknown_prior) * ratio
    return known / (known + metadata.unknown_prior)


def _find_group(
    shares: Mapping[str, float], groups: Mapping[str, str], threshold: float
) -> str | None:
    """The first value of `groups` whose species' `shares` reach `threshold`, which exceeds 0.5."""
    totals: dict[str, float] = {}
    for name, share in shares.items():
        if group := groups.get(name):
            totals[group] = totals.get(group, 0) + share
    return next((group for group, total in totals.items() if total >= threshold), None)
