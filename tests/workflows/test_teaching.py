import shutil
from dataclasses import replace

import numpy as np
import pytest
from support import draw_pest, synthesize_mosquito, synthesize_noise

import wbnet_tf
from wbnet_tf import DataError, Settings, SettingsError
from wbnet_tf.audio.synthetic import write_wav
from wbnet_tf.datasets.loading import load_corpus
from wbnet_tf.inference.metadata import ImageMetadata
from wbnet_tf.training.calibration import Calibration
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.teaching import HeadFitter
from wbnet_tf.workflows.plan import Planner
from wbnet_tf.workflows.runs import EXEMPLARS_NAME
from wbnet_tf.workflows.teaching import merge_metadata


def write_species(directory, name, wingbeat_hz=600):
    for seed in range(5):
        write_wav(
            directory / name / f"{'abcde'[seed]}.wav",
            synthesize_mosquito(wingbeat_hz, seed=50 + seed),
        )
    return directory


@pytest.mark.parametrize("has_exemplars", [True, False])
def test_one_new_species_is_added_to_a_run(run, tmp_path, has_exemplars):
    data = write_species(tmp_path / "data", "lowest", 290)
    parent = shutil.copytree(run, tmp_path / "parent")
    if not has_exemplars:
        (parent / EXEMPLARS_NAME).unlink()
    child = wbnet_tf.train(data, tmp_path / "run", start_from=parent, keep_species=True)
    assert (child.path / EXEMPLARS_NAME).exists() == has_exemplars
    if has_exemplars:
        with np.load(parent / EXEMPLARS_NAME) as old, np.load(child.file(EXEMPLARS_NAME)) as new:
            for kept, stored in zip(old.values(), [*new.values()][1:], strict=True):
                assert sorted(kept.tolist()) == sorted(stored.tolist())
    before, after = wbnet_tf.Classifier(run), wbnet_tf.Classifier(child)
    assert after.metadata.species == ["lowest", *before.metadata.species]
    assert before.metadata.thresholds.items() <= after.metadata.thresholds.items()
    assert child.metrics["accuracy"] == 1
    assert "Kept from the parent run, and not scored: synthetic high;" in str(
        child.metrics["notes"]
    )
    sounds = [synthesize_mosquito(hz, 2.048, seed=9) for hz in (290, 700, 380, 520)]
    windows = np.array([*sounds, synthesize_noise(2.048)], np.float32)
    assert after(windows)[:4, :-1].argmax(axis=1).tolist() == [0, 1, 2, 3]
    np.testing.assert_allclose(after(windows)[:, -1], before(windows)[:, -1], atol=1e-4)
    np.testing.assert_allclose(after.detector(windows), before.detector(windows), atol=1e-4)


def test_photos_refit_only_the_species_layer(tmp_path, monkeypatch):
    def load_colours(sources, settings):
        means = {source.digest: source.read(56).mean(axis=(0, 1)) for source in sources}
        return {key: np.resize(rgb - rgb.mean(), (1, 3072)) / 200 for key, rgb in means.items()}

    monkeypatch.setattr("wbnet_tf.image.pipeline.load_features", load_colours)
    (tmp_path / "blue").mkdir()
    for seed in range(6):
        draw_pest("blue", seed).save(tmp_path / "blue" / f"{100 * seed}.png")
    examples = load_corpus(tmp_path).examples
    model = BagClassifier(Settings(medium="photos", background_windows=1), ["blue", "green", "red"])
    features = np.tile(np.eye(3)[::-1] - 1 / 3, 1024) / 4
    model.network.get_layer("species").kernel.assign(features.T * [0, 0.1, 0.1])
    HeadFitter(model, [False, True, True], examples[:4]).fit(examples[4:], Calibration())
    logits = model.network(features).numpy()
    assert logits[:, :3].argmax(axis=1).tolist() == [0, 1, 2]
    assert not logits[:, 3].any()


def test_species_match_by_any_usual_name_and_keep_the_users_spelling(tmp_path):
    write_species(tmp_path, "Aedes_aegypti")
    plan = Planner(tmp_path, {}, start_from="shipped", keep_species=True).create_plan()
    species = wbnet_tf.Classifier().metadata.species
    assert plan.splits.class_names == sorted({*species, "Aedes_aegypti"} - {"Ae. aegypti"})


def test_without_the_flag_dropped_species_are_listed_and_the_job_differs(tmp_path):
    write_species(write_species(tmp_path, "Aedes_aegypti"), "Mansonia uniformis", 400)
    plain, kept = (
        Planner(tmp_path, {}, start_from="shipped", keep_species=flag).create_plan()
        for flag in (False, True)
    )
    (note,) = (note for note in plain.splits.notes if note.startswith("Dropped"))
    assert "Ae. albopictus" in note
    assert "aegypti" not in note
    assert "Dropped" not in str(kept.splits.notes)
    assert set(plain.job_digests).isdisjoint(kept.job_digests)


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("new", {"start_from": None}, SettingsError, "needs --from"),
        ("new", {"callbacks": [object()]}, SettingsError, "no callbacks"),
        ("Ae. aegypti male", {}, DataError, "overlaps 'Ae. aegypti'"),
        ("background", {}, DataError, "but it has"),
    ],
)
def test_bad_input_is_refused_before_any_output(tmp_path, name, options, error, message):
    data, options = write_species(tmp_path / "data", name), {"start_from": "shipped"} | options
    with pytest.raises(error, match=message):
        wbnet_tf.train(data, tmp_path / "run", keep_species=True, **options)
    assert not (tmp_path / "run").exists()


def test_one_species_against_background_is_planned(synthetic, tmp_path):
    shutil.copytree(synthetic / "synthetic low", tmp_path / "low")
    for seed in range(4):
        write_wav(tmp_path / "background" / f"{'abcd'[seed]}.wav", synthesize_noise(3, seed))
    assert wbnet_tf.load_splits(tmp_path).class_names == ["low"]
    with pytest.raises(SettingsError, match="background_windows=0"):
        wbnet_tf.load_splits(tmp_path, Settings(background_windows=0))


def test_the_parents_constants_are_kept_under_the_new_spelling():
    parent = ImageMetadata(
        labels=["a", "b", "background"],
        thresholds={"a": 0.7, "b": 0.4},
        female_wingbeat_hz={"a": 400, "b": 500},
        species_with_males=["a"],
        candidate_mass=0.95,
        input_size=8,
    )
    fitted = ImageMetadata(
        labels=["A", "b", "c", "background"],
        thresholds=dict.fromkeys("Abc", 0.6),
        female_wingbeat_hz={"A": 450, "c": 600},
        species_with_males=["c"],
        input_size=8,
    )
    names = {"a": "A", "b": "b"}
    assert merge_metadata(parent, fitted, names) == replace(
        fitted,
        thresholds={"A": 0.7, "b": 0.4, "c": 0.6},
        female_wingbeat_hz={"A": 400, "b": 500, "c": 600},
        species_with_males=["A", "c"],
        candidate_mass=0.95,
    )
    released = replace(parent, female_wingbeat_hz={}, species_with_males=[])
    assert merge_metadata(released, fitted, names).female_wingbeat_hz == {}
