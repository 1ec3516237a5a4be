import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector_training.bank import WINDOW_COUNTS, generate_bank
from detector_training.mining import oversample_hard_negatives
from detector_training.mixtures import MixtureRenderer, Recipe, draw_batch
from detector_training.negatives import AMBIENT_GENERATORS, FOREGROUND_GENERATORS, generate_negative
from wbnet_tf.audio.synthesis import SOURCE_SAMPLES
from wbnet_tf.utils.backend import ops


@pytest.fixture(scope="module")
def bank():
    clips = [np.random.default_rng(0).standard_normal(24_000, np.float32)]
    recordings = dict.fromkeys(("mosquito", "everyday", "insect", "speech", "room"), clips)
    return generate_bank(recordings, dict.fromkeys(WINDOW_COUNTS, 2), seed=0, worker_count=1)


@pytest.mark.parametrize("generator", dict.fromkeys(AMBIENT_GENERATORS + FOREGROUND_GENERATORS))
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_negatives_are_finite(generator, seed):
    samples = generate_negative(np.random.default_rng(seed), (generator,))
    assert samples.shape == (SOURCE_SAMPLES,)
    assert np.isfinite(samples).all()


def test_only_positive_mixtures_contain_mosquito(bank):
    inputs, targets = draw_batch(np.random.default_rng(0), bank, Recipe(), 200)
    is_positive = targets["logit"][:, 0] == 1
    np.testing.assert_array_equal(inputs["gains"][:, -1] > 0, is_positive)
    has_frequency = is_positive & np.isin(inputs["rows"][:, -1], bank.rows["wingbeat"])
    np.testing.assert_allclose(targets["frequency_logits"].sum(axis=1), has_frequency, atol=1e-5)


def test_renderer_with_flat_channel_sums_sources(bank):
    inputs, _ = draw_batch(np.random.default_rng(0), bank, Recipe(), 4)
    inputs["response"][:], inputs["gate_threshold"][:] = 1, 0
    expected = (bank.waveforms[inputs["rows"]] * inputs["gains"][:, :, None]).sum(axis=1)
    actual = ops.convert_to_numpy(MixtureRenderer(bank.waveforms)(inputs))
    np.testing.assert_allclose(actual, expected, atol=1e-4 * np.abs(expected).max())


def test_mining_repeats_hard_negatives_and_keeps_the_other_rows(bank):
    class Network:
        def predict(self, waveforms, verbose):
            return {"logit": np.array([[-20], [20]])}

    banks = [oversample_hard_negatives(bank, Network(), seed) for seed in range(100)]
    mined = np.array([each.waveforms for each in banks])
    is_hard = (mined[:, bank.rows["insect"]] == bank.waveforms[bank.rows["insect"][1]]).all(axis=2)
    assert is_hard.mean() == pytest.approx(0.75, abs=0.08)
    assert (mined[:, bank.rows["wingbeat"]] == bank.waveforms[bank.rows["wingbeat"]]).all()
