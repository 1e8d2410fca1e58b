"""Add a large model's logits to acronym examples, so that a small one can learn from them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy
import spacy

from vivalex.acronyms.disambiguator.questions import Question
from vivalex.encoder.devices import use_gpu_to_train
from vivalex.training.acronyms.examples import read_uses, write_uses
from vivalex.training.script import run_script

QUESTIONS_AT_ONCE = 1024


def main(teacher: Path, examples: list[Path], gpu: int = -1, scale: int = 1) -> None:
    """Rewrites each file of EXAMPLES."""
    import torch

    use_gpu_to_train(gpu, "--vars.gpu")
    torch.set_float32_matmul_precision("high")
    pipe: Any = spacy.load(teacher).get_pipe("acronym_disambiguator")
    for path in examples:
        taught = []
        for uses in spacy.util.minibatch(read_uses(path), QUESTIONS_AT_ONCE):
            questions = [
                replace(
                    Question.at(u.text, u.start, u.end, sorted(set(u.candidates))),
                    context_scale=scale,
                )
                for u in uses
            ]
            logits = pipe.model.ops.to_numpy(pipe.model.predict(questions)).astype("float64")
            ends = numpy.cumsum([len(question.candidates) for question in questions])
            for use, own in zip(uses, numpy.split(logits.round(2), ends[:-1]), strict=True):
                taught.append(use._replace(taught=own.tolist()))
        write_uses(taught, path)


if __name__ == "__main__":
    run_script(main)
