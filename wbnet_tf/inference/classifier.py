"""A `.tflite` model, run with LiteRT from any number of threads."""

import threading
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from wbnet_tf.inference.decisions import VOTING_SHARE
from wbnet_tf.inference.metadata import AudioMetadata, read_detector, read_metadata
from wbnet_tf.inference.paths import resolve_model_path
from wbnet_tf.utils.errors import ModelError
from wbnet_tf.utils.progress import suppress_native_stderr
from wbnet_tf.utils.types import PathLike, Samples


def find_model_file(model: PathLike | None) -> Path:
    """The `.tflite` file of a run, of an export, or (for None) of the shipped model."""
    path = resolve_model_path(model)
    file = path / "model.tflite" if path.is_dir() else path
    if not file.is_file():
        cause = "has no model.tflite; is its training finished?" if path.is_dir() else "not found"
        raise ModelError(f"{path}: {cause}")
    return file


class LiteGraph:
    """A TFLite graph with one input. Each thread gets an interpreter of its own."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._thread_local = threading.local()
        with suppress_native_stderr():
            self._get_interpreter()

    def _get_interpreter(self) -> tuple[Interpreter, int, list[int]]:
        """This thread's interpreter, with the tensor indices of its input and outputs."""
        if not hasattr(self._thread_local, "state"):
            interpreter = Interpreter(model_content=self.content, num_threads=1)
            interpreter.allocate_tensors()
            self._thread_local.state = (
                interpreter,
                interpreter.get_input_details()[0]["index"],
                [output["index"] for output in interpreter.get_output_details()],
            )
        return self._thread_local.state

    def _read_output(self, interpreter: Interpreter, indices: list[int]) -> Samples:
        return interpreter.get_tensor(indices[0])

    def __call__(self, inputs: Samples) -> Samples:
        """Map float32 `[batch, *input_shape]` to the first output, `[batch, ...]`."""
        interpreter, input_index, output_indices = self._get_interpreter()
        outputs = []
        for row in inputs:
            interpreter.set_tensor(input_index, row[None])
            interpreter.invoke()
            outputs.append(self._read_output(interpreter, output_indices))
        return np.concatenate(outputs)


class Classifier(LiteGraph):
    """A loaded model and its `metadata`. Pass it to `predict` to load once for many calls.

    Args:
        model: A run, an export directory or a `.tflite` file. The default is the shipped model.
    """

    detector: LiteGraph | None = None

    def __init__(self, model: PathLike | None = None) -> None:
        self.path = find_model_file(model)
        content = self.path.read_bytes()
        self.metadata = read_metadata(content, str(self.path))
        super().__init__(content)
        if self.metadata.has_detector:
            self.detector = LiteGraph(read_detector(content, str(self.path)))

    def classify(
        self, windows: Samples, skip_undetected: bool = True, are_consecutive: bool = False
    ) -> tuple[Samples, Samples]:
        """Return `[window, label]`, and the detector's frequency in Hz (NaN without a detector).

        With `skip_undetected`, a window too improbable to vote in any detection gets equal species
        probabilities, and only the detector runs on it. If the windows `are_consecutive`, so does
        an undetected one that cannot be part of an event, since a neighbour is undetected too.
        """
        if self.detector is None:
            return self(windows), np.full(len(windows), np.nan, np.float32)
        insect, wingbeat_hz = self.detector(windows).T
        species_count = len(self.metadata.species)
        probabilities = np.column_stack([*[insect / species_count] * species_count, 1 - insect])
        is_needed = insect >= skip_undetected * VOTING_SHARE * self.metadata.insect_threshold
        if skip_undetected and are_consecutive:
            is_detected = insect >= self.metadata.insect_threshold
            # The outer neighbour of the first and of the last window is in another batch.
            is_gap = np.zeros_like(is_detected)
            is_gap[1:-1] = is_detected[:-2] & is_detected[2:]
            if len(windows) > 1:
                is_gap[0], is_gap[-1] = is_detected[1], is_detected[-2]
            is_needed &= is_detected | is_gap
        if is_needed.any():
            probabilities[is_needed] = self(windows[is_needed])
        return probabilities, wingbeat_hz

    @property
    def audio_metadata(self) -> AudioMetadata:
        if not isinstance(self.metadata, AudioMetadata):
            raise ModelError(f"{self.path}: is a model for photos, but one for sound is required")
        return self.metadata
