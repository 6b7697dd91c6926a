"""Synonym sets from the Open Multilingual Wordnet's tab files."""

import re
from collections import defaultdict
from pathlib import Path

from ...common.languages import language_code
from ...common.reading import read_lines
from ..entries import IDENTIFIER, Entries, unnamed
from ..tables import fold
from .limits import MAX_BYTES

LEMMA = re.compile(r"^\s*(\d{8}-[a-z])[ \t]+(?:([\w-]+):)?lemma[ \t]+([^\t\n]+)", re.MULTILINE | re.IGNORECASE)
HEADER = re.compile(r"#[^\t]*\t([a-zA-Z]{2,3})(?:\t|$)")


def is_wordnet(head: str) -> bool:
    return LEMMA.search(head) is not None


def read_wordnet(path: Path) -> Entries:
    """Each set keeps its identifier, by which it joins the same set from another language's file."""
    default, synsets = unnamed(0), defaultdict(list)
    for line in read_lines(path, MAX_BYTES):
        if row := LEMMA.match(line):
            # Some wordnets mark adjective satellites with "s", and the Chinese one joins particles with "+".
            word = row[3] if row[3].isascii() else row[3].partition("+")[0]
            identifier = row[1].lower().replace("-s", "-a")
            synsets[identifier].append((language_code(row[2]) if row[2] else default, fold(word.replace("_", " "))))
        elif header := HEADER.match(line):
            default = language_code(header[1])
    return Entries.build(synsets=([(IDENTIFIER, identifier), *members] for identifier, members in synsets.items()))
