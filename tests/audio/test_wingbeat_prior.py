import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wbnet_tf.audio.cache import load_clips
from wbnet_tf.audio.pipeline import create_metadata, fit_metadata
from wbnet_tf.audio.synthetic import synthesize_fly_by, write_wav
from wbnet_tf.audio.wingbeat_prior import fit_female_frequency
from wbnet_tf.config.settings import Settings
from wbnet_tf.data.annotations import Annotation
from wbnet_tf.data.corpus import Example


@given(st.floats(220, 640), st.sampled_from([0, 0.3, 0.75]), st.integers(0, 99))
def test_recovers_female_frequency_without_labels(female_hz, male_share, seed):
    rng = np.random.default_rng(seed)
    frequencies_hz = female_hz * np.where(rng.random(200) < male_share, 1.45, 1)
    frequencies_hz *= np.exp(rng.normal(0, 0.05, 200))
    frequencies_hz[:10] = rng.uniform(180, 1000, 10)
    actual = fit_female_frequency(frequencies_hz, [""] * 200, 1.45)
    assert actual == (pytest.approx(female_hz, rel=0.04), male_share > 0)


@pytest.mark.parametrize(("sex", "expected"), [("male", (400, True)), ("female", (580, False))])
def test_sex_labels_identify_a_single_mode(sex, expected):
    assert fit_female_frequency(np.full(20, 580.0), [sex] * 20, 1.45) == expected


def test_metadata_gets_each_species_frequency(tmp_path):
    rng, examples = np.random.default_rng(0), []
    for label, sex, hz in [("Ae. aegypti", "F", 560), ("Cx. pipiens", "male", 520)]:
        write_wav(path := tmp_path / f"{hz}.wav", synthesize_fly_by(rng, hz, 6))
        annotation = Annotation(str(path), label, columns={"sex": sex})
        examples.append(Example(annotation, *load_clips([str(path)]), label))
    metadata = create_metadata(Settings(), ["Ae. aegypti", "Cx. pipiens", "background"], 0)
    actual = fit_metadata(metadata, examples)
    expected = {"Ae. aegypti": 560, "Cx. pipiens": 520 / 1.45}
    assert actual.female_wingbeat_hz == pytest.approx(expected, rel=0.03)
    assert actual.species_with_males == ["Cx. pipiens"]
