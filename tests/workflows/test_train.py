import os
import resource
import shutil
import tomllib

import numpy as np
import pytest
from support import TINY, TINY_FLAGS, kill_when, run_cli, synthesize_mosquito, synthesize_noise

import wbnet_tf
from wbnet_tf import DataError, ModelError, Settings, SettingsError
from wbnet_tf.audio.detector import uses_detector
from wbnet_tf.audio.synthetic import SYNTHETIC_SPECIES_HZ, write_wav
from wbnet_tf.audio.synthetic_negatives import ALL, PLAIN, generate_negatives
from wbnet_tf.config.files import read_choices
from wbnet_tf.workflows.plan import Planner
from wbnet_tf.workflows.runs import RUN_FILES


def predict_label(samples, model):
    return wbnet_tf.predict(samples, sample_rate_hz=8000, model=model)[0].label


def test_run_holds_its_files_and_has_learnt(run):
    assert {path.name for path in run.path.iterdir()} == set(RUN_FILES)
    metrics = run.metrics
    assert metrics["balanced_accuracy"] > 0.9
    assert not metrics["split"]["leaky"]
    validated = [row for row in metrics["history"] if "val_loss" in row]
    assert metrics["best_epoch"] == min(validated, key=lambda row: row["val_loss"])["epoch"]
    assert metrics["saved_epoch"] == metrics["history"][-1]["epoch"] == 12
    config = tomllib.loads((run.path / "config.toml").read_text())
    assert (config["format_version"], config["epochs"]) == (1, 6)
    assert Settings(**read_choices(run.path / "config.toml", {"seed": 3})).epochs == 6
    page = (run.path / "report.html").read_text()
    assert page.count('src="data:image/') >= 4


def test_run_names_new_recordings_and_finds_brief_fly_by(run):
    model = wbnet_tf.Classifier(run)
    for name, wingbeat_hz in SYNTHETIC_SPECIES_HZ.items():
        long_recording = synthesize_noise(300)
        long_recording[800_000:824_000] += 0.1 * synthesize_mosquito(wingbeat_hz, 3)
        assert predict_label(synthesize_mosquito(wingbeat_hz), model) == name
        (row,) = wbnet_tf.predict(long_recording, sample_rate_hz=8000, model=model)
        assert (row.label in (name, "uncertain"), row.candidates[0][0]) == (True, name)


def test_detection_threshold_fits_the_saved_weights(run):
    """Calibration keeps 98% of these negatives below the threshold, unless insects lie lower."""
    model = wbnet_tf.Classifier(run)
    negatives = model(generate_negatives(ALL, 140, 16384, 1))
    assert np.mean(negatives[:, -1] > 0.5) > 0.9
    validation_paths = [row["path"] for row in run.split() if row["part"] == "val"]
    assert "background" not in {
        row.label for row in wbnet_tf.predict(validation_paths, model=model)
    }


@pytest.mark.parametrize("is_shipped", [False, True])
def test_silence_hum_and_noise_are_background(run, is_shipped):
    times_s = np.arange(80_000) / 8000
    sounds = [np.zeros(80_000), np.full(80_000, 0.1), synthesize_noise(60)]
    sounds += [np.cumsum(synthesize_noise(10)), *generate_negatives(PLAIN, 20, 40_000, seed=7)]
    for mains_hz in (50, 60):
        hum = sum(np.sin(2 * np.pi * mains_hz * order * times_s) / order for order in range(1, 30))
        sounds += [hum, hum + 30 * synthesize_noise(10), np.sin(2 * np.pi * mains_hz * times_s)]
    model = wbnet_tf.Classifier(None if is_shipped else run)
    assert {predict_label(samples, model) for samples in sounds} == {"background"}


def test_finished_run_needs_overwrite_and_a_parent_is_never_replaced(run, synthetic):
    with pytest.raises(ModelError, match=r"finished run.*--overwrite"):
        wbnet_tf.train(synthetic, run)
    with pytest.raises(ModelError, match="is an input"):
        wbnet_tf.train(synthetic, run, start_from=run, overwrite=True)


