"""What int8 export and the tagger's first pass cost, against the trained models in fp32."""

import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Any

import spacy
import srsly

import evaluate_sdu
import vivalex
from vivalex.evaluation import predict_records, score_records
from vivalex.formats.docbin import read_docs
from vivalex.formats.jsonl import to_record
from vivalex.text.tokenizer import blank
from vivalex.training.figures.pages import pipeline_hash
from vivalex.training.script import run_script

Figures = dict[str, dict[str, float]]


class Network(StrEnum):
    SPECIES = "species_ner"
    ACRONYMS = "acronym_disambiguator"


def species_scores(nlp: spacy.Language, cases: Path) -> dict[str, float]:
    gold = [
        to_record(doc, doc.user_data["id"]) for doc in read_docs(cases / "dev.spacy", blank().vocab)
    ]
    scores = score_records(gold, predict_records(nlp, gold))
    return {name: scores[name] for name in ("ner", "link")}


def sdu_scores(model: str, archive: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        evaluate_sdu.main(model, archive, Path(folder, "sdu.json"))
        tracks: dict = srsly.read_json(Path(folder, "sdu.json"))  # type: ignore[assignment]
    return {f"sdu_{track}": row["vivalex_f1"] for track, row in tracks.items()}


def species_cost(model: str, trained: Path, cases: Path) -> Figures:
    figures = {"exported": species_scores(vivalex.load(model=model), cases)}
    nlp = vivalex.load(model=model, exclude=["species_ner"])
    nlp.add_pipe("species_ner", source=spacy.load(trained), before="ncbi_linker")
    figures["fp32"] = species_scores(nlp, cases)
    every_word = {"components.species_ner.first_pass": False}
    figures["no_first_pass"] = species_scores(vivalex.load(model=model, config=every_word), cases)
    return figures


def acronym_cost(model: str, trained: str, sdu: Path) -> Figures:
    return {"exported": sdu_scores(model, sdu), "fp32": sdu_scores(trained, sdu)}


def main(
    model: str,
    species: Path,
    acronyms: str,
    cases: Path,
    sdu: Path,
    output: Path,
    only: Network | None = None,
) -> None:
    """--only measures one network, and keeps what OUTPUT has about the other."""
    costs = {
        Network.SPECIES: lambda: species_cost(model, species, cases),
        Network.ACRONYMS: lambda: acronym_cost(model, acronyms, sdu),
    }
    saved: Any = srsly.read_json(output) if only and output.exists() else {}
    for network in [only] if only else Network:
        for name, scores in costs[network]().items():
            print(f"{name:<14}", *(f"{key} {value}" for key, value in scores.items()), sep="  ")
            saved.setdefault(name, {}).update(scores)
        saved.setdefault("network_sha256", {})[network] = pipeline_hash(model, network)
    srsly.write_json(output, saved)


if __name__ == "__main__":
    run_script(main)
