"""The three tables of the LivingNER shared task. They have no quoting."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from ..errors import VivalexError
from ..extensions import CATEGORIES
from .notes import files_below
from .record import Record, join_ids, new_mention, new_record, one_line, positive_categories
from .spreadsheet import as_text_cell
from .table import read_table
from .txt import check_span, read_text
from .unique import UniqueNames

FILES = ("subtask1.tsv", "subtask2.tsv", "subtask3.tsv")
NO_CODE = "_NOCODE_"
_MENTION = ("filename", "mark", "label", "off0", "off1", "span")
_IDS = {category: f"{category.removeprefix('is')}IDs" for category in CATEGORIES}
_IMPACT = ("filename", *(name for pair in _IDS.items() for name in pair))

Rows = dict[str, list[tuple[str, dict[str, str]]]]


def write_records(records: Iterable[Record], folder: Path) -> None:
    names = UniqueNames()
    with ExitStack() as stack:
        stack.callback(names.close)
        ner, linking, impact = (
            stack.enter_context((folder / name).open("w", encoding="utf-8", newline=""))
            for name in FILES
        )
        ner.write(_line(_MENTION))
        linking.write(_line([*_MENTION, "NCBITax"]))
        impact.write(_line(_IMPACT))
        for record in records:
            name = names.claim(_cell(record["id"]))
            for number, mention in enumerate(record["mentions"], 1):
                row = [name, f"T{number}", *(mention[k] for k in ("label", "start", "end", "text"))]
                ner.write(_line(row))
                linking.write(_line([*row, _code(mention)]))
            positive = positive_categories(record)
            cells = (
                ("Yes", _evidence(record, category)) if category in positive else ("No", "NA")
                for category in CATEGORIES
            )
            impact.write(_line([name, *(cell for pair in cells for cell in pair)]))


def _line(cells: Iterable[object]) -> str:
    return "\t".join(_cell(str(cell)) for cell in cells) + "\n"


def _cell(text: str) -> str:
    return as_text_cell(one_line(text))


def _code(mention: Record) -> str:
    if not mention["kb_id"]:
        return NO_CODE
    return mention["kb_id"] + ("|H" if mention["taxon_is_broader"] else "")


def _evidence(record: Record, category: str) -> str:
    codes = [_code(m) for m in record["mentions"] if category in m["categories"] and m["kb_id"]]
    return "+".join(dict.fromkeys(codes or record["category_taxa"].get(category, ()))) or NO_CODE


def read_records(path: str | Path, texts: str | Path | None = None) -> Iterator[Record]:
    """Annotations from one table, or from the tables below a folder.

    There is a record for each .txt file below `texts`, which is that folder by default.
    A note that no subtask 3 row names has empty `categories`: it is not a negative.
    """
    path = Path(path)
    folder = Path(texts) if texts else path if path.is_dir() else path.parent
    files = {file.stem: file for file in files_below(folder) if file.suffix.lower() == ".txt"}
    mention_tables, impact_tables = _tables(path)
    mentions = _rows(mention_tables, ["filename", "label", "off0", "off1"], files)
    impact = _rows(impact_tables, ["filename", *CATEGORIES], files)
    for name, file in files.items():
        text = read_text(file)
        found = [_mention(text, where, row) for where, row in mentions.get(name, ())]
        record = new_record(name, text, mentions=found)
        for where, row in impact.get(name, ()):
            _set_categories(record, where, row)
        yield record


def _tables(path: Path) -> tuple[list[Path], list[Path]]:
    if not path.is_dir():
        return ([], [path]) if "subtask3" in path.name.lower() else ([path], [])
    tables = [f for f in files_below(path) if f.suffix.lower() == ".tsv"]
    ner, linking, impact = (
        [f for f in tables if f"subtask{n}" in f.name.lower() and "enriched" not in f.name]
        for n in (1, 2, 3)
    )
    if not (ner or linking or impact):
        raise VivalexError(f"{path} has no table named like subtask2.tsv. Give the table's path.")
    return linking or ner, impact


def _rows(tables: list[Path], required: list[str], files: dict[str, Path]) -> Rows:
    rows: Rows = defaultdict(list)
    for table in tables:
        optional = ["span", "NCBITax", "code", *_IDS.values()]
        for line, row in read_table(table, required, optional, quoted=False):
            where, name = f"{table}, line {line}", row["filename"]
            name = name if name in files else name.removeprefix("'").removesuffix(".txt")
            if name not in files:
                raise VivalexError(f"{where}: {name}.txt was not found. Give the folder of texts.")
            rows[name].append((where, row))
    return rows


def _codes(code: str) -> list[str]:
    return [part.strip() for part in re.split(r"[|+]", code)]


def _mention(text: str, where: str, row: dict[str, str]) -> Record:
    if not (row["off0"].isdecimal() and row["off1"].isdecimal()):
        raise VivalexError(f"{where}: off0 and off1 are not whole numbers. Correct the row.")
    start, end = int(row["off0"]), int(row["off1"])
    check_span(text, [(start, end)], row["span"], where)
    codes = _codes(row["NCBITax"] or row["code"])
    label = row["label"].upper()
    return new_mention(text, start, end, label, join_ids(codes), taxon_is_broader="H" in codes)


def _set_categories(record: Record, where: str, row: dict[str, str]) -> None:
    for category, column in _IDS.items():
        answer = row[category].casefold()
        if answer not in ("yes", "no"):
            raise VivalexError(f"{where}: {category} is {row[category]!r}. Write Yes or No.")
        ids = (join_ids(_codes(code)) for code in row[column].split("+"))
        record["categories"][category] = float(answer == "yes")
        record["category_taxa"][category] = [id for id in dict.fromkeys(ids) if id]
