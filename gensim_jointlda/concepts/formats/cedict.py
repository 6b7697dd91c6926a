"""CC-CEDICT, and the dictionaries of Chinese in other languages that share its format."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...common.reading import read_blocks
from ..entries import Entries, unnamed
from ..words import Words
from .glosses import Glossary, without_brackets
from .limits import MAX_BYTES

ENTRY = re.compile(r"^[ \t]*([^\s#]\S*)[ \t]+(\S+)[ \t]+\[[^\n/]*\][ \t]*(?:\{[^}\n]*\} )?/(.*)/", re.MULTILINE)
CHINESE = r"[^\x00-\u2e7f]"
# Senses that say how a word is read, written or counted, not what it means.
NOTE = re.compile(
    r"/ *(?:CL:|(?:\w+ )?pr\. |also written |used in |see also |(?:\w+-character )?surname [A-Z]|Kangxi radical"
    r"|(?:also )?(?:classifier|measure word) (?:for|of|used|indicating) )[^/\n]*"
)
REFERENCE = re.compile(
    r"[/,;] *(?:(?:[\w-]+ ){0,2}variant of|see|same as|abbr\. (?:for|of|to)|short for) "
    rf"(?:[^\s|/]+\|)?(\w*{CHINESE}\w*)"
)
CITATION = re.compile(rf"(?<![^\s/])[^\s/,;]*{CHINESE}[^\s/,;]*")
# "Caracas, capital of Venezuela" and "Yunnan province in southwest China" are a name and its description.
PLACE = r"province|city|county|district|municipality|prefecture|subprovincial|autonomous|township|town"
NAME = re.compile(rf"/ *([A-Z][^/,;\s]*(?: [^/,;\s]+)*?)(?: *,| +(?:{PLACE})\b| +(?i:{PLACE}) +(?:in|of) )[^/\n]*")


def is_cedict(lines: Sequence[str]) -> bool:
    return 2 * sum(1 for line in lines if "[" in line and ENTRY.match(line)) > len(lines)


def read_cedict(path: Path, wanted: Sequence[str], encoding: str | None) -> Entries:
    """Both the traditional and the simplified headword get the translations."""
    text = "".join(read_blocks(path, MAX_BYTES, encoding))
    rows = ENTRY.findall(text)
    senses = NOTE.sub("", without_brackets("\n".join(f"/{row[2]}" for row in rows))).split("\n")
    references: list[Sequence[str]] = [()] * len(rows)
    for number, definition in enumerate(senses):
        if not definition.isascii():
            references[number] = REFERENCE.findall(definition)
            senses[number] = CITATION.sub(",", REFERENCE.sub("/", definition) if references[number] else definition)
    definitions = NAME.sub(r"/\1", "\n".join(senses)).split("\n")
    headwords = Words.of([headword for row in rows for headword in row[:2]]).folded()
    entries = np.arange(len(headwords))
    glossary = Glossary(headwords, definitions, references, entries, entries // 2)
    return Entries.build([glossary.block(("zh", "en" if "# CC-CEDICT" in text[:100] else unnamed(1)), max_words=3)])
