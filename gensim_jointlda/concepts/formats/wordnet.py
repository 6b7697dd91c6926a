"""Synonym sets from the Open Multilingual Wordnet's tab files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ...common.languages import language_code
from ...common.tables import read_rows
from ..entries import IDENTIFIER, Entries, unnamed
from ..words import fold
from .limits import MAX_BYTES

IDENTITY = re.compile(r"\d{8}-[a-z]")
HEADER = re.compile(r"\s*#[^\t]*\t *([a-zA-Z]{2,3}) *(?:\t|$)")
KIND = re.compile(r"(?:([\w-]+):)?lemma")


def is_wordnet(lines: Sequence[str]) -> bool:
    return any("lemma" in line and IDENTITY.search(line) for line in map(str.lower, lines))


def read_wordnet(path: Path, wanted: Sequence[str], encoding: str | None) -> Entries:
    """Each set keeps its identifier, by which it joins the same set from another language's file."""
    default, synsets = unnamed(0), defaultdict(list)
    for row in read_rows(path, max_bytes=MAX_BYTES, encoding=encoding):
        identifier, kind, word = _in_order(list(filter(None, map(fold, row))))
        if IDENTITY.fullmatch(identifier) and (lemma := KIND.fullmatch(kind)):
            # Some wordnets mark adjective satellites with "s", and the Chinese one joins particles with "+".
            word = fold((word if word.isascii() else word.partition("+")[0]).replace("_", " "))
            synsets[identifier.replace("-s", "-a")].append((_language(lemma[1], wanted) if lemma[1] else default, word))
        elif header := HEADER.match("\t".join(row)):
            default = _language(header[1], wanted)
    return Entries.build(synsets=([(IDENTIFIER, identifier), *members] for identifier, members in synsets.items()))


def _language(code: str, wanted: Sequence[str]) -> str:
    """Wordnets follow ISO 639-3, in which `als` is Albanian."""
    return "sq" if code == "als" and code not in wanted else language_code(code)


def _in_order(cells: list[str]) -> list[str]:
    """The identifier, the kind of row and the word, wherever their columns are. `lemma` is also a word."""
    if len(cells) != 3:
        return [*cells, "", "", ""][:3]
    return sorted(
        cells, key=lambda cell: 0 if IDENTITY.fullmatch(cell) else 3 if not KIND.fullmatch(cell) else 2 - (":" in cell)
    )
