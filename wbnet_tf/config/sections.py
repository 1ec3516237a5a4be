"""The settings, one class for each concern. docs/settings.md describes every field.

The defaults are those of `preset = "fast"` for sound.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wbnet_tf.utils.types import SAMPLE_RATE_HZ, Medium, Padding

type Preset = Literal["fast", "paper"]
type Scaling = Literal["peaks", "level", "minmax", "absolute"]
type Unlabelled = Literal["ignore", "background"]
type Fraction = Annotated[float, Field(ge=0, le=1)]
type Width = Annotated[int, Field(ge=1, le=2048)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class ModelSettings(Section):
    """Selects the architecture and the preset values."""

    preset: Preset = "fast"
    medium: Medium
    model: str


class SplitSettings(Section):
    seed: int = Field(0, ge=0, lt=2**31 - 1)
    split: Literal["recordings", "random"] = "recordings"
    val_split: Literal["recordings", "random"] = "recordings"
    split_column: str | None = None
    group_by: str | None = None
    unlabelled: Unlabelled = "ignore"
    val_share: float = Field(0.15, ge=0, lt=1)
    test_share: float = Field(0.2, ge=0, lt=1)

    @model_validator(mode="after")
    def _check_split(self) -> Self:
        if self.split == "random" and self.split_column:
            raise ValueError(
                f"give split='random' or split_column={self.split_column!r}, but not both"
            )
        if self.val_split == "random" and not self.split_column:
            raise ValueError("val_split='random' needs a split_column to take the test part from")
        if self.val_share + self.test_share >= 1:
            raise ValueError(
                f"val_share={self.val_share} and test_share={self.test_share} "
                "leave nothing to train on; their sum must be below 1"
            )
        return self


class TrainingSettings(Section):
    pretrained: bool = False
    dropout: float = Field(0.2, ge=0, lt=1)
    batch_size: int = Field(24, ge=1, le=4096)
    background_windows: int = Field(12, ge=0, le=4096)
    label_smoothing: float = Field(0.05, ge=0, lt=1)
    thresholds: dict[str, Fraction] = Field({})


class OptimizerSettings(Section):
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: float = Field(3e-3, gt=0, le=1)
    weight_decay: Fraction = 0.05


class ScheduleSettings(Section):
    epochs: int = Field(20, ge=1, le=100_000)
    steps_per_epoch: int = Field(100, ge=1, le=10_000_000)
    minutes: float | None = Field(None, gt=0, le=1e6)
    patience: int | None = Field(None, ge=1)
    schedule: Literal["cosine", "exponential"] = "cosine"
    warmup_share: float = Field(0.08, ge=0, lt=1)
    refit_share: Fraction = 1
    refit_rate_share: float = Field(1, gt=0, le=1)


class WindowSettings(Section):
    window_s: float = Field(2.048, ge=0.05, le=30)
    padding: Padding = "reflect"

    @property
    def window_samples(self) -> int:
        return round(self.window_s * SAMPLE_RATE_HZ)


class MelSettings(Section):
    """The arguments of `layers.MelFrontEnd`."""

    fft_size: Literal[64, 128, 256, 512, 1024, 2048] = 1024
    hop_size: int = Field(512, ge=8, le=2048)
    mel_bands: int = Field(80, ge=8, le=512)
    min_hz: float = Field(260, ge=0, lt=SAMPLE_RATE_HZ // 2)
    max_hz: float = 960
    harmonics: tuple[Width, ...] = Field((1, 2, 3), min_length=1, max_length=8)
    scaling: Scaling = "peaks"
    frames_averaged: int = Field(1, ge=1)


class AudioSamplingSettings(Section):
    sampling: Literal["tonal", "uniform", "segments"] = "tonal"
    bag_size: int = Field(3, ge=1, le=64)
    time_mask: int = Field(3, ge=0)
    frequency_mask: int = Field(6, ge=0)
    reverse: Fraction = 0.5
    noise_mix: Fraction = 0.8
    simulated_share: Fraction = 0.3

    @model_validator(mode="after")
    def _check_sampling(self) -> Self:
        if self.sampling == "segments" and self.bag_size != 1:
            raise ValueError(f"sampling='segments' needs bag_size=1, not {self.bag_size}")
        return self


class ImageSettings(Section):
    image_size: int = Field(224, ge=56, le=1024)
    crop_share: float = Field(1, ge=0.5, le=1)

    @property
    def read_size(self) -> int:
        """The side, in pixels, at which a photo is decoded before its crop to `image_size`."""
        return round(self.image_size / self.crop_share)


class ImageSamplingSettings(Section):
    flip: Fraction = 0.5
    balance: bool = True
    views: int = Field(3, ge=1, le=3)


def get_field_names(*sections: type[BaseModel]) -> frozenset[str]:
    return frozenset(name for section in sections for name in section.model_fields)


COMMON_SETTINGS = get_field_names(
    ModelSettings, SplitSettings, TrainingSettings, OptimizerSettings, ScheduleSettings
)
SPLIT_SETTINGS = get_field_names(SplitSettings) | {"medium"}
