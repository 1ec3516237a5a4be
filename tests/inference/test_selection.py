import pytest
from support.inference import SPECIES, make_metadata

from wbnet_tf import DataError, SettingsError
from wbnet_tf.inference.selection import REGIONS, find_regions, select_species

METADATA = make_metadata()
EXPECTED = ["Ae. aegypti", "C. pipiens"]


@pytest.mark.parametrize(
    "species", ["cx pipiens, Aedes_aegypti,", ["Culex pipiens", "AE. AEGYPTI", "aegypti"]]
)
def test_names_select_labels_in_the_order_of_the_model(species):
    assert select_species(METADATA, species).selected_species == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "Aedes aegypti\nCulex pipiens",
        "\ufeffSpecies\r\n\r\n AEDES AEGYPTI \r\nculex\xa0pipiens\r\n\r\n",
        '"Ae. aegypti", "Cx. pipiens"\n',
        "species\nAe. aegypti, Cx. pipiens\n",
        "# Site 3\nAedes (Stegomyia) aegypti (Linnaeus, 1762);Culex pipiens s.l.\n",
        "Site 3\nNo.;Scientific name;Notes\n1;Aedes aegypti;indoors\n2;Culex pipiens;\n",
    ],
)
def test_a_list_file_is_read_as_users_write_it(tmp_path, text):
    (path := tmp_path / "local").write_bytes(text.encode())
    for argument in (path, str(path)):
        metadata = select_species(METADATA, argument)
        assert (metadata.selected_species, metadata.unknown_species_count) == (EXPECTED, 0)


def test_a_mosquito_that_the_model_lacks_is_reported_and_counted_once(caplog):
    metadata = select_species(METADATA, "Ae. aegypti,An. funestus,Anopheles funestus")
    assert (metadata.selected_species, metadata.unknown_species_count) == (["Ae. aegypti"], 1)
    assert "does not know An. funestus," in caplog.text


@pytest.mark.parametrize(
    ("species", "region", "message"),
    [
        ("Ae. agypti,C. pipiens", None, "did you mean 'Ae. aegypti'"),
        ("Stegomyia aegypti", None, "did you mean 'Ae. aegypti'"),
        ("Ae. aegypti C. pipiens", None, "unknown species"),
        ("Aedes,C. pipiens", None, "unknown species 'Aedes'"),
        ("Aedes spp.,C. pipiens", None, "unknown species 'Aedes spp.'"),
        ("My site,C. pipiens", None, "unknown species 'My site'"),
        ("An. funestus", None, "knows none"),
        ("", None, "lists no species"),
        ([], None, "lists no species"),
        (None, "Atlantis", "must be one of africa"),
        ("Ae. aegypti", "africa", "not both"),
    ],
)
def test_an_unusable_selection_is_an_error(species, region, message):
    with pytest.raises(SettingsError, match=message):
        select_species(METADATA, species, region)


def test_an_unreadable_list_is_an_error(tmp_path):
    with pytest.raises(DataError, match="No such file"):
        select_species(METADATA, str(tmp_path / "local.txt"))
    (tmp_path / "local.txt").write_text("Ae. aegypti", "utf-16")
    with pytest.raises(DataError, match="UTF-8"):
        select_species(METADATA, tmp_path / "local.txt")


def test_a_region_keeps_the_species_that_its_table_lacks(caplog):
    metadata = select_species(make_metadata([*SPECIES, "Musca domestica"]), region="South America")
    assert set(metadata.species) - set(metadata.selected_species) == {"An. gambiae"}
    assert "lacks them: Musca domestica" in caplog.text
    assert tuple(find_regions(SPECIES)) == REGIONS
    assert find_regions(["red", "blue"]) == {}
    with pytest.raises(SettingsError, match="none of this model's species"):
        select_species(make_metadata(["red", "blue"]), region="africa")


def test_a_list_of_exactly_the_models_species_is_no_selection():
    metadata = make_metadata(["Ae. aegypti", "An. gambiae"])
    assert select_species(metadata, metadata.species) == metadata
    with_unknown = select_species(metadata, [*metadata.species, "Culex pipiens"])
    assert with_unknown.selected_species == metadata.species
