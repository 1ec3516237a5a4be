import shutil

import numpy as np
import pytest
from support import run_cli, synthesize_mosquito

import wbnet_tf
from wbnet_tf import ModelError, SettingsError
from wbnet_tf.data.tables import write_table
from wbnet_tf.workflows.runs import EXEMPLARS_NAME, RUN_FILES, SPLIT_COLUMNS, Run


@pytest.fixture(scope="module")
def short_window_run(synthetic, tmp_path_factory):
    choices = {"window_s": 1.024, "epochs": 1, "steps_per_epoch": 3, "batch_size": 4}
    directory = tmp_path_factory.mktemp("member") / "run"
    return wbnet_tf.train(synthetic, directory, model="cnn2", refit_share=0, **choices)


def copy_with_parts(source, directory, parts):
    """A copy of a run without `lineage.npz`, in which the paths in `parts` have other parts."""
    copy = Run(shutil.copytree(source, directory, ignore=shutil.ignore_patterns("lineage.npz")))
    rows = [row | {"part": parts.get(row["path"], row["part"])} for row in copy.split()]
    write_table(directory / "split.csv", SPLIT_COLUMNS, [row.values() for row in rows])
    return copy


def test_ensemble_averages_and_omits_what_a_member_learnt(run, short_window_run, tmp_path):
    test_paths = [row["path"] for row in run.split() if row["part"] == "test"]
    member = copy_with_parts(short_window_run, tmp_path / "member", {test_paths[0]: "train"})
    joined = wbnet_tf.ensemble([member, run], tmp_path / "joined")
    assert {path.name for path in joined.path.iterdir()} == set(RUN_FILES) - {EXEMPLARS_NAME}

    # The member with half the window gives the same output for both halves.
    half = synthesize_mosquito(seconds=1.024).astype("f")[None]
    whole = np.tile(half, 2)
    expected = (wbnet_tf.Classifier(member)(half) + wbnet_tf.Classifier(run)(whole)) / 2
    np.testing.assert_allclose(wbnet_tf.Classifier(joined)(whole), expected, atol=1e-4)

    # The learnt file's recording has one other segment.
    actual_paths = [row["path"] for row in joined.split() if row["part"] == "test"]
    assert len(actual_paths) == len(test_paths) - 2 and test_paths[0] not in actual_paths
    assert joined.metrics["files"] == wbnet_tf.evaluate(joined)["files"] == len(actual_paths)
    assert joined.metrics["notes"] == [
        "2 of the members' test files are left out.",
        "1 file(s) that a member learnt from were left out.",
        "1 other file(s) of recordings that a member learnt from were left out.",
    ]
    assert wbnet_tf.export_model(joined, tmp_path / "phone").chosen.agreement > 0.99
    with pytest.raises(SettingsError, match="is an ensemble"):
        wbnet_tf.train(tmp_path, tmp_path / "more", start_from=joined)


def test_members_that_learnt_each_others_test_files_get_no_score(short_window_run, tmp_path):
    rows = short_window_run.split()
    swapped = {row["path"]: "train" if row["part"] == "test" else "test" for row in rows}
    other = copy_with_parts(short_window_run, tmp_path / "other", swapped)
    metrics = wbnet_tf.ensemble([short_window_run, other], tmp_path / "joined").metrics
    assert (metrics["files"], metrics["accuracy"]) == (0, None)


def test_members_must_be_several_and_compatible(run, tmp_path):
    result = run_cli("ensemble", run.path, "shipped", "--out", tmp_path / "out")
    assert result.returncode == 1
    assert "differ: only one of them knows Ae. aegypti" in result.stderr
    for members in ([run], [run, run.path]):
        with pytest.raises(SettingsError, match="two runs or more"):
            wbnet_tf.ensemble(members, tmp_path / "out")
    with pytest.raises(ModelError, match="one of the members"):
        wbnet_tf.ensemble([run, "shipped"], run, overwrite=True)
    assert not (tmp_path / "out").exists()
