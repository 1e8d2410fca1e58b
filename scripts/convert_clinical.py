"""Make acronym examples from the unlabelled cases, and from the translated training cases.

One case in ten is held out. Of those, the real uses in one half calibrate the scores, and those in
the other half are for reporting.
"""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import srsly

from vivalex.acronyms.inventory import Inventory
from vivalex.lang import LANGUAGES
from vivalex.training.acronyms.clinical import UseFinder, for_neighbours, thin_out
from vivalex.training.acronyms.examples import Use, write_uses
from vivalex.training.acronyms.phrases import phrase_uses
from vivalex.training.corpora.archive import Archive
from vivalex.training.corpora.livingner import is_held_out
from vivalex.training.corpora.translations import translated_texts
from vivalex.training.script import run_script

PARAGRAPHS, SHORTEST_PARAGRAPH = 9000, 40  # of each language, to take phrases from


def collect(texts: Iterable[tuple[str, str]], lang: str) -> dict[str, list[Use]]:
    finder = UseFinder(Inventory.shipped(lang), lang)
    parts: dict[str, list[Use]] = defaultdict(list)
    for name, text in texts:
        defined = list(finder.defined(text))
        parts["tune" if is_held_out(name) else "fit"] += [*finder.written_over(text), *defined]
        if is_held_out(name):
            parts["real" if zlib.crc32(name.encode()) % 20 else "calibration"] += defined
    return parts


def paragraphs(texts: dict[str, str], rng: random.Random) -> list[str]:
    lines = (line for name in texts if not is_held_out(name) for line in texts[name].splitlines())
    long = [line for line in lines if len(line) > SHORTEST_PARAGRAPH]
    return rng.sample(long, min(len(long), PARAGRAPHS))


def main(
    unlabelled: Path, output: Path, lang: str = "es", translations: list[Path] | None = None
) -> None:
    """The first of --translations that exists gives English and French examples to fit."""
    inventory, rng = Inventory.shipped(lang), random.Random(0)
    texts = {lang: {row["id"]: row["text"] for row in srsly.read_jsonl(unlabelled)}}
    parts = collect(texts[lang].items(), lang)
    parts["neighbours"] = for_neighbours(parts["fit"], rng)
    tune = [use for use in thin_out(parts["tune"], inventory, rng) if len(use.candidates) > 1]
    parts["tune"] = rng.sample(tune, min(len(tune), 500))
    parts["fit"] = thin_out(parts["fit"], inventory, rng)
    if archive := next(filter(Path.exists, translations or ()), None):
        for other in (other for other in LANGUAGES if other != lang):
            texts[other] = translated_texts(Archive(archive), other)
            uses = collect(texts[other].items(), other)["fit"]
            parts["neighbours"] += for_neighbours(uses, rng)
            parts["fit"] += thin_out(uses, Inventory.shipped(other), rng)
    for name in ("fit", "tune", "neighbours", "calibration", "real"):
        write_uses(parts[name], output / f"{name}.jsonl")
        print(f"{name}: {len(parts[name])} uses")
    for language, own in texts.items():
        phrases = phrase_uses(paragraphs(own, rng), language, rng)
        write_uses(phrases, output / "phrases" / f"{language}.jsonl")


if __name__ == "__main__":
    run_script(main)
