import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wbnet_tf import ModelError, Settings
from wbnet_tf.training.calibration import ScoredFile
from wbnet_tf.training.classifier import BagClassifier
from wbnet_tf.training.embedding import Embedder, find_head_layers
from wbnet_tf.training.exemplars import read_exemplars, select_exemplars, write_exemplars


@pytest.fixture(scope="module")
def model():
    return BagClassifier(Settings(widths=(2, 2, 2, 2), attention=False), ["a", "b", "c"])


@pytest.fixture(scope="module")
def embedder(model):
    return Embedder(model, find_head_layers(model)[-1])


def create_rows(embedder, value, row_count):
    return np.full((row_count, embedder.feature_count + 1), value, np.float32)


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 300)), min_size=1, max_size=4))
def test_each_class_keeps_its_own_rows_up_to_the_limit(embedder, counts):
    parent = [create_rows(embedder, label, count) for label, (count, _) in enumerate(counts)]
    files = [
        ScoredFile(label, "", create_rows(embedder, label, count))
        for label, (_, count) in enumerate(counts)
        if count
    ]
    actual = select_exemplars(embedder, files, len(counts), parent)
    sizes = [min(sum(pair), 100) for pair in counts]
    assert list(map(len, actual)) == sizes * all(sizes)
    assert all((rows == label).all() for label, rows in enumerate(actual))


def test_windows_with_an_insect_are_preferred(embedder):
    files = [ScoredFile(0, "", create_rows(embedder, logit, 200)) for logit in (-9, 9)]
    assert (select_exemplars(embedder, files, 1)[0][:, -1] > 0).mean() > 0.9


def test_stored_rows_follow_their_species(model, embedder, tmp_path):
    path = tmp_path / "exemplars.npz"
    write_exemplars(path, [create_rows(embedder, 1e9, 2), create_rows(embedder, 1, 3)])
    actual = read_exemplars(path, model, ["c", "a"])
    assert [rows[:, 0].tolist() for rows in actual] == [[1] * 3, [], [65504] * 2]


@pytest.mark.parametrize("fault", ["empty", "truncated", "class count", "width"])
def test_damaged_file_is_named(model, embedder, tmp_path, fault):
    path, rows = tmp_path / "exemplars.npz", create_rows(embedder, 1, 3)
    write_exemplars(path, {"class count": [rows], "width": [rows, rows.T]}.get(fault, [rows] * 2))
    path.write_bytes(path.read_bytes()[: {"empty": 0, "truncated": 150}.get(fault)])
    with pytest.raises(ModelError, match=r"exemplars\.npz: damaged"):
        read_exemplars(path, model, ["a", "b"])
