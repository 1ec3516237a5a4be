"""Preparing a network's inputs. An input is a window of sound, a photo, or a photo's features."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from wbnet_tf.config.settings import Settings
from wbnet_tf.data.corpus import Example
from wbnet_tf.data.sampling import Part
from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.utils.types import Tensor

# From a batch index to inputs `[bag, input, ...]` and labels `[bag]`. It must be deterministic.
type BatchLoader = Callable[[int], tuple[NDArray, Sequence[int]]]


@dataclass(frozen=True)
class InputPipeline:
    """Batches, and the graph that turns them into features.

    Attributes:
        shape: Of one batch; None where it varies.
        preprocess: From inputs `[input, ...]` and the batch index to the network's features.
    """

    load_batch: BatchLoader
    shape: tuple[int | None, ...]
    preprocess: Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class InputReader:
    """The inputs by which files are scored, without augmentation.

    Attributes:
        shape: Of one input.
        read_inputs: `[input, ...]` of one file; `count_inputs` gives its length without reading.
    """

    shape: tuple[int, ...]
    front_end: Callable[[Tensor], Tensor]
    read_inputs: Callable[[Example], NDArray]
    count_inputs: Callable[[Example], int] = lambda _: 1


class Pipeline(Protocol):
    """Implemented by the module `pipeline` of each modality package."""

    def adapt_settings(self, examples: Sequence[Example], settings: Settings) -> dict[str, Any]:
        """The defaults that follow from the training part, apart from `steps_per_epoch`."""

    def count_steps(self, examples: Sequence[Example], settings: Settings) -> int:
        """The default `steps_per_epoch`."""

    def create_training_pipeline(self, part: Part, settings: Settings) -> InputPipeline: ...

    def create_reader(self, examples: Iterable[Example], settings: Settings) -> InputReader: ...

    def generate_negatives(self, settings: Settings) -> tuple[NDArray, ...]:
        """Features without an insect that training has not seen: of all kinds, then plain ones."""

    def build_detector(
        self, settings: Settings, background: Sequence[Example], initial: Any
    ) -> Any:
        """The trained Keras detector that replaces the network's own detection, or None.

        It is `initial`, or the shipped one if that is None, refitted on `background`.
        """

    def iter_replay(self, examples: Sequence[Example], settings: Settings) -> Iterable[NDArray]:
        """Unlabelled inputs of `create_reader` that resemble any species; none if it has no way."""

    def perturb_examples(self, examples: Sequence[Example], settings: Settings) -> list[Example]:
        """Copies that simulate another population, for `create_reader` and calibration only."""

    def fit_metadata(self, metadata: Any, examples: Sequence[Example]) -> ModelMetadata:
        """The result of `create_metadata`, with the values that follow from `examples`."""

    def create_metadata(
        self, settings: Settings, labels: list[str], pooling_gain: float
    ) -> ModelMetadata:
        """Without `thresholds`, unless fixed ones replace those of calibration."""
