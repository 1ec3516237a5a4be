"""The front ends that architectures choose from: `MEL`, `WAVEFORM` and `PIXELS`."""

from dataclasses import replace

from wbnet_tf.config import sections
from wbnet_tf.config.architectures import FrontEnd
from wbnet_tf.config.sections import get_field_names
from wbnet_tf.config.settings import Settings
from wbnet_tf.models.blocks import layers
from wbnet_tf.utils.backend import keras
from wbnet_tf.utils.types import SAMPLE_RATE_HZ

FRONT_END_NAME = "front_end"


def _build_mel(settings: Settings) -> keras.layers.Layer:
    arguments = settings.model_dump(include=set(sections.MelSettings.model_fields))
    return layers.MelFrontEnd(name=FRONT_END_NAME, **arguments)


def _get_mel_shape(settings: Settings) -> tuple[int, ...]:
    return _build_mel(settings)(keras.Input(settings.input_shape)).shape[1:]


def _validate_mel(settings: Settings) -> None:
    limit_hz = SAMPLE_RATE_HZ / 2 / max(settings.harmonics)
    if not settings.min_hz < settings.max_hz <= limit_hz:
        raise ValueError(
            f"max_hz={settings.max_hz:g} must lie above min_hz={settings.min_hz:g}, and be at most "
            f"{limit_hz:g} so that its harmonics={list(settings.harmonics)} are within "
            f"{SAMPLE_RATE_HZ // 2} Hz"
        )
    window = f"window_s={settings.window_s:g} ({settings.window_samples} samples)"
    if settings.window_samples < settings.fft_size:
        raise ValueError(f"{window} must cover fft_size={settings.fft_size}")
    frame_count = (settings.window_samples - settings.fft_size) // settings.hop_size + 1
    if frame_count < settings.frames_averaged:
        raise ValueError(
            f"{window} has fewer frames ({frame_count}) than "
            f"frames_averaged={settings.frames_averaged}"
        )


MEL = FrontEnd(
    medium="sound",
    input_name="waveform",
    build=_build_mel,
    get_input_shape=lambda settings: (settings.window_samples,),
    get_feature_shape=_get_mel_shape,
    shape_setting_names=get_field_names(sections.WindowSettings, sections.MelSettings),
    training_setting_names=get_field_names(sections.AudioSamplingSettings),
    presets={
        "paper": {
            "window_s": 10.0, "fft_size": 256, "hop_size": 64, "mel_bands": 128,
            "min_hz": 0, "max_hz": 4000, "harmonics": (1,), "scaling": "minmax",
            "sampling": "segments", "batch_size": 4, "bag_size": 1, "background_windows": 0,
            "time_mask": 10, "frequency_mask": 10, "reverse": 0, "noise_mix": 0,
            "simulated_share": 0,
            "epochs": 150, "refit_share": 0, "learning_rate": 2e-4, "warmup_share": 0,
            "dropout": 0.3, "weight_decay": 0, "label_smoothing": 0,
        }
    },
    validate=_validate_mel,
    build_augmentation=lambda settings: layers.SpecAugment(
        settings.time_mask, settings.frequency_mask, settings.seed
    ),
)  # fmt: skip

WAVEFORM = replace(
    MEL,
    build=lambda settings: layers.WaveFrontEnd(name=FRONT_END_NAME),
    get_feature_shape=lambda settings: (settings.window_samples - 1, 1, 1),
    # `hop_size` is the unit of `time_mask`, and `min_hz` bounds the reported wingbeat frequency.
    shape_setting_names=get_field_names(sections.WindowSettings) | {"hop_size", "min_hz"},
    training_setting_names=MEL.training_setting_names - {"frequency_mask"},
    validate=lambda settings: None,
    build_augmentation=lambda settings: layers.SpecAugment(
        settings.time_mask * settings.hop_size, 0, settings.seed
    ),
)

PHOTO_DEFAULTS = {"bag_size": 1, "background_windows": 0, "pretrained": True}
_FINE_TUNING = PHOTO_DEFAULTS | {"crop_share": 0.875, "refit_share": 0}

PIXELS = FrontEnd(
    medium="photos",
    input_name="pixels",
    build=lambda settings: layers.PixelFrontEnd(size=settings.image_size, name=FRONT_END_NAME),
    get_input_shape=lambda settings: (settings.read_size, settings.read_size, 3),
    get_feature_shape=lambda settings: (settings.image_size, settings.image_size, 3),
    shape_setting_names=get_field_names(sections.ImageSettings),
    training_setting_names=frozenset({"flip", "balance"}),
    presets={
        "fast": _FINE_TUNING | {"batch_size": 16, "learning_rate": 5e-4, "epochs": 12},
        "paper": _FINE_TUNING | {
            "batch_size": 64, "learning_rate": 1e-4, "schedule": "exponential",
            "weight_decay": 1e-5, "dropout": 0.3, "epochs": 100, "patience": 10,
            "warmup_share": 0, "label_smoothing": 0, "flip": 0, "balance": False,
        },
    },
)  # fmt: skip