def test_resume_after_kill_matches_uninterrupted_training(synthetic, tmp_path):
    command = ["train", synthetic, "--out", tmp_path / "killed", "--epochs", 12, *TINY_FLAGS]
    kill_when(command, (tmp_path / "killed" / "unfinished" / "checkpoint.npz").exists)
    with pytest.raises(ModelError, match="other data or settings"):
        wbnet_tf.train(synthetic, tmp_path / "killed", epochs=12, seed=1, **TINY)
    resumed = run_cli(*command)
    assert resumed.returncode == 0
    assert "Resuming after epoch" in resumed.stderr
    assert "Epoch 1/" not in resumed.stderr
    assert "balanced accuracy" in resumed.stdout
    wbnet_tf.train(synthetic, tmp_path / "uninterrupted", epochs=12, **TINY)
    actual, expected = (
        wbnet_tf.load_model(tmp_path / name).get_weights() for name in ("killed", "uninterrupted")
    )
    for actual_weight, expected_weight in zip(actual, expected, strict=True):
        np.testing.assert_array_equal(actual_weight, expected_weight)


def test_start_from_adapts_run_to_new_species_with_few_recordings(run, tmp_path):
    data, out = tmp_path / "data", tmp_path / "run"
    for name, wingbeat_hz in (("Synthetic Low", 380), ("new", 610)):
        for seed in range(3):
            write_wav(data / name / f"{seed}.wav", synthesize_mosquito(wingbeat_hz, seed=seed))
    with pytest.raises(SettingsError, match="mel_bands cannot change"):
        wbnet_tf.train(data, out, start_from=run, mel_bands=40)
    adapted = wbnet_tf.train(data, out, start_from=run, epochs=3, thresholds={"NEW": 0.45})
    assert predict_label(synthesize_mosquito(610, seed=9), adapted) == "new"
    assert predict_label(synthesize_mosquito(380, seed=9), adapted) == "Synthetic Low"
    assert wbnet_tf.Classifier(adapted).metadata.thresholds["new"] == 0.45


def test_full_disk_is_named_and_leaves_no_run(synthetic, tmp_path):
    result = run_cli(
        "train", synthetic, "--out", tmp_path / "run",
        env=os.environ | {"WBNET_TF_CACHE": str(tmp_path / "cache")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )  # fmt: skip
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: {tmp_path}/cache/")
    assert "File too large" in result.stderr
    assert not (tmp_path / "run").exists()


def test_threshold_for_unknown_species_is_refused(synthetic, tmp_path):
    with pytest.raises(SettingsError, match="'aedes', but the species are"):
        wbnet_tf.train(synthetic, tmp_path / "run", thresholds={"aedes": 0.5})


def test_single_class_is_refused(synthetic, tmp_path):
    shutil.copytree(synthetic / "synthetic low", tmp_path / "data" / "low")
    with pytest.raises(DataError, match="at least two classes"):
        wbnet_tf.train(tmp_path / "data", tmp_path / "run")


@pytest.mark.parametrize(
    ("second", "wingbeat_hz", "expected"),
    [("second", 700, True), ("Musca domestica", 110, False), ("Cs. incidens", 110, True)],
)
def test_detector_is_used_unless_it_misses_another_insect(second, wingbeat_hz, expected, tmp_path):
    for name, frequency_hz in (("Ae. aegypti", 450), (second, wingbeat_hz)):
        for seed in range(4):
            write_wav(tmp_path / name / f"{seed}.wav", synthesize_mosquito(frequency_hz, seed=seed))
    settings = wbnet_tf.adapt_settings(Settings(), wbnet_tf.load_splits(tmp_path))
    assert uses_detector(settings) == expected


def test_settings_adapt_to_optical_clips_unless_chosen(tmp_path):
    for name, wingbeat_hz in SYNTHETIC_SPECIES_HZ.items():
        for seed in range(4):
            clip = synthesize_mosquito(wingbeat_hz, 0.5, seed=seed) * np.hanning(4000) ** 4
            write_wav(tmp_path / name / f"{seed}.wav", clip)
    splits = wbnet_tf.load_splits(tmp_path)
    settings = wbnet_tf.adapt_settings(Settings(mel_bands=40), splits)
    assert (settings.window_s, settings.scaling, settings.mel_bands) == (0.5, "level", 40)
    assert settings == Planner(tmp_path, {"mel_bands": 40}).create_plan().settings


def test_microphone_model_has_a_strict_threshold_and_no_sex_for_other_insects(run):
    metadata = wbnet_tf.Classifier(run).metadata
    assert set(metadata.thresholds.values()) == {0.75}
    assert metadata.female_wingbeat_hz == {}
