"""The figures in the docs are those of the committed metrics, and those are the bundle's."""

import json
import re
from pathlib import Path

import pytest

from vivalex import VivalexError
from vivalex.loading import BUNDLED
from vivalex.training.figures.pages import pipeline_hash, with_figures

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "docs" / "figures.md"]


@pytest.mark.parametrize("name", ["vivalex_sm", "notes", "speed", "scaling"])
def test_the_metrics_come_from_the_bundle(name):
    metrics = json.loads((ROOT / "metrics" / f"{name}.json").read_bytes())
    assert metrics["pipeline_sha256"] == pipeline_hash(BUNDLED)


@pytest.mark.parametrize("network", ["species_ner", "acronym_disambiguator"])
def test_the_cost_of_export_is_that_of_the_bundled_network(network):
    metrics = json.loads((ROOT / "metrics" / "export_cost.json").read_bytes())
    assert metrics["network_sha256"][network] == pipeline_hash(BUNDLED, network)


def test_the_cost_of_export_starts_from_the_whole_bundles_scores():
    cost, whole = (
        json.loads((ROOT / "metrics" / f"{name}.json").read_bytes())
        for name in ("export_cost", "vivalex_sm")
    )
    species = whole["species"]["dev"]["vivalex"]
    sdu = {f"sdu_{track}": row["vivalex_f1"] for track, row in whole["sdu"].items()}
    assert cost["exported"] == {"ner": species["ner"], "link": species["link"], **sdu}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_agrees_with_the_metrics(path):
    page = path.read_text("utf-8")
    assert with_figures(page, ROOT / "metrics") == page
    rows = re.findall(r"^\|[^|]*\| *\d.*", page, re.M)
    assert rows and [row for row in rows if "<!--" not in row] == []


def test_a_stale_number_is_rewritten_and_a_wrong_key_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"dev": {"f": 0.91254, "n": [1200]}}')
    page = "<!-- run.dev -->\n| F1 of 2 | 0.500 | 7 <!-- f n.0 --> |\n"
    assert with_figures(page, tmp_path) == page.replace("0.500 | 7", "0.913 | 1,200")
    with pytest.raises(VivalexError, match="run.dev.g"):
        with_figures(page.replace("f n", "g n"), tmp_path)
