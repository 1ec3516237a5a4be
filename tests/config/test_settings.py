import copy
import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from wbnet_tf import Settings, SettingsError
from wbnet_tf.config.architectures import ARCHITECTURES
from wbnet_tf.config.settings import drop_inapplicable, infer_medium, resolve_settings

architectures = st.sampled_from(list(ARCHITECTURES.values()))
presets = st.sampled_from(["fast", "paper"])


def test_paper_preset_has_published_audio_values():
    settings = Settings(preset="paper")
    assert (settings.window_s, settings.fft_size, settings.hop_size) == (10, 256, 64)
    assert (settings.widths, settings.learning_rate) == ((64, 128, 256, 512), 2e-4)
    assert settings.choices == {"preset": "paper"}


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("resnet50", (256, 224, "adam", 1e-4, 64, True)),
        ("fpn", (256, 224, "adam", 1e-4, 32, True)),
        ("ran", (256, 224, "sgd", 0.1, 64, False)),
        ("mmal", (480, 448, "sgd", 1e-3, 6, True)),
    ],
)
def test_paper_preset_has_published_photo_values(model, expected):
    settings = Settings(preset="paper", medium="photos", model=model)
    names = ("read_size", "image_size", "optimizer", "learning_rate", "batch_size", "pretrained")
    assert tuple(getattr(settings, name) for name in names) == expected
    assert (settings.epochs, settings.patience) == (100, 10)


@pytest.mark.parametrize(
    ("choices", "medium", "model"),
    [
        ({}, "sound", "wbnet"),
        ({"model": "resnet50"}, "sound", "resnet50"),
        ({"model": "resnet50", "flip": 0}, "photos", "resnet50"),
        ({"model": "fpn"}, "photos", "fpn"),
        ({"views": 1}, "photos", "dinov2"),
        ({"medium": "photos", "preset": "paper"}, "photos", "resnet50"),
    ],
)
def test_medium_and_model_are_inferred(choices, medium, model):
    settings = Settings(**choices)
    assert (settings.medium, settings.model) == (medium, model)
    assert infer_medium(choices) == (medium if medium == "photos" else None)


def test_pretrained_audio_resnet_lowers_the_learning_rate():
    assert Settings(model="resnet18").learning_rate == 3e-3
    assert Settings(model="resnet18", pretrained=True).learning_rate == 1e-3
    assert Settings(model="resnet18", pretrained=True, preset="paper").learning_rate == 2e-4


def test_choices_override_defaults_which_override_the_preset():
    defaults = {"epochs": 7, "batch_size": 5, "widths": (1, 2, 3, 4)}
    settings = resolve_settings(defaults, {"preset": "paper", "model": "cnn2", "epochs": 9})
    assert (settings.epochs, settings.batch_size, settings.fft_size) == (9, 5, 256)
    assert settings.choices.keys() == {"preset", "model", "epochs"}
    assert "widths" not in settings.to_dict()


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"epohcs": 3}, "did you mean 'epochs'"),
        ({"epochs": 0}, "epochs = 0: input should be greater"),
        ({"learning_rate": float("nan")}, "learning_rate = nan"),
        ({"widths": [4, 4]}, r"widths = \[4, 4\]"),
        ({"preset": "slow"}, "expected 'fast' or 'paper'"),
        ({"medium": "video"}, "expected 'sound' or 'photos'"),
        ({"model": "resnet19"}, "the models for sound are wbnet, cnn2"),
        ({"model": "cnn2", "pretrained": True}, "cnn2 has no pretrained weights"),
        ({"model": "dinov2", "pretrained": False}, "dinov2 is frozen"),
        ({"model": "cnn2", "image_size": 128}, "the models for photos are dinov2"),
        ({"model": "ran", "fft_size": 256}, "fft_size is not a setting for photos"),
        ({"model": "cnn2", "attention": False}, "does not apply to model='cnn2', only to wbnet"),
        ({"model": "cnn1d", "mel_bands": 40}, "mel_bands does not apply to model='cnn1d'"),
        ({"model": "fpn", "views": 2}, "only to dinov2"),
        ({"image_size": 100}, "image_size=100 must be a multiple of 14"),
        ({"val_split": "random"}, "needs a split_column"),
        ({"split": "random", "split_column": "fold"}, "not both"),
        ({"val_share": 0.5, "test_share": 0.5}, "nothing to train on"),
        ({"max_hz": 2000}, "max_hz=2000 .* at most 1333.33"),
        ({"window_s": 0.1}, r"window_s=0.1 \(800 samples\) must cover fft_size=1024"),
        ({"frames_averaged": 32}, r"fewer frames \(31\)"),
        ({"sampling": "segments"}, "needs bag_size=1, not 3"),
    ],
)
def test_invalid_settings_raise_settings_error(choices, message):
    with pytest.raises(SettingsError, match=message):
        Settings(**choices)


def test_waveform_model_is_not_bound_by_mel_settings():
    assert Settings(model="cnn1d", window_s=0.05).input_shape == (400,)


@given(architectures, presets)
def test_to_dict_round_trips_and_holds_what_applies(architecture, preset):
    settings = Settings(medium=architecture.medium, model=architecture.name, preset=preset)
    assert settings.architecture is architecture
    assert settings.to_dict().keys() == architecture.setting_names
    assert Settings(**settings.to_dict()) == settings == copy.deepcopy(settings)
    assert Settings(**settings.to_dict() | {"seed": 1}) != settings


@given(architectures, architectures)
def test_setting_of_another_model_is_rejected_or_dropped(architecture, other):
    values = Settings(medium=other.medium, model=other.name).to_dict()
    for name in other.setting_names - architecture.setting_names:
        selection = {"medium": architecture.medium, "model": architecture.name}
        with pytest.raises(SettingsError, match=name):
            Settings(**selection, **{name: values[name]})
        assert drop_inapplicable(selection | {name: values[name]}) == selection


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@given(json_values)
@example([5])
def test_any_value_of_any_setting_is_accepted_or_named(value):
    for name in ARCHITECTURES["sound", "wbnet"].setting_names | {"image_size", "crop_share"}:
        try:
            assert name in Settings(**{name: value}).choices
        except SettingsError as error:
            assert name in str(error)


def test_settings_do_not_import_tensorflow():
    script = "import sys, wbnet_tf; wbnet_tf.Settings(model='mmal'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "wbnet_tf.models.mmal" in modules
    assert not {"tensorflow", "keras", "librosa"} & set(modules)
