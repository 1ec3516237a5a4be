"""All that is decided before the first training step: the split and the settings."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

from wbnet_tf.config.files import read_choices
from wbnet_tf.config.settings import Settings, infer_medium, resolve_settings
from wbnet_tf.data.corpus import list_species
from wbnet_tf.data.species import match_classes
from wbnet_tf.datasets.loading import load_corpus
from wbnet_tf.inference.metadata import read_metadata
from wbnet_tf.modalities import MODALITIES
from wbnet_tf.utils.errors import DataError, SettingsError
from wbnet_tf.utils.files import get_absolute_path
from wbnet_tf.utils.labels import get_sex, match_species
from wbnet_tf.utils.types import PathLike
from wbnet_tf.workflows.migration import compute_released_digest, read_stored_jobs
from wbnet_tf.workflows.runs import CONFIG_NAME, KERAS_MODEL_NAME, TFLITE_MODEL_NAME, Run, open_run
from wbnet_tf.workflows.splitting import Splits, split_corpus

_FINE_TUNING_RATE_SHARE = 1 / 3


@dataclass(frozen=True)
class Plan:
    """One training job.

    Attributes:
        choices: The settings that the user gave.
        parent: The run whose weights training starts from.
        sources: The paths of `data`, `background` and `from`, for `config.toml`.
        config: The settings file that the user gave.
    """

    splits: Splits
    choices: Mapping[str, Any]
    parent: Run | None = None
    sources: Mapping[str, str] = field(default_factory=dict)
    config: PathLike | None = None

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The settings that follow from the training part and from the parent."""
        medium, examples = self.splits.corpus.medium, self.splits.train
        inherited = {"medium": medium} | _inherit_settings(self.parent, self.choices)
        if self.splits.kept_species:  # No epoch runs, so there is nothing to adapt.
            return inherited
        pipeline = MODALITIES[medium].pipeline
        adapted = pipeline.adapt_settings(examples, resolve_settings(inherited, self.choices))
        defaults = adapted | inherited
        step_count = pipeline.count_steps(examples, resolve_settings(defaults, self.choices))
        return defaults | {"steps_per_epoch": step_count}

    @cached_property
    def settings(self) -> Settings:
        return resolve_settings(self.defaults, self.choices)

    @property
    def inputs(self) -> list[PathLike | None]:
        """The files that no output of the job may replace."""
        parent_files = self.parent.files if self.parent else []
        paths = (example.path for example in self.splits.corpus.examples)
        return [*self.sources.values(), self.config, *parent_files, *paths]

    @cached_property
    def job_digests(self) -> tuple[str, str]:
        """A hash of all that determines the result, and that hash as version 0.2.0 computed it."""
        weights = self.parent.file(KERAS_MODEL_NAME).read_bytes() if self.parent else b""
        weights += b"keep_species" * bool(self.splits.kept_species)
        job = ascii((sorted(self.settings.to_dict().items()), self.splits.digest)).encode()
        return (
            hashlib.blake2b(job + weights, digest_size=12).hexdigest(),
            compute_released_digest(self.splits, self.defaults | dict(self.settings), weights),
        )

    @property
    def data_digests(self) -> tuple[str, str]:
        """Like `job_digests`, without the settings and the parent."""
        return self.splits.digest, compute_released_digest(self.splits)


