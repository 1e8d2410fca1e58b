import pickle
from itertools import islice

import pytest

from vivalex import taxonomy
from vivalex.errors import VivalexError
from vivalex.taxonomy import Taxon, Taxonomy
from vivalex.taxonomy.store import data_rows


def test_names_ranks_and_lineage():
    assert taxonomy.get(562) == Taxon("562", "Escherichia coli", "species", "561")
    names = [taxon.name for taxon in taxonomy.lineage("562")]
    assert names[:3] == ["Escherichia coli", "Escherichia", "Enterobacteriaceae"]
    assert names[-1] == "root"
    assert taxonomy.group("5476") == "fungi"


def test_is_a_takes_an_id_or_a_name():
    assert taxonomy.is_a("562", "Bacteria") and taxonomy.is_a(562, 2) and taxonomy.is_a(562, 562)
    assert not taxonomy.is_a("9615", "bacteria")
    with pytest.raises(VivalexError, match="No taxon is named"):
        taxonomy.is_a("562", "Bakteria")


def test_roll_up():
    assert taxonomy.roll_up("9615", "genus").name == "Canis"
    assert taxonomy.roll_up("562", "domain") == taxonomy.roll_up("562", "superkingdom") is not None
    assert taxonomy.roll_up("2", "genus") is None
    with pytest.raises(VivalexError, match="not a rank"):
        taxonomy.roll_up("562", "género")


@pytest.mark.parametrize("taxid", ["", "H", "562|573", "999999999"])
def test_an_unknown_id_gives_nothing(taxid):
    assert taxonomy.get(taxid) is None
    assert taxonomy.lineage(taxid) == ()
    assert not taxonomy.is_a(taxid, "1")


def test_retired_ids_keep_a_name_a_rank_and_a_lineage():
    assert taxonomy.get("11103")[:3] == ("11103", "Hepacivirus C", "species")
    assert Taxonomy.load().current("11103") == "3052230"
    assert taxonomy.is_a("11103", "3052230") and taxonomy.is_a("3052230", "11103")
    for row in data_rows("retired.tsv"):
        assert taxonomy.lineage(row["taxid"])[-1].name == "root"


def test_find_gives_every_homonym_in_any_case():
    assert [taxon.id for taxon in Taxonomy.load().find("BACILLUS")] == ["1386", "55087"]
    assert [taxon.id for taxon in Taxonomy.load().find("west nile VIRUS")] == ["11082"]


def test_listing_and_sampling():
    tree = Taxonomy.load()
    assert "Yersinia" in set(tree.genera("Y"))
    assert "Escherichia albertii" in tree.species("Escherichia")
    assert "Streptococcus" in tree.genera_with("gordonii", "S")
    sample = list(islice(tree.sample_species(seed=1), 20))
    assert sample == list(islice(tree.sample_species(seed=1), 20))
    assert all(tree.group(tree.named(name)[0].id) == group for name, group in sample)
    assert pickle.loads(pickle.dumps(tree)) is tree
