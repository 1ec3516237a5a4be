"""A model's metadata: `wbnet.json`, in the ZIP archive at the end of a `.tflite` file.

To add a key, add a field whose default describes the files that lack it.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self, get_origin

from wbnet_tf.utils.errors import ModelError, SettingsError
from wbnet_tf.utils.labels import get_genus, get_sex, match_species
from wbnet_tf.utils.types import Medium, Padding

METADATA_NAME = "wbnet.json"
DETECTOR_FILE_NAME = "detector.tflite"
FORMAT_VERSION = 1

type Thresholds = Mapping[str, float] | float | None


@dataclass(frozen=True, kw_only=True)
class _CommonMetadata:
    """What a program needs, besides the graph, to reproduce the results of `predict`.

    Attributes:
        labels: The model's outputs, in order: the species, then `background`.
        thresholds: For each species, the confidence below which the label is `uncertain`.
        selected_thresholds: Replace those of `thresholds` while species are selected.
        insect_threshold: The label is `background` when the species' probabilities sum to less.
        selected_species: The species to choose among, in the order of `labels`; empty for all.
        unknown_species_count: How many further species were selected that `labels` lacks.
        candidate_mass: The candidates are the fewest species whose shares sum to this.
        genus_threshold: The share from which a genus is given; `sex_threshold` likewise.
        female_wingbeat_hz: Each species' typical frequency. If empty, frequency is not used.
        male_wingbeat_ratio: A male's typical frequency, relative to a female's.
        wingbeat_log_sd: The standard deviation of ln(frequency) for one species and sex.
        male_prior: The prior probability of a male.
        unknown_prior: The prior probability of a species that `labels` lacks, unless species are
            selected.
        species_with_males: The species whose males were in the training data.
        has_detector: Whether the ZIP archive holds `detector.tflite`.
        checksum: CRC-32 of the bytes before the ZIP archive.
        units: The values of `per` that the model supports.
    """

    units: ClassVar[tuple[str, ...]]

    labels: list[str]
    thresholds: dict[str, float]
    selected_thresholds: dict[str, float] = field(default_factory=dict)
    insect_threshold: float = 0.5
    selected_species: list[str] = field(default_factory=list)
    unknown_species_count: int = 0
    candidate_mass: float = 0.9
    genus_threshold: float = 0.9
    sex_threshold: float = 0.8
    female_wingbeat_hz: dict[str, float] = field(default_factory=dict)
    male_wingbeat_ratio: float = 1.45
    wingbeat_log_sd: float = 0.12
    male_prior: float = 0.3
    unknown_prior: float = 0
    species_with_males: list[str] = field(default_factory=list)
    has_detector: bool = False
    checksum: int = 0
    format_version: int = FORMAT_VERSION

    @property
    def species(self) -> list[str]:
        return self.labels[:-1]

    @cached_property
    def genera(self) -> dict[str, str]:
        """The genus of each label that names a mosquito."""
        return {name: genus for name in self.species if (genus := get_genus(name))}

    @cached_property
    def sexes(self) -> dict[str, str]:
        """The sex of each label that ends with one."""
        return {name: sex for name in self.species if (sex := get_sex(name))}

    def get_threshold(self, name: str) -> float:
        overrides = self.selected_thresholds if self.selected_species else {}
        return overrides.get(name, self.thresholds[name])

    def with_thresholds(self, thresholds: Thresholds) -> Self:
        """A copy with one threshold for all species, or with thresholds by name (`*` for all)."""
        if thresholds is None:
            return self
        overrides = thresholds if isinstance(thresholds, Mapping) else {"*": thresholds}
        given: dict[str, float] = {}
        for name, value in sorted(overrides.items(), key=lambda item: item[0] != "*"):
            matches = self.species if name == "*" else match_species(name, self.species)
            if not matches:
                raise SettingsError(
                    f"threshold for unknown species {name!r}; "
                    f"the model knows: {', '.join(self.species)}"
                )
            if not 0 <= value <= 1:
                raise SettingsError(f"threshold={value} must be between 0 and 1")
            given |= dict.fromkeys(matches, value)
        kept = {
            name: value for name, value in self.selected_thresholds.items() if name not in given
        }
        return replace(self, thresholds=self.thresholds | given, selected_thresholds=kept)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"genera": self.genera, "sexes": self.sexes}, indent=1)


@dataclass(frozen=True, kw_only=True)
class AudioMetadata(_CommonMetadata):
    """The model takes `[1, window_samples]` at `sample_rate_hz`.

    Attributes:
        padding: How a file shorter than one window is extended.
        pooling_gain: The `gain` of `decisions.pool_windows`.
        wingbeat_band_hz: The range that is searched for the wingbeat frequency, without a detector.
        evidence_per_log_window: With a detector, `n` windows need this evidence times `ln(n)`.
    """

    medium: ClassVar[Medium] = "sound"
    input_name: ClassVar[str] = "waveform"
    units = ("file", "window", "event")

    sample_rate_hz: int
    window_samples: int
    padding: Padding
    pooling_gain: float
    wingbeat_band_hz: tuple[float, float]
    evidence_per_log_window: float = 0.95

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (self.window_samples,)


@dataclass(frozen=True, kw_only=True)
class ImageMetadata(_CommonMetadata):
    """The model takes a photo's central square, `input_size` pixels wide, as RGB from 0 to 255."""

    medium: ClassVar[Medium] = "photos"
    input_name: ClassVar[str] = "pixels"
    units = ("file",)

    input_size: int

    @property
    def input_shape(self) -> tuple[int, ...]:
        return self.input_size, self.input_size, 3


type ModelMetadata = AudioMetadata | ImageMetadata


def _parse_metadata(stored: dict) -> ModelMetadata:
    """Unknown keys are ignored: a change that needs a new reader raises `format_version`."""
    metadata_class = ImageMetadata if "input_size" in stored else AudioMetadata
    values: dict[str, Any] = {
        key.name: tuple(value) if get_origin(key.type) is tuple else value
        for key in fields(metadata_class)
        if (value := stored.get(key.name)) is not None
    }
    return metadata_class(**values)


def read_detector(content: bytes, name: str) -> bytes:
    """Read `detector.tflite` from the bytes of a model whose metadata has `has_detector`."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return archive.read(DETECTOR_FILE_NAME)
    except (zipfile.BadZipFile, KeyError, NotImplementedError) as error:
        raise ModelError(f"{name}: its {DETECTOR_FILE_NAME} is missing or damaged") from error


def read_metadata(content: bytes, name: str) -> ModelMetadata:
    """Read and verify the bytes of a `.tflite` file. `name` identifies it in error messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            stored = json.loads(archive.read(METADATA_NAME))
            graph_size = archive.infolist()[0].header_offset
        if (version := stored["format_version"]) > FORMAT_VERSION:
            raise ModelError(f"{name}: format_version={version} needs a newer wbnet-tf; upgrade it")
        metadata = _parse_metadata(stored)
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, NotImplementedError) as error:
        raise ModelError(f"{name}: damaged, or not a model that wbnet-tf exported") from error
    if zlib.crc32(memoryview(content)[:graph_size]) != metadata.checksum:
        raise ModelError(f"{name}: the model is damaged (its checksum does not match)")
    return metadata