class Planner:
    """Reads DATA once, and makes plans for it.

    `choices` are the settings that the user gave. A job in `out` keeps the split that it has.
    """

    def __init__(
        self,
        data: PathLike,
        choices: Mapping[str, Any],
        *,
        background: PathLike | None = None,
        start_from: PathLike | None = None,
        keep_species: bool = False,
        config: PathLike | None = None,
        out: PathLike | None = None,
    ) -> None:
        if keep_species and start_from is None:
            raise SettingsError("--keep-species needs --from RUN, whose species it keeps")
        self._stored_jobs = read_stored_jobs(Path(out)) if out else ""
        self._config, self._parent = config, None if start_from is None else open_run(start_from)
        inherited = _inherit_settings(self._parent, choices)
        given = resolve_settings(inherited, choices)  # Fails before any decoding.
        medium = infer_medium(inherited | dict(choices))
        self.corpus = load_corpus(
            data,
            medium=medium,
            background=background,
            group_by=given.group_by,
            unlabelled=given.unlabelled,
        )
        self.settings = resolve_settings(inherited | {"medium": self.corpus.medium}, choices)
        paths = {"data": data, "background": background, "from": self._parent}
        self._sources = {key: str(get_absolute_path(path)) for key, path in paths.items() if path}
        species = list_species(self.corpus.examples)
        self._parent_species = _rename_parent_species(self._parent, species, keep_species)
        self._kept_species = self._parent_species if keep_species else []
        labels = {example.label for example in self.corpus.examples}
        if not species or len(labels | {*self._kept_species}) < 2:
            raise DataError(
                f"{data}: training needs at least two classes of insect, or one with --background "
                f"or --keep-species, but it has {species}. "
                "Each directory directly inside DATA is one class."
            )

    def create_plan(self, given: Sequence[str] | None = None, method: str | None = None) -> Plan:
        """`given` and `method` are those of `split_corpus`."""
        settings, parent = self.settings, self._parent
        split = partial(
            split_corpus,
            self.corpus,
            settings,
            given=given,
            method=method,
            parent=parent,
            kept_species=self._kept_species,
        )
        splits = split()
        if self._stored_jobs:  # Version 0.2.0 did not validate on devices.
            old = Plan(split(by_device=False), settings.choices, parent)
            if any(digest in self._stored_jobs for digest in old.job_digests + old.data_digests):
                splits = old.splits
        if dropped := [name for name in self._parent_species if name not in splits.class_names]:
            splits.notes.append(
                f"Dropped from the parent run, since the training part lacks them: "
                f"{'; '.join(dropped)}. `train --keep-species` keeps them."
            )
        for name in settings.thresholds.keys() - {"*"}:
            if not match_species(name, splits.class_names):
                raise SettingsError(
                    f"a threshold for {name!r}, but the species are: "
                    + ", ".join(splits.class_names)
                )
        plan = Plan(splits, settings.choices, parent, self._sources, self._config)
        return self.override_settings(plan, {})

    @staticmethod
    def override_settings(plan: Plan, choices: Mapping[str, Any]) -> Plan:
        """`plan` with further choices. Raises `SettingsError` if they conflict."""
        plan = replace(plan, choices={**plan.choices, **choices})
        if not plan.settings.background_windows and len(plan.splits.class_names) < 2:
            raise SettingsError("background_windows=0 leaves nothing to tell one species from")
        return plan


def _rename_parent_species(parent: Run | None, species: list[str], is_kept: bool) -> list[str]:
    """The species of `parent`, each spelt as in `species` if it is one of them."""
    if parent is None:
        return []
    path = parent.file(TFLITE_MODEL_NAME)
    known = read_metadata(path.read_bytes(), str(path)).species
    matches = match_classes(species, known)
    new_species = [name for name in species if is_kept and name not in matches]
    for name, other in product(new_species, known):
        plain, with_sex = sorted((name, other), key=lambda label: bool(get_sex(label)))
        if get_sex(with_sex) and not get_sex(plain) and match_species(plain, [with_sex]):
            raise DataError(
                f"the label {name!r} overlaps {other!r} of {parent.path}; with --keep-species, "
                "give the sex in a label only where the parent run does"
            )
    spellings = {other: name for name, other in matches.items()}
    return [spellings.get(name, name) for name in known]


def _inherit_settings(parent: Run | None, choices: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults for training from `parent`. Refuses a choice that its weights do not fit."""
    if parent is None:
        return {}
    if "members" in parent.sources:
        raise SettingsError(f"{parent.path}: is an ensemble; start from one of its members")
    stored = Settings(**read_choices(parent.file(CONFIG_NAME), {}))
    inherited = {name: getattr(stored, name) for name in stored.architecture.shape_setting_names}
    requested = resolve_settings(
        inherited | {"background_windows": stored.background_windows}, choices
    )
    changed = [name for name, value in inherited.items() if getattr(requested, name, None) != value]
    if bool(requested.background_windows) != bool(stored.background_windows):
        changed.append("background_windows")  # It decides whether there is a detection output.
    if changed:
        raise SettingsError(
            f"{changed[0]} cannot change from {getattr(stored, changed[0])!r} "
            f"when starting from {parent.path}"
        )
    preset = Settings(medium=stored.medium, preset=stored.preset, model=stored.model)
    return inherited | {
        "background_windows": stored.background_windows,
        "learning_rate": preset.learning_rate * _FINE_TUNING_RATE_SHARE,
    }


def load_splits(
    data: PathLike, settings: Settings | None = None, *, background: PathLike | None = None
) -> Splits:
    """Read, group and split DATA as `train` does.

    Args:
        data: A directory of class directories, or a table.
        settings: The medium, the seed and the settings of the split. By default, DATA's medium.
        background: Files without an insect.

    Returns:
        `.train`, `.val` and `.test` for `make_dataset`; `.class_names` for `build_model`; and
        `.notes`, which report any leak.
    """
    choices = {**settings.choices, "medium": settings.medium} if settings else {}
    return Planner(data, choices, background=background).create_plan().splits


def adapt_settings(settings: Settings, splits: Splits) -> Settings:
    """Fit the settings that the caller did not give to the training part, as `train` does."""
    return Plan(splits, settings.choices).settings
