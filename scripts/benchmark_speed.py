"""Words a second on one core: our pipeline, a base-size RoBERTa, and spaCy's own ner."""

import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from threadpoolctl import threadpool_limits
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

import vivalex
from vivalex.formats.docbin import read_docs
from vivalex.lang import Lists
from vivalex.species.scorer import score_mentions
from vivalex.text import Words
from vivalex.text.tokenizer import blank
from vivalex.training.figures.pages import pipeline_hash
from vivalex.training.script import run_script

Runner = Callable[[list[str]], object]
ACRONYM_COMPONENTS = ["acronym_detector", "acronym_disambiguator"]
FINDING_COMPONENTS = ["disease_matcher", "living_status", "resistance_marker"]
ROUNDS = 5
COLD_TURN = 25  # cases
WARM_UP_CASES = 500


def roberta(tokenizer_name: str, layers: int) -> Runner:
    """The encoder alone, in fp32, on length-sorted sentences. Its weights do not affect time."""
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_name)
    config = RobertaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=layers, max_position_embeddings=514
    )
    network = RobertaModel(config, add_pooling_layer=False).eval()

    splitter = Lists.shipped("es", "text").sentences

    def run(texts: list[str]) -> None:
        parts = [
            text[words.starts[start] : words.ends[end - 1]]
            for text, words in zip(texts, map(Words, texts), strict=True)
            for start, end in splitter.split(words)
        ]
        pieces = sorted(tokenizer(parts, truncation=True, max_length=400)["input_ids"], key=len)
        with torch.inference_mode():
            for batch in minibatch(pieces, 8):
                network(**tokenizer.pad({"input_ids": batch}, return_tensors="pt"))

    return run


def piped(nlp: spacy.Language, warm_up: list[str]) -> Runner:
    """Caches fill on other cases, as they would early in a long run."""
    list(nlp.pipe(warm_up))
    return lambda texts: list(nlp.pipe(texts))


def cold_runs(
    pipelines: dict[str, spacy.Language], gold: list[Doc]
) -> dict[str, tuple[float, float]]:
    """The seconds that each pipeline, just loaded, takes for all the cases, and its mention F1."""
    seconds = dict.fromkeys(pipelines, 0.0)
    examples: dict[str, list[Example]] = {name: [] for name in pipelines}
    for part in minibatch(gold, COLD_TURN):
        texts = [doc.text for doc in part]
        for name, nlp in pipelines.items():
            start = time.perf_counter()
            docs = list(nlp.pipe(texts))
            seconds[name] += time.perf_counter() - start
            examples[name] += map(Example, docs, part)
    return {
        name: (seconds[name], score_mentions(own)["living_f"]) for name, own in examples.items()
    }


def time_shares(nlp: spacy.Language, texts: list[str]) -> dict[str, float]:
    """Each component's share of the time."""
    seconds = dict.fromkeys(["tokenizer", *nlp.pipe_names], 0.0)
    steps: list[tuple[str, Callable]] = [("tokenizer", nlp.make_doc), *nlp.pipeline]
    for text in texts:
        doc: Any = text
        for name, step in steps:
            start = time.perf_counter()
            doc = step(doc)
            seconds[name] += time.perf_counter() - start
    return {name: round(spent / sum(seconds.values()), 3) for name, spent in seconds.items()}


def main(
    cases: Path,
    ner: Path,
    output: Path,
    tokenizer: str = "FacebookAI/xlm-roberta-base",
    model: str | None = None,
    count: int = 80,
    layers: int = 12,
) -> None:
    threadpool_limits(1)
    torch.set_num_threads(1)
    gold = list(read_docs(cases / "dev.spacy", blank().vocab))
    texts = [doc.text for doc in gold[:: max(len(gold) // count, 1)]]
    # Training cases would not do: their names are all known, and open none of the linker's indexes.
    unlabelled = [row["text"] for row in srsly.read_jsonl(cases / "unlabelled.jsonl")]
    warm_up = unlabelled[:: max(len(unlabelled) // WARM_UP_CASES, 1)]
    pipelines = {
        "species": vivalex.load(model=model, exclude=[*ACRONYM_COMPONENTS, *FINDING_COMPONENTS]),
        "whole": vivalex.load(model=model),
        "spacy_ner": spacy.load(ner),
    }
    gc.freeze()  # or one runner would pay for sweeping the objects of all the others
    cold = cold_runs({"whole": vivalex.load(model=model), "spacy_ner": spacy.load(ner)}, gold)
    runners = {name: piped(nlp, warm_up) for name, nlp in pipelines.items()}
    runners["roberta"] = roberta(tokenizer, layers)
    seconds = dict.fromkeys(runners, 0.0)
    gc.freeze()
    # Taking turns gives each the same share of whatever else the machine is doing.
    for part in filter(None, (texts[i::ROUNDS] for i in range(ROUNDS))):
        for name, run in runners.items():
            start = time.perf_counter()
            run(part)
            seconds[name] += time.perf_counter() - start

    words = sum(len(text.split()) for text in texts)
    figures = {
        name: {
            "words_a_second": round(words / spent),
            "times_roberta": round(seconds["roberta"] / spent, 1),
            "times_spacy_ner": round(seconds["spacy_ner"] / spent, 2),
        }
        for name, spent in seconds.items()
    }
    for name, (spent, score) in cold.items():
        figures[name]["cold_times_spacy_ner"] = round(cold["spacy_ner"][0] / spent, 2)
        figures[name]["ner_f1"] = round(score, 4)
    others = [doc.text for doc in gold if doc.text not in texts]
    figures["shares"] = time_shares(pipelines["whole"], others or texts)
    print(f"{len(texts)} cases, {words} words")
    for name, row in figures.items():
        print(f"{name:<10}", *(f"{key} {value}" for key, value in row.items()), sep="  ")
    about = {"pipeline_sha256": pipeline_hash(model), "cases": len(texts), "words": words}
    srsly.write_json(output, about | figures)


if __name__ == "__main__":
    run_script(main)
