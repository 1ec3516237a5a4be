from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.inference import SPECIES, make_metadata

from wbnet_tf.inference.answers import decide_answer

METADATA = make_metadata()
WITH_WINGBEAT = replace(
    METADATA,
    female_wingbeat_hz=dict(zip(SPECIES, [480, 520, 450, 370], strict=True)),
    species_with_males=["An. gambiae"],
)
distributions = st.lists(st.floats(1e-6, 1), min_size=5, max_size=5).map(
    lambda values: np.float32(np.array(values) / sum(values))
)
frequencies = st.none() | st.just(np.nan) | st.floats(100, 2000)


def decide(*probabilities, wingbeat_hz=None, metadata=METADATA, **changes):
    return decide_answer(np.array(probabilities), wingbeat_hz, replace(metadata, **changes))


@given(distributions, frequencies)
def test_default_keys_keep_the_released_label_and_confidence(probabilities, wingbeat_hz):
    answer = decide_answer(probabilities, wingbeat_hz, METADATA)
    index = -1 if probabilities[-1] > 0.5 else probabilities[:-1].argmax()
    is_uncertain = index != -1 and float(probabilities[index]) < 0.6
    assert answer.label == ("uncertain" if is_uncertain else METADATA.labels[index])
    assert answer.confidence == pytest.approx(float(probabilities[index]), rel=1e-12)
    assert answer.sex is None


@given(distributions, frequencies, st.sets(st.sampled_from(SPECIES), min_size=1))
def test_candidates_are_the_fewest_selected_species_that_reach_the_mass(
    probabilities, wingbeat_hz, selected
):
    metadata = replace(WITH_WINGBEAT, selected_species=sorted(selected), insect_threshold=0)
    answer = decide_answer(probabilities, wingbeat_hz, metadata)
    shares = np.array([row.probability for row in answer.ranking]) / probabilities[:-1].sum()
    count = len(answer.candidates)
    assert {row.species for row in answer.ranking} == selected
    assert shares.sum() == pytest.approx(1)
    assert (np.diff(shares) <= 0).all()
    assert answer.candidates == answer.ranking[:count]
    assert shares[: count - 1].sum() - 1e-6 < 0.9 < shares[:count].sum() + 1e-6
    assert answer.confidence == answer.candidates[0].probability


@given(distributions, st.floats(180, 1000))
def test_unknown_prior_scales_every_probability_unless_species_are_selected(
    probabilities, wingbeat_hz
):
    closed = replace(WITH_WINGBEAT, insect_threshold=0)
    metadata = replace(closed, unknown_prior=0.1)
    expected, actual = (
        decide_answer(probabilities, wingbeat_hz, each) for each in (closed, metadata)
    )
    ratio = actual.confidence / expected.confidence
    assert 0.47 < ratio < 1
    assert dict(actual.candidates) == pytest.approx({k: v * ratio for k, v in expected.candidates})
    selected = replace(metadata, selected_species=metadata.species)
    assert decide_answer(probabilities, wingbeat_hz, selected) == expected


def test_species_without_a_neighbour_in_frequency_is_named_only_among_few():
    def decide_label(species_count):
        names = [f"Culex {index}" for index in range(species_count)]
        metadata = replace(
            make_metadata(names).with_thresholds(0.75),
            female_wingbeat_hz=dict.fromkeys(names, 600) | {names[0]: 270},
            unknown_prior=0.1,
        )
        return decide_answer(np.eye(species_count + 1)[0] * 0.98, 270, metadata).label

    assert [decide_label(3), decide_label(19)] == ["Culex 0", "uncertain"]


def test_selection_has_its_own_threshold_unless_one_is_given():
    default = replace(METADATA, selected_thresholds=dict.fromkeys(SPECIES, 0.4))
    selected = replace(default, selected_species=SPECIES[:2])
    probabilities = np.array([0.55, 0.45, 0, 0, 0])
    variants = (
        default,
        selected,
        selected.with_thresholds(0.7),
        selected.with_thresholds({SPECIES[1]: 1}),
    )
    actual = [decide_answer(probabilities, None, metadata).label for metadata in variants]
    assert actual == ["uncertain", SPECIES[0], "uncertain", SPECIES[0]]


def test_a_genus_can_be_certain_without_a_species():
    answer = decide(0.5, 0.45, 0.03, 0.02, 0)
    assert (answer.label, answer.genus, len(answer.candidates)) == ("uncertain", "Aedes", 2)
    assert decide(0.5, 0.05, 0.45, 0, 0).genus is None
    assert decide(0.1, 0.1, 0.1, 0.7, 0).genus == "Culex"


def test_background_has_no_candidates():
    answer = decide(0.3, 0, 0, 0, 0.7, wingbeat_hz=480, metadata=WITH_WINGBEAT)
    assert (answer.label, answer.candidates, answer.genus, answer.sex) == (
        "background",
        (),
        None,
        None,
    )
    assert answer.detection_probability == pytest.approx(0.3)


def test_selection_raises_probabilities_less_if_a_species_is_unknown():
    probabilities, selected = (0.3, 0.4, 0.2, 0.1, 0), ["Ae. aegypti", "C. pipiens"]
    answer = decide(*probabilities, selected_species=selected)
    assert (answer.label, answer.confidence) == ("Ae. aegypti", pytest.approx(0.75))
    answer = decide(*probabilities, selected_species=selected, unknown_species_count=1)
    assert (answer.label, answer.confidence) == ("uncertain", pytest.approx(0.3 / 0.65))
    assert decide(0, 1, 0, 0, 0, selected_species=selected).confidence == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("wingbeat_hz", "sex", "label"),
    [
        (480, "female", "Ae. aegypti"),
        (720, "male", "uncertain"),
        (595, None, "Ae. aegypti"),
        (190, None, "uncertain"),
        (None, None, "Ae. aegypti"),
    ],
)
def test_frequency_gives_the_sex_and_widens_where_untrained(wingbeat_hz, sex, label):
    answer = decide(0.97, 0.01, 0.01, 0.01, 0, wingbeat_hz=wingbeat_hz, metadata=WITH_WINGBEAT)
    assert (answer.sex, answer.label) == (sex, label)
    assert (len(answer.candidates) == 1) == (wingbeat_hz in (480, None))


def test_labels_that_state_a_sex_give_it():
    metadata = make_metadata(["Ae. aegypti male", "C. tarsalis male", "C. tarsalis female"])
    assert decide(0.45, 0.45, 0.1, 0, metadata=metadata).sex == "male"
    assert decide(0.1, 0.2, 0.7, 0, metadata=metadata).sex == "female"
