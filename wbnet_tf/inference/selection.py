"""`--species` and `--region`: the species that a model chooses among."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from wbnet_tf.data.tables import normalize_header, read_table
from wbnet_tf.data.workbooks import WORKBOOK_SUFFIXES
from wbnet_tf.inference.metadata import ModelMetadata
from wbnet_tf.utils.errors import DataError, SettingsError
from wbnet_tf.utils.labels import clean_name, get_epithet, get_genus, match_species
from wbnet_tf.utils.progress import logger
from wbnet_tf.utils.types import PathLike

type SpeciesList = PathLike | Iterable[str] | None

REGIONS = ("africa", "asia", "europe", "north-america", "oceania", "south-america")

_REGIONS_PATH = Path(__file__).with_name("regions.csv")
_HEADERS = ("species", "speciesname", "scientificname", "taxon", "name", "label")
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", *WORKBOOK_SUFFIXES)
# A name, in which a separator may stand only within parentheses: `(Linnaeus, 1762)`.
_NAME = re.compile(r"(?:\([^()\n]*\)|[^,;|\t\n])+")
_MISSPELLING_SIMILARITY = 0.85


def select_species[Metadata: ModelMetadata](
    metadata: Metadata, species: SpeciesList = None, region: str | None = None
) -> Metadata:
    """Return a copy that chooses among `species` or those of `region`, in place of any others.

    Args:
        species: Names; a string of them, separated by commas; or a file that lists them.
        region: One of `REGIONS`.
    """
    if species is None and region is None:
        return metadata
    if species is not None and region is not None:
        raise SettingsError("give --species or --region, and not both")
    if species is not None:
        selected, unknown = _match_names(_read_names(species, metadata.species), metadata.species)
    else:
        selected, unknown = _match_region(str(region), metadata.species), []
    if not selected:
        raise SettingsError(
            f"the model knows none of the selected species; it knows: {', '.join(metadata.species)}"
        )
    if unknown:
        logger.warning(
            "The model does not know %s, and cannot name such a mosquito. The other species' "
            "probabilities are lowered to allow for it.",
            ", ".join(unknown),
        )
    labels = [label for label in metadata.species if label in selected]
    if labels == metadata.species and not unknown:  # The page cannot tell this from no selection.
        labels = []
    return replace(metadata, selected_species=labels, unknown_species_count=len(unknown))


def find_regions(labels: Sequence[str]) -> dict[str, list[str]]:
    """The `labels` in each region of the model-labelled table; empty if it has none of them.

    A label that the table lacks is in every region.
    """
    regions = _read_label_regions(labels)
    return {
        name: [label for label in labels if name in regions.get(label, [name])]
        for name in (REGIONS if regions else ())
    }


def _read_label_regions(labels: Sequence[str]) -> dict[str, list[str]]:
    rows = (row for _, row in read_table(_REGIONS_PATH, ["species", "regions"]))
    table = {row["species"]: row["regions"].split() for row in rows}
    return {label: table[name] for name in table for label in match_species(name, labels)}


def _match_region(region: str, labels: list[str]) -> set[str]:
    names = {normalize_header(name): name for name in REGIONS}
    if (name := names.get(normalize_header(region))) is None:
        raise SettingsError(f"region={region!r} must be one of {', '.join(REGIONS)}")
    if not (listed := _read_label_regions(labels)):
        raise SettingsError(f"region={region!r}: its table has none of this model's species")
    if missing := [label for label in labels if label not in listed]:
        logger.warning("Kept, because the table of regions lacks them: %s", ", ".join(missing))
    return set(find_regions(labels)[name])


def _match_names(names: list[str], labels: list[str]) -> tuple[set[str], list[str]]:
    """The labels that `names` mean, and the distinct mosquito species that `labels` lacks."""
    selected, unknown = set[str](), list[str]()
    epithets = {get_epithet(label): label for label in labels}
    for name in names:
        if matches := match_species(name, labels):
            selected.update(matches)
            continue
        # A misspelt species would be excluded, and its mosquitoes named as another.
        epithet = get_epithet(name)
        similar = get_close_matches(epithet, epithets, 1, _MISSPELLING_SIMILARITY) or [
            word for word in epithet.split() if word in epithets
        ]
        if similar:
            raise SettingsError(f"unknown species {name!r}; did you mean {epithets[similar[0]]!r}?")
        genus = get_genus(name)
        if not genus or not epithet.isalpha() or epithet in (genus.lower(), "sp", "spp"):
            raise SettingsError(f"unknown species {name!r}; the model knows: {', '.join(labels)}")
        if not match_species(name, unknown):
            unknown.append(name)
    return selected, unknown


def _read_names(species: PathLike | Iterable[str], labels: list[str]) -> list[str]:
    if not isinstance(species, str | os.PathLike):
        names = list(species)
    elif species in labels:
        names = [str(species)]
    elif isinstance(species, str) and not (
        os.path.isfile(species) or species.lower().endswith(_LIST_SUFFIXES)  # noqa: PTH113
    ):
        names = _NAME.findall(species)
    else:
        names = _read_list_file(Path(species))
    if not (names := [name for text in names if (name := clean_name(text).strip("\"' "))]):
        raise SettingsError(f"species={species!r} lists no species")
    return names


def _read_list_file(path: Path) -> list[str]:
    """The `species` column of a table, or else every name in a text file."""
    rows = read_table(path, ["species"], {"species": _HEADERS})
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return [row["species"] for _, row in rows]
    with suppress(DataError):  # Without a header, or with several names on a line.
        return [name for _, row in rows for name in _NAME.findall(row["species"])]
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path}: not a text file in UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}") from error
    names = _NAME.findall(re.sub(r"(?m)^\s*#.*", "", text))
    return [name for name in names if normalize_header(name) not in _HEADERS]
