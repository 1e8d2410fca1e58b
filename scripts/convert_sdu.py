"""Turn the SDU archive into examples. Acronyms held out of its training rows pick checkpoints."""

import random
import shutil
from collections import Counter
from pathlib import Path

from vivalex.training.acronyms.examples import write_uses
from vivalex.training.acronyms.phrases import phrase_uses
from vivalex.training.acronyms.sdu import gold_uses
from vivalex.training.corpora.archive import Archive
from vivalex.training.corpora.livingner import is_held_out
from vivalex.training.corpora.sdu import TRACKS, read_track
from vivalex.training.script import run_script

TUNE_ROWS_PER_SENSE = 3


def main(archive_path: Path, output: Path, sdu: str = "true") -> None:
    """With `--sdu false` the folders stay empty, and training goes without this data."""
    shutil.rmtree(output, ignore_errors=True)
    for part in ("fit", "tune"):
        (output / part).mkdir(parents=True)
    if sdu.lower() != "true":
        return
    archive, rng = Archive(archive_path), random.Random(0)
    for track, (_, lang) in TRACKS.items():
        rows, dictionary = read_track(archive, track, "train")
        fit, tune, seen = [], [], Counter[tuple[str, str]]()
        for row in rows:
            seen[row["acronym"], row["label"]] += 1
            if not is_held_out(row["acronym"]):
                fit.append(row)
            elif seen[row["acronym"], row["label"]] <= TUNE_ROWS_PER_SENSE:
                tune.append(row)
        parts = {"fit": fit, "tune": tune, "dev": read_track(archive, track, "dev")[0]}
        for part, chosen in parts.items():
            write_uses(gold_uses(chosen, dictionary), output / part / f"{track}.jsonl")
        phrases = list(phrase_uses((row["sentence"] for row in fit), lang, rng))
        write_uses(phrases, output / "phrases" / f"{track}.jsonl")
        print(f"{track}: {len(fit)} rows and {len(phrases)} phrases to fit, {len(tune)} to tune")


if __name__ == "__main__":
    run_script(main)
