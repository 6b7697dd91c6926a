"""The table that `ConceptMap.save` writes: a column for each language, then `weight` and `set_or_form`.

That last cell is empty for a pair, `set NAME` for a member of a synonym set, and `form WORD` for a lemma of a word.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from ...common.atomic import FilePath
from ...common.languages import language_code
from ...common.reading import SPREADSHEETS, content_suffix
from ...common.writing import without_guard, write_csv
from ..entries import IDENTIFIER, Block, Entries
from ..tables import WordPairs
from ..words import fold
from .cells import Cells
from .layout import parse_weights

LAST_HEADINGS = ["weight", "set_or_form"]


def write_saved(path: FilePath, languages: Sequence[str], entries: Entries) -> None:
    if content_suffix(path) in (*SPREADSHEETS, ".index", ".dict"):
        raise ValueError(f"Cannot write {path} in that format. Name a .tsv or a .csv file, which spreadsheets open.")
    delimiter = "," if content_suffix(path) == ".csv" else "\t"
    write_csv(path, [*languages, *LAST_HEADINGS], _rows(languages, entries), delimiter)


def is_saved_header(row: Sequence[str]) -> bool:
    return set(LAST_HEADINGS) < set(map(fold, row))


def read_saved(path: Path, header: Sequence[str], cells: Cells) -> Entries:
    """Cells are taken as they are: none is a list or a comment."""
    headings = {fold(without_guard(cell)): place for place, cell in enumerate(header) if cell}
    last = [headings.pop(heading) for heading in LAST_HEADINGS]
    languages, places = list(map(language_code, headings)), [*headings.values(), *last]
    *words, weight_cells, groups = (
        np.array(list(map(without_guard, texts)), object)[ids].tolist() for texts, ids in map(cells.column, places)
    )
    weights = parse_weights(path, weight_cells)
    synsets: dict[str, list[tuple[str, str]]] = defaultdict(list)
    analyses = []
    for row in (row for row, group in enumerate(groups) if group):
        kind, _, name = fold(groups[row]).partition(" ")
        members = [(code, fold(column[row])) for code, column in zip(languages, words, strict=True) if column[row]]
        if kind == "set":
            synsets[name] += members if name.startswith("#") else [(IDENTIFIER, name), *members]
        elif kind == "form":
            analyses += [(code, name, [(lemma, float(weights[row]))]) for code, lemma in members]
        else:
            raise ValueError(f"{path} has {groups[row]!r} under set_or_form. Write 'set NAME', 'form WORD' or nothing.")
        weights[row] = 0
    blocks = (
        Block.from_columns(WordPairs((a, b), left, right, weights))
        for (a, left), (b, right) in combinations(zip(languages, words, strict=True), 2)
        if a != b
    )
    return Entries.build(blocks, synsets.values(), analyses)


def _rows(languages: Sequence[str], entries: Entries) -> Iterator[list[object]]:
    def row(words: Mapping[str, str], weight: float = 1, group: str = "") -> list[object]:
        return [*(words.get(language, "") for language in languages), 1 if weight == 1 else weight, group]

    for (a, b), left_words, right_words, pairs in entries.blocks():
        columns = left_words.take(pairs.left), right_words.take(pairs.right), pairs.weight.tolist()
        yield from (row({a: left, b: right}, weight) for left, right, weight in zip(*columns, strict=True))
    for number, synset in enumerate(entries.synsets, 1):
        name = dict(synset).get(IDENTIFIER, f"#{number}")
        yield from (row({code: word}, group=f"set {name}") for code, word in synset if code != IDENTIFIER)
    for code, form, lemmas in entries.forms():
        yield from (row({code: lemma}, weight, f"form {form}") for lemma, weight in lemmas)
