"""CC-CEDICT, and the dictionaries of Chinese in other languages that share its format."""

import re
from pathlib import Path

from ...common.reading import read_blocks
from ..entries import Entries, unnamed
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
    rf"(?:(?<=/) *(?:[\w-]+ ){{0,2}}variant of|(?<=/) *see|same as|abbr\. (?:for|of|to)|short for) "
    rf"(?:[^\s|/]+\|)?(\w*{CHINESE}\w*)"
)
CITATION = re.compile(rf"(?<![^\s/])[^\s/,;]*{CHINESE}[^\s/,;]*")
# "Caracas, capital of Venezuela" is a name and its description.
DESCRIPTION = re.compile(r"(/ *[A-Z][^/,;\n]*),[^/\n]*")


def is_cedict(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip() and not line.startswith("#")]
    return 2 * len(ENTRY.findall(head)) > len(lines)


def read_cedict(path: Path) -> Entries:
    """Both the traditional and the simplified headword get the translations."""
    text = "".join(read_blocks(path, MAX_BYTES))
    rows = ENTRY.findall(text)
    senses = NOTE.sub("", without_brackets("\n".join(f"/{row[2]}" for row in rows))).split("\n")
    glossary = Glossary(max_words=3)
    for (traditional, simplified, _), definition in zip(rows, senses, strict=True):
        references = []
        if not definition.isascii():
            references = REFERENCE.findall(definition)
            definition = CITATION.sub(",", REFERENCE.sub(",", definition))
        if "," in definition:
            definition = DESCRIPTION.sub(r"\1", definition)
        for headword in {traditional, simplified}:
            glossary.add(headword, definition, references)
    return Entries.build([glossary.block(("zh", "en" if "# CC-CEDICT" in text[:100] else unnamed(1)))])
