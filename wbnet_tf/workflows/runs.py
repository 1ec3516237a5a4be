"""A run directory: reading a finished run, and staging a new one."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wbnet_tf.data.tables import read_table
from wbnet_tf.inference.paths import resolve_model_path
from wbnet_tf.utils.atomic import write_text
from wbnet_tf.utils.errors import ModelError, OutputError
from wbnet_tf.utils.outputs import claim_output, remove_files, require_unused_directory
from wbnet_tf.utils.progress import logger
from wbnet_tf.utils.types import PathLike

CONFIG_NAME = "config.toml"
SPLIT_NAME = "split.csv"
LINEAGE_NAME = "lineage.npz"
EXEMPLARS_NAME = "exemplars.npz"
KERAS_MODEL_NAME = "model.keras"
TFLITE_MODEL_NAME = "model.tflite"
METRICS_NAME = "metrics.json"
# Every file that a run may have, in the order of the commit. A finished run has the last.
RUN_FILES = (
    CONFIG_NAME,
    SPLIT_NAME,
    LINEAGE_NAME,
    EXEMPLARS_NAME,
    KERAS_MODEL_NAME,
    TFLITE_MODEL_NAME,
    "predictions.csv",
    "report.html",
    METRICS_NAME,
)
SPLIT_COLUMNS = ("path", "label", "group", "part", "digest")
STAGING_NAME = "unfinished"
CHECKPOINT_NAME = "checkpoint.npz"

_JOB_NAME = "job.txt"
_STAGING_FILES = (*RUN_FILES, CHECKPOINT_NAME, _JOB_NAME)


@dataclass(frozen=True)
class Run:
    """A finished run. It is accepted wherever the path of a run is."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def file(self, name: str) -> Path:
        if not (self.path / name).is_file():
            raise ModelError(f"{self.path}: not a finished run; it has no {name}")
        return self.path / name

    @property
    def files(self) -> list[Path]:
        """The paths of `RUN_FILES`, to pass as the `inputs` of a claim."""
        return [self.path / name for name in RUN_FILES]

    @property
    def is_finished(self) -> bool:
        return (self.path / METRICS_NAME).is_file()

    @property
    def metrics(self) -> dict[str, Any]:
        try:
            return json.loads(self.file(METRICS_NAME).read_bytes())
        except ValueError as error:
            raise ModelError(f"{self.path / METRICS_NAME}: damaged ({error})") from error

    def split(self) -> list[dict[str, str]]:
        return [row for _, row in read_table(self.file(SPLIT_NAME), SPLIT_COLUMNS)]

    @property
    def sources(self) -> dict[str, Any]:
        """The paths of its `data`, `background`, `from` or `members` when it was written."""
        try:
            content = tomllib.loads(self.file(CONFIG_NAME).read_text(encoding="utf-8-sig"))
            return content.get("run", {})
        except ValueError as error:
            raise ModelError(f"{self.path / CONFIG_NAME}: damaged ({error})") from error


def open_run(run: PathLike | None) -> Run:
    if not (path := resolve_model_path(run)).is_dir():
        cause = "a run directory is needed here, not a file" if path.exists() else "not found"
        raise ModelError(f"{path}: {cause}")
    return Run(path)


def read_job(directory: Path) -> str | None:
    """The job digest in `job.txt` of `directory`; None if it is missing or malformed."""
    with suppress(OSError), (directory / _JOB_NAME).open("rb") as file:
        if not directory.is_symlink() and re.fullmatch(rb"([0-9a-f]{24})+", job := file.read(9600)):
            return job.decode()
    return None


@contextmanager
def stage_run_directory(
    directory: Path,
    job: str | Sequence[str],
    *,
    inputs: Iterable[PathLike | None] = (),
    overwrite: bool,
) -> Iterator[Path]:
    """Claim a run directory, and yield its `unfinished/`, which survives an interruption.

    The `RUN_FILES` written there replace those of `directory` when the block succeeds.

    Args:
        directory: The run directory.
        job: A digest, in 24 hexadecimal digits, of everything that determines the result; or the
            current digest followed by those of older formats. A checkpoint of that job is kept.
        inputs: The files that the command reads.
        overwrite: Replace a finished run, or another job's checkpoint.
    """
    digests = [job] if isinstance(job, str) else job
    staging = directory / STAGING_NAME
    if Run(directory).is_finished and (directory / KERAS_MODEL_NAME).exists() and not overwrite:
        raise OutputError(
            f"{directory}: already holds a finished run; choose another --out, or add --overwrite"
        )
    with claim_output(
        directory,
        "run",
        names=RUN_FILES,
        inputs=inputs,
        overwrite=overwrite,
        job=None if Run(directory).is_finished else digests[0],
    ) as claim:
        if (staged_job := read_job(staging)) is None:
            require_unused_directory(staging)
        elif staged_job not in digests:
            if (staging / CHECKPOINT_NAME).exists() and not overwrite:
                raise OutputError(
                    f"{directory}: holds unfinished training with other data or settings; "
                    "rerun that command to finish it, or add --overwrite to start again"
                )
            remove_files(staging, _STAGING_FILES)
        write_text(staging / _JOB_NAME, digests[0])
        try:
            yield staging
        except BaseException as error:
            if not (staging / CHECKPOINT_NAME).exists():  # There is nothing to resume from.
                remove_files(staging, _STAGING_FILES)
            elif isinstance(error, KeyboardInterrupt):
                logger.warning("Stopped. Rerun the command to resume from the last finished epoch.")
            raise
        for name in RUN_FILES:
            if (staging / name).exists():
                (staging / name).replace(claim.staging_path / name)
        claim.commit(prune=True)
        remove_files(staging, _STAGING_FILES)
