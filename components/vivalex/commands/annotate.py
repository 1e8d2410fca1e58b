"""`vivalex annotate`: run the pipeline over notes."""

import sys
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import VivalexError

SOME_SKIPPED = 3

Format = StrEnum("Format", "jsonl text csv parquet brat docbin livingner")
InputFormat = StrEnum("InputFormat", "txt jsonl csv tsv parquet")


def annotate(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            help="Folders, or .txt, JSONL, CSV, TSV, XLSX and Parquet files. - is standard input.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="File or folder to write. Default: standard output."),
    ] = None,
    format: Annotated[
        Format | None,
        Option(
            "--format",
            "-f",
            case_sensitive=False,
            help="Default: by the suffix of -o (.csv, .parquet, .spacy), or else jsonl.",
        ),
    ] = None,
    lang: Annotated[str | None, Option(help="es, en or fr. Species are found in es only.")] = None,
    model: Annotated[
        str | None, Option(help="Name or path of a spaCy pipeline. Default: the bundled one.")
    ] = None,
    inventory: Annotated[
        Path | None, Option(help="Your own table of acronym and expansion.")
    ] = None,
    aliases: Annotated[Path | None, Option(help="Your own table of name and taxid.")] = None,
    text_column: Annotated[str, Option(help="Column or JSON field with the text.")] = "text",
    id_column: Annotated[
        str | None, Option(help="Column with the id. Default: id, or else file and line.")
    ] = None,
    encoding: Annotated[str, Option(help="Of the notes, such as cp1252 or utf-16.")] = "utf-8",
    input_format: Annotated[
        InputFormat | None,
        Option(case_sensitive=False, help="For standard input and files with another suffix."),
    ] = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, help="Number of processes.")] = 1,
    resume: Annotated[bool, Option("--resume", help="Continue a run that was stopped.")] = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Report only problems.")] = False,
) -> None:
    """Expand acronyms, link species and set categories in notes."""
    if not inputs and sys.stdin.isatty():
        raise VivalexError("there is no input. Give a file or a folder, or - for standard input.")

    from ..batch.annotator import Settings
    from ..batch.output import STREAMED, Output, format_for
    from ..batch.progress import Progress
    from ..batch.run import pipelines, run_to_output, run_to_stream
    from ..formats.decoding import STDIN
    from ..formats.note import ReadOptions
    from ..formats.notes import ORIGINAL_ID, Notes

    output = None if output == STDIN else output
    kind = format or format_for(output)
    notes = Notes(inputs or [STDIN], ReadOptions(text_column, id_column, encoding, input_format))
    settings = Settings(lang, model, inventory, aliases, keep_docs=kind == "docbin")
    target = None
    if output and (output.is_file() or output.is_dir() or not output.exists()):
        target = Output(output, kind)
        target.check_apart_from(notes, filter(None, [inventory, aliases]))
    elif resume or kind not in STREAMED:
        needs = "--resume" if resume else f"--format {kind}"
        raise VivalexError(f"{needs} cannot write to a stream. Name a file or folder with -o.")

    with ExitStack() as stack:
        run = stack.enter_context(pipelines(settings, jobs))
        progress = stack.enter_context(closing(Progress(notes.count, quiet=quiet)))
        if target:
            run_to_output(notes, run, settings, target, progress, resume=resume)
        else:
            stream = stack.enter_context(output.open("wb")) if output else sys.stdout.buffer
            run_to_stream(notes, run, kind, stream, progress)

    if notes.renamed:
        progress.say(
            f"{notes.renamed:,} repeated ids got a suffix such as ~2; {ORIGINAL_ID} keeps each."
        )
    if progress.skipped or (target and not quiet):
        progress.say(progress.summary())
    if progress.skipped:
        raise Exit(SOME_SKIPPED)
