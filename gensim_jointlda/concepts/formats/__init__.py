"""One reader for each format of dictionary, and the choice among them by a file's content."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ...common.reading import SPREADSHEETS, content_suffix, decode, read_chunks
from ..entries import Entries
from .cedict import is_cedict, read_cedict
from .cells import CONTENT_LINE
from .dictd import dictd_index, read_dictd
from .ding import is_ding, read_ding
from .japanese import is_edict, read_edict, read_jmdict
from .markup import root_name
from .refused import check_readable
from .table import read_table
from .tei import read_tei
from .terminology import read_tbx, read_tmx
from .wikimedia import is_wikidata, read_langlinks, read_wikidata, sql_table
from .wiktextract import is_wiktextract, read_wiktextract
from .wordnet import is_wordnet, read_wordnet

# By the name of the outermost element. A part of a TEI file, which may have any, shows by its headwords.
XML_READERS = {
    **dict.fromkeys(("tei", "tei.2", "teicorpus"), read_tei),
    **dict.fromkeys(("jmdict", "jmnedict"), read_jmdict),
    **dict.fromkeys(("tbx", "martif"), read_tbx),
    "tmx": read_tmx,
}
# Each reader has a test, of the file's start or of its first lines other than comments. The first to pass decides.
JSON_READERS = ((is_wiktextract, read_wiktextract), (is_wikidata, read_wikidata))
LINE_READERS = ((is_wordnet, read_wordnet), (is_cedict, read_cedict), (is_edict, read_edict), (is_ding, read_ding))
HEAD_LINES = 1000


def read_file(
    path: Path, wanted: Sequence[str], others: Sequence[Path] = (), encoding: str | None = None
) -> Entries | None:
    """A file's entries, or None for one that only accompanies another of the files `others`.

    Columns whose language the file does not give are unnamed. `wanted` helps to recognise a header, and chooses
    among the languages of a file that has many.
    """
    if content_suffix(path) in SPREADSHEETS:
        return read_table(path, wanted)
    if index := dictd_index(path):
        return read_dictd(index, encoding)
    # MySQL dumps are bytes, in which a title can be cut inside a character.
    if table := sql_table(path):
        if table == "langlinks":
            return read_langlinks(path, wanted, [other for other in others if sql_table(other) == "page"])
        if table == "page" and any(sql_table(other) == "langlinks" for other in others):
            return None
        raise ValueError(f"{path} is a dump of the table `{table}`. Give the `langlinks` dump, with or without `page`.")
    head = next(decode(read_chunks(path), path, encoding), "")
    if root := root_name(head):
        reader = XML_READERS.get(root, read_tei if "<orth" in head else None)
    else:
        reader = next((reader for is_format, reader in JSON_READERS if is_format(head)), None)
        lines = list(islice((line[0] for line in CONTENT_LINE.finditer(head)), HEAD_LINES))
        reader = reader or next((reader for is_format, reader in LINE_READERS if is_format(lines)), None)
    if reader is None:
        check_readable(path, head, root)
    return (reader or read_table)(path, wanted, encoding)
