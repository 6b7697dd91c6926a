"""One reader for each format of dictionary, and the choice among them by a file's content."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...common.reading import SPREADSHEETS, content_suffix, read_blocks
from ..entries import Entries
from .cedict import is_cedict, read_cedict
from .freedict import dictd_index, read_dictd, read_tei
from .limits import MAX_BYTES
from .table import read_table
from .wikimedia import is_wikidata, read_langlinks, read_wikidata, sql_table
from .wordnet import is_wordnet, read_wordnet

HEAD_CHARACTERS = 1 << 16


def read_file(path: Path, wanted: Sequence[str], others: Sequence[Path] = ()) -> Entries | None:
    """A file's entries, or None for one that only accompanies another of the files `others`.

    Columns whose language the file does not give are unnamed. `wanted` helps to recognise a header, and chooses
    from the hundreds of languages in Wikimedia's dumps.
    """
    if content_suffix(path) in SPREADSHEETS:
        return read_table(path, wanted)
    if index := dictd_index(path):
        return read_dictd(index)
    # MySQL dumps are bytes, in which a title can be cut inside a character.
    if table := sql_table(path):
        if table == "langlinks":
            return read_langlinks(path, wanted, [other for other in others if sql_table(other) == "page"])
        if table == "page" and any(sql_table(other) == "langlinks" for other in others):
            return None
        raise ValueError(f"{path} is a dump of the table `{table}`. Give the `langlinks` dump, with or without `page`.")
    head = next(read_blocks(path, MAX_BYTES), "")[:HEAD_CHARACTERS]
    if re.match(r"\s*<(\?xml|!DOCTYPE|TEI|html)", head, re.IGNORECASE):
        return read_tei(path)
    if is_wikidata(head):
        return read_wikidata(path, wanted)
    if re.match(r'\s*(\[\s*)?[{\[]\s*"', head):
        raise ValueError(f"{path} is JSON, but not a Wikidata dump. Give word pairs, one pair a line.")
    if is_wordnet(head):
        return read_wordnet(path)
    if is_cedict(head):
        return read_cedict(path)
    return read_table(path, wanted)
