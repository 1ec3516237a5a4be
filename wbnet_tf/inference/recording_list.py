"""The list of recordings beside an event table, which tells a silent night from a missing one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from wbnet_tf.data.tables import write_table
from wbnet_tf.data.workbooks import WORKBOOK_SUFFIXES
from wbnet_tf.inference.paths import resolve_model_path
from wbnet_tf.inference.recordings import Recording
from wbnet_tf.utils.files import get_absolute_path

if TYPE_CHECKING:
    from wbnet_tf.inference.classifier import Classifier

_ATTRIBUTES = "duration_s", "timezone", "device_id", "latitude", "longitude", "temperature_c"


def get_list_path(table: Path) -> Path:
    """`events.recordings.csv` for `events.csv` or a workbook saved from it.

    Any other table keeps its extension, as in `events.json.recordings.csv`.
    """
    is_spreadsheet = table.suffix.lower() in (".csv", *WORKBOOK_SUFFIXES)
    return table.with_name(f"{table.stem if is_spreadsheet else table.name}.recordings.csv")


def describe_model(classifier: Classifier) -> dict[str, str]:
    """The `model`, without its directory, and the `settings` that affect its labels."""
    path, metadata = get_absolute_path(classifier.path), classifier.metadata
    name = path.parent.name if path.name == "model.tflite" else path.name
    origin = "shipped, " if path.parent == get_absolute_path(resolve_model_path(None)) else ""
    thresholds = {label: f"{metadata.get_threshold(label):.3g}" for label in metadata.thresholds}
    usual = Counter(thresholds.values()).most_common(1)
    settings = [f"detection_threshold={metadata.insect_threshold:.3g}"]
    for default, _ in usual:
        others = (f"{label}={value}" for label, value in thresholds.items() if value != default)
        settings.append(f"threshold={', '.join([default, *others])}")
    settings.append(f"species={', '.join(metadata.selected_species) or 'all'}")
    if metadata.unknown_species_count:
        settings.append(f"unknown_species_count={metadata.unknown_species_count}")
    return {
        "model": f"wbnet-tf {name} ({origin}CRC-32 {metadata.checksum:08x})",
        "settings": "; ".join(settings),
    }


def write_recording_list(
    path: Path,
    recordings: Iterable[Recording],
    row_counts: Mapping[str, int],
    constants: Mapping[str, str],
) -> None:
    """`row_counts` has the table's rows by path; `constants` are further columns, by name."""
    header = "path", "site", "start_time", *_ATTRIBUTES, "event_count", *constants, "absolute_path"
    rows = (
        (
            recording.path,
            recording.site,
            recording.start_time and recording.start_time.isoformat(timespec="milliseconds"),
            *(getattr(recording, name) for name in _ATTRIBUTES),
            row_counts[recording.path],
            *constants.values(),
            str(get_absolute_path(recording.path)),
        )
        for recording in recordings
    )
    write_table(path, header, rows)
