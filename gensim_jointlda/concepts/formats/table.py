"""Dictionaries with a row for each entry: word pairs, tables of several languages, and glossaries."""

from collections.abc import Sequence
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common.tables import find_header, leave_out_sheet
from .. import wylie
from ..entries import Block, Entries, is_unnamed
from ..tables import Pairs, join
from ..words import Words
from .cells import Cells, Column, read_cells
from .glosses import MARK_CHARACTERS, MARKS, Glossary, listed, read_prose
from .layout import is_header, no_pairs, word_columns
from .limits import MAX_COLUMNS
from .saved import is_saved_header, read_saved

GLOSSARY_SHARE = 0.2
STEM_WEIGHT = 0.5


class Terms(NamedTuple):
    """A column of one language. Its distinct cell `owners[i]` lists the folded word `words[i]`."""

    language: str
    column: Column
    words: Words
    owners: np.ndarray
    listing: np.ndarray  # the rows that hold more than one plain term


def read_table(path: Path, wanted: Sequence[str], encoding: str | None = None) -> Entries:
    """The entries of a text file, or of all the sheets of a workbook that hold word pairs."""
    sheets = [(cells, _take_header(cells, wanted)) for cells in read_cells(path, encoding)]
    used = [sheet for sheet in sheets if sheet[1]] or [sheet for sheet in sheets if len(sheet[0])]
    if not used:
        raise no_pairs(path)
    for cells, header in sheets:
        if (cells, header) not in used:
            leave_out_sheet(cells.where, cells.head(), used[0][1])
    parts = [_entries(path, cells, header, wanted) for cells, header in used]
    if len({any(map(is_unnamed, part.languages())) for part in parts}) > 1:
        raise ValueError(f"Only some sheets of {path} name their languages. Head each column with its language.")
    return parts[0] if len(parts) == 1 else Entries.merged(parts)


def _take_header(cells: Cells, wanted: Sequence[str]) -> list[str]:
    """The header, if there is one. `cells` is left with the rows below it that could be entries."""
    head = cells.head()
    place = find_header(head, lambda row: is_saved_header(row) or is_header(row, wanted), cells.where)
    if place is not None:
        cells.drop_header(place)
    cells.drop_lone_cells()
    if cells.width > MAX_COLUMNS:
        raise ValueError(f"{cells.where} has a row of over {MAX_COLUMNS} cells, the limit. Give one entry a line.")
    return [] if place is None else head[place]


def _entries(path: Path, cells: Cells, header: Sequence[str], wanted: Sequence[str]) -> Entries:
    if is_saved_header(header):
        return read_saved(path, header, cells)
    cells.drop_comments()
    cells.drop_unsplittable()
    columns, weights = word_columns(path, cells, header, wanted)
    blocks = []
    for first, second in combinations([_terms(*column, wanted) for column in columns], 2):
        headwords, definitions = sorted((first, second), key=lambda terms: len(terms.listing))
        if first.language == second.language:
            continue
        if weights is None and len(definitions.listing) / len(cells) >= GLOSSARY_SHARE:
            blocks += _glossary(headwords, definitions)
        else:
            blocks += _paired(first, second, np.broadcast_to(1.0, len(cells)) if weights is None else weights)
    return Entries.build(blocks)


def _terms(language: str, column: Column, wanted: Sequence[str]) -> Terms:
    marked = column.texts.containing(MARK_CHARACTERS)
    found = zip(marked.tolist(), column.texts.take(marked), strict=True)
    lists = {cell: terms for cell, text in found if MARKS.search(text) and (terms := listed(text))}
    words, owners, listing = column.texts, np.arange(len(column.texts), dtype=np.int32), np.zeros(0, int)
    if lists:
        cells, further = np.array(list(lists)), [terms[1:] for terms in lists.values()]
        firsts = words.replaced(cells, (terms[0] for terms in lists.values()))
        words = Words.joined([firsts, Words.of(chain.from_iterable(further))])
        owners = np.concatenate([owners, cells.repeat(list(map(len, further)))], dtype=np.int32)
        listing = np.flatnonzero((np.bincount(cells, minlength=len(firsts)) > 0).take(column.ids))
    if wylie.LANGUAGE in wanted and (language == wylie.LANGUAGE or is_unnamed(language)) and wylie.is_wylie(words):
        language, words = wylie.LANGUAGE, Words.of(wylie.to_tibetan(words))
    return Terms(language, column, words.folded(), owners, listing)


def _paired(first: Terms, second: Terms, weights: np.ndarray) -> list[Block]:
    """The first terms of all rows, and every two terms of the rows that have lists."""
    pairs = Pairs(first.column.ids, second.column.ids, weights)
    block = Block((first.language, second.language), first.words, second.words, pairs)
    if not len(listing := np.union1d(first.listing, second.listing)):
        return [block]
    rows, left = join(pairs.left[listing], first.owners)
    kept, right = join(pairs.right[listing][rows], second.owners)
    return [block, block._replace(pairs=Pairs(left[kept], right, weights[listing][rows[kept]]))]


def _glossary(headwords: Terms, definitions: Terms) -> list[Block]:
    script = wylie.SCRIPT if any(map(wylie.SCRIPT.match, headwords.words[:: len(headwords.words) // 100 + 1])) else None
    texts, references = zip(*(read_prose(text, script) for text in definitions.column.texts), strict=True)
    rows, words = join(headwords.column.ids, headwords.owners)
    glossary = Glossary(headwords.words, texts, references, words, definitions.column.ids[rows])
    block = glossary.block((headwords.language, definitions.language), max_words=4)
    if script is None:
        return [block]
    weaker = block.pairs._replace(weight=STEM_WEIGHT * block.pairs.weight)
    return [block, block._replace(left_words=Words.of(map(wylie.stem, block.left_words)), pairs=weaker)]
