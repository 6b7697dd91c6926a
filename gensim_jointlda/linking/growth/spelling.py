"""Finds the terms of two languages that are spelled alike."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse, groupby

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy import sparse

from ...common.arrays import ranks_within, row_blocks
from ...common.threads import on_threads
from ...concepts import fold

LEAST_SIMILARITY = 0.5
MOST_COMPARISONS = 40_000_000
MOST_PER_TERM = 10
BLOCK_CELLS = 1 << 20
SAME_SOUNDS = str.maketrans("kzqywj", "cccivi")


def similar_spellings(
    left: Sequence[str], right: Sequence[str], *, by_sound: bool = False, workers: int = 1
) -> sparse.csr_array:
    """The edit similarity, ignoring accents, of each left term's closest right terms.

    Where comparing all pairs would take long, only terms that start with the same letters are compared. With
    `by_sound`, the letters that languages swap in loanwords are equal too.
    """
    plain = [list(map(_plain, terms)) for terms in (left, right)]
    plain = [list(map(_by_sound, terms)) for terms in plain] if by_sound else plain
    shared = set("".join(plain[0])) & set("".join(plain[1]))
    usable = [{number: term for number, term in enumerate(side) if not shared.isdisjoint(term)} for side in plain]
    for letters in range(4):
        buckets = _buckets(usable, letters)
        if sum(len(rows) * len(columns) for rows, columns in buckets) <= MOST_COMPARISONS:
            break
    blocks = []
    for rows, columns in buckets:
        rows.sort(key=lambda number: len(plain[0][number]))  # RapidFuzz packs terms of like length into one vector.
        choices = np.array(columns), [plain[1][number] for number in columns]
        blocks += [(rows[block], *choices) for block in row_blocks(len(rows), len(columns), BLOCK_CELLS)]

    def compare(block: tuple[list[int], np.ndarray, list[str]]) -> tuple[np.ndarray, ...]:
        rows, columns, choices = block
        queries = [plain[0][number] for number in rows]
        table = process.cdist(queries, choices, scorer=Indel.normalized_similarity, dtype=np.float32)
        row, column = np.divmod(np.flatnonzero(table > LEAST_SIMILARITY), len(columns))
        kept = ranks_within(row, table[row, column]) < MOST_PER_TERM
        return table[row[kept], column[kept]], np.array(rows)[row[kept]], columns[column[kept]]

    nothing = np.zeros(0, np.float32), np.zeros(0, int), np.zeros(0, int)
    similarity, *pairs = map(np.concatenate, zip(nothing, *on_threads(compare, blocks, workers), strict=True))
    return sparse.csr_array((similarity, tuple(pairs)), (len(left), len(right)))


def _plain(term: str) -> str:
    """Terms with digits get no spelling: 2010 and 2011 are not the same word."""
    if term.isascii() and term.isalpha():
        return term.lower()
    if any(map(str.isdigit, term)):
        return ""
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", fold(term))))


def _by_sound(term: str) -> str:
    """Write `Konzept` and `concept` alike."""
    term = term.replace("ph", "f").replace("th", "t").replace("sch", "sh").translate(SAME_SOUNDS)
    return "".join(letter for letter, _ in groupby(term))


def _buckets(sides: Sequence[dict[int, str]], letters: int) -> list[tuple[list[int], list[int]]]:
    buckets: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, terms in enumerate(sides):
        for number, term in terms.items():
            buckets[term[:letters]][side].append(number)
    return [(rows, columns) for rows, columns in buckets.values() if rows and columns]
