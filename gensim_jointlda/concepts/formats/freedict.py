"""FreeDict's dictionaries, as dictd databases and as their TEI source."""

import re
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ...common.languages import is_language, language_code
from ...common.reading import content_suffix, read_blocks, read_chunks, read_lines
from ..entries import Entries, unnamed
from .glosses import listed_translations
from .limits import MAX_BYTES

BASE_64 = {digit: value for value, digit in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")}
INDEX_ROW = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t|\s*$)")
PRONUNCIATION = re.compile(r" /+[^/ ][^/]*/+(?=[ ,]|$)")
# After the first line of translations, only numbered senses hold more; the rest is examples and notes.
SENSE = re.compile(r"\n(?:\d+|[IVX]+)\. +(.*)")
SUBSENSE = re.compile(r" \d+\.$", re.MULTILINE)


def dictd_index(path: Path) -> Path | None:
    """The index of the dictd database of which this file is either half, if it is one."""
    if content_suffix(path) not in (".index", ".dict"):
        return None
    index = _half(path, ".index", ".index.gz")
    if index is None and path.suffix == ".dz" and path.exists():
        raise FileNotFoundError(f"{path} is half of a dictd database. Put its .index file beside it.")
    return index


def read_dictd(index: Path) -> Entries:
    path = _half(index, ".dict.dz", ".dict", ".dict.gz")
    if path is None:
        raise FileNotFoundError(f"{index} is half of a dictd database. Put its .dict.dz file beside it.")
    content, title = b"".join(read_chunks(path, MAX_BYTES)), ""
    headwords, definitions = [], []
    for line in filter(str.strip, read_lines(index, MAX_BYTES)):
        row = INDEX_ROW.match(line)
        if row is None or (end := (start := _number(row[2])) + _number(row[3])) > len(content):
            raise ValueError(f"The line {line[:60]!r} of {index} is not an entry of {path}. Download both again.")
        text = content[start:end].decode(errors="replace").strip()
        if row[1].replace("-", "").startswith("00database"):
            title = text if row[1].endswith("short") else title
            continue
        headword, _, rest = text.partition("\n")
        headwords.append(PRONUNCIATION.sub("", headword))
        senses = [rest.lstrip("\n").partition("\n")[0], *SENSE.findall(rest)]
        definitions.append(SUBSENSE.sub("", "\n".join(senses)).replace("\n", "; "))
    return listed_translations(_languages(title, index), headwords, definitions)


def read_tei(path: Path) -> Entries:
    title, headwords, definitions = "", [], []
    for element in _elements(path):
        if element.tag == "title" and not title:
            title = _text(element)
        elif element.tag == "entry":
            definition = "; ".join(_translations(element))
            for spelling in element.iterfind("form/orth"):
                headwords.append(_text(spelling))
                definitions.append(definition)
            element.clear()
    if not headwords:
        raise ValueError(f"{path} is XML or a web page with no TEI dictionary entries. Download the .tei file itself.")
    return listed_translations(_languages(title, path), headwords, definitions)


def _half(path: Path, *suffixes: str) -> Path | None:
    stem = path.name[: path.name.lower().rindex(content_suffix(path))]
    return next((half for suffix in suffixes if (half := path.with_name(stem + suffix)).is_file()), None)


def _number(encoded: str) -> int:
    number = 0
    for digit in encoded:
        number = number * 64 + BASE_64[digit]
    return number


def _languages(title: str, path: Path) -> tuple[str, str]:
    """From a title such as "English-Spanish FreeDict Dictionary", or a file name such as freedict-eng-spa."""
    for a, b in re.findall(r"(\w+) ?- ?(\w+)", title) + re.findall(r"(?=\b([a-z]{3})-([a-z]{3})\b)", path.name):
        if is_language(a) and is_language(b) and language_code(a) != language_code(b):
            return language_code(a), language_code(b)
    return unnamed(0), unnamed(1)


def _elements(path: Path) -> Iterator[Element]:
    """Each element once it is complete, with the namespace taken off its tag."""
    parser: XMLPullParser = XMLPullParser()
    try:
        for block in read_blocks(path, MAX_BYTES):
            parser.feed(block)
            for event in parser.read_events():
                if isinstance(element := event[-1], Element):
                    element.tag = element.tag.rpartition("}")[2]
                    yield element
        parser.close()
    except ParseError as error:
        raise ValueError(f"{path} is not a well-formed TEI dictionary ({error}). Download it again.") from error


def _translations(entry: Element) -> Iterator[str]:
    pending = list(entry)
    for element in pending:
        if element.tag == "cit" and element.get("type") in ("trans", "translation", "translationEquivalent"):
            yield from map(_text, element.findall("quote") + element.findall("form/orth"))
        elif element.tag == "tr":
            yield _text(element)
        elif element.tag in ("sense", "hom", "trans"):  # Not examples, which have translations of their own.
            pending += element


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
