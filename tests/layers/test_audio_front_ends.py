import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import synthesize_mosquito

from wbnet_tf import Settings
from wbnet_tf.layers import MelFrontEnd, SelfAttention, SpecAugment
from wbnet_tf.models.network import build_front_end
from wbnet_tf.utils.backend import keras

SOUND = synthesize_mosquito(seconds=2.048).astype("f")


def compute_features(waveform, **choices):
    return np.array(build_front_end(Settings(**choices))(waveform[None]))[0]


@pytest.mark.filterwarnings("ignore:Empty filters")
def test_paper_front_end_matches_librosa():
    mel = librosa.feature.melspectrogram(y=SOUND, sr=8000, n_fft=256, hop_length=64, n_mels=128)
    decibels = librosa.power_to_db(mel, top_db=80)
    expected = (decibels - decibels.min()) / np.ptp(decibels)
    actual = compute_features(SOUND, preset="paper")[..., 0]
    np.testing.assert_allclose(actual, expected.T, atol=1e-4)


def test_harmonic_channels_match_librosa():
    shape = {"n_fft": 1024, "hop_length": 512, "n_mels": 80, "fmin": 260, "fmax": 960}
    mel = [
        librosa.feature.melspectrogram(y=SOUND, sr=8000 / harmonic, center=False, norm=1, **shape)
        for harmonic in (1, 2, 3)
    ]
    expected = librosa.power_to_db(np.array(mel) / np.max(mel), amin=1e-8, top_db=None).T / 20 + 2
    np.testing.assert_allclose(compute_features(SOUND, scaling="level"), expected, atol=1e-4)


@given(st.floats(-5, 4), st.sampled_from(["peaks", "level", "minmax"]))
def test_features_are_invariant_to_gain(bels, scaling):
    expected, actual = np.array(MelFrontEnd(scaling=scaling)(np.stack([SOUND, SOUND * 10**bels])))
    np.testing.assert_allclose(actual, expected, atol=2e-3)


def test_harmonics_of_a_constant_tone_align_at_its_fundamental():
    time = np.arange(16_384) / 8000
    tone = sum(np.sin(2 * np.pi * 600 * harmonic * time) for harmonic in (1, 2, 3))
    waveform = tone + np.random.default_rng(0).normal(size=len(time))
    strength = compute_features(waveform.astype("f")).mean(axis=0).min(axis=1)
    assert MelFrontEnd().get_band_centres_hz()[strength.argmax()] == pytest.approx(600, abs=9)


@pytest.mark.parametrize("sample_count", [len(SOUND), None])
def test_layers_with_defaults_compose_save_and_load(sample_count, tmp_path):
    layers = [MelFrontEnd(), SpecAugment(), SelfAttention()]
    model = keras.Sequential([keras.Input((sample_count,)), *layers])
    model.save(tmp_path / "model.keras")
    actual = keras.saving.load_model(tmp_path / "model.keras")(SOUND[None])
    assert actual.shape == (1, 31, 80, 3)
    np.testing.assert_allclose(actual[0], compute_features(SOUND), atol=1e-6)
