"""`vivalex expand`: choose expansions for an SDU@AAAI-22 file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import VivalexError


def expand(
    file: Annotated[Path, Argument(help="JSON rows with sentence, acronym and ID.")],
    dictionary: Annotated[Path, Option(help="JSON object from acronym to its expansions.")],
    output: Annotated[Path, Option("--output", "-o", help="JSON file of predictions to write.")],
    lang: Annotated[str | None, Option(help="es, en or fr.")] = None,
    model: Annotated[
        str | None, Option(help="Name or path of a spaCy pipeline. Default: the bundled one.")
    ] = None,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Choose one of a dictionary's expansions for each row of an SDU@AAAI-22 file."""
    from .. import load
    from ..acronyms.benchmark import expand_rows
    from ..batch.progress import progress_bar
    from ..formats.sdu import read_dictionary, read_rows, write_predictions

    if output.resolve() in (file.resolve(), dictionary.resolve()):
        raise VivalexError(f"{output}: the output would replace an input. Give -o another name.")
    rows, senses = read_rows(file), read_dictionary(dictionary)
    nlp = load(lang=lang, model=model)
    labels = []
    with progress_bar("rows", total=len(rows), quiet=quiet) as bar:
        for label in expand_rows(nlp, rows, senses):
            labels.append(label)
            bar.update()
    write_predictions(rows, labels, output)
