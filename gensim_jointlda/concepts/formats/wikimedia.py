"""Titles of the same article in several Wikipedias, from `langlinks` dumps and from Wikidata's sitelinks."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from ...common.languages import language_code
from ...common.reading import read_blocks, read_chunks
from ..codes import unchosen_languages, wanted_codes
from ..entries import Block, Entries
from ..tables import WordPairs

SQL_TEXT = rb"'([^'\\]*(?:\\.[^'\\]*)*)'"
LONGEST_ROW = 4096  # A title has at most 255 bytes.
# "Category:Rivers" is not an article, while "Alien: Resurrection" is.
NAMESPACE = re.compile(r"[^:\d]+:\S")
QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")


def sql_table(path: Path) -> str | None:
    """The name of the table if this is a MySQL dump."""
    found = re.search(rb"`(?:(?<=CREATE TABLE `)|(?<=INSERT INTO `))(\w+)`", next(read_chunks(path), b""))
    return found[1].decode() if found else None


def read_langlinks(path: Path, wanted: Sequence[str], pages: Sequence[Path]) -> Entries:
    """Join the rows on their page. The wiki's own titles are in its `page` table, given or lying beside the file."""
    _check_chosen(path, wanted)
    titles: dict[str, dict[int, str]] = {language: {} for language in wanted}
    languages = wanted_codes(wanted)
    sites = "|".join(map(re.escape, languages)).encode()
    for page, site, title in _sql_rows(path, rb"\((\d+), ?'(" + sites + rb")', ?" + SQL_TEXT + rb"\)"):
        titles[languages[site.decode()]][int(page)] = _sql_text(title)
    own, beside = _wiki_language(path), path.with_name(path.name.replace("langlinks", "page"))
    pages = [page for page in pages if _wiki_language(page) in (own, None) or own is None]
    table = pages[0] if pages else beside if beside != path and beside.is_file() else None
    own = languages.get(own, own) if own else None
    missing = [language for language in wanted if not titles[language]]
    own = own or (missing[0] if table and len(missing) == 1 else None)
    if own in titles and table is None:
        raise ValueError(
            f"{path} lacks the titles of its own language, {own!r}. Give the same wiki's page.sql.gz as well, "
            "or use the langlinks of a wiki in a third language."
        )
    if table is None:
        return _linked(titles)
    linked = set().union(*titles.values())
    rows = _sql_rows(table, rb"\((\d+), ?0, ?" + SQL_TEXT + b",")
    articles = {int(page): _sql_text(title) for page, title in rows if int(page) in linked}
    titles = {code: {page: found[page] for page in found.keys() & articles.keys()} for code, found in titles.items()}
    return _linked(titles | {own: articles} if own and own in titles else titles)


def is_wikidata(head: str) -> bool:
    return head.lstrip().startswith(("[", "{")) and re.search(r'"id"\s*:\s*"[QPL]\d+"', head) is not None


def read_wikidata(path: Path, wanted: Sequence[str], encoding: str | None) -> Entries:
    """Only the sitelinks of each entity are parsed, since they are a small part of a dump."""
    _check_chosen(path, wanted)
    sites = {f"{code.replace('-', '_')}wiki": language for code, language in wanted_codes(wanted).items()}
    titles: dict[str, dict[int, str]] = {language: {} for language in wanted}
    parse, item = json.JSONDecoder().raw_decode, 0
    for block in read_blocks(path, encoding=encoding):
        for key in re.finditer(r'"sitelinks"\s*:\s*(?=\{)', block):
            try:
                links = parse(block, key.end())[0]
                for site in sites.keys() & links.keys():
                    titles[sites[site]][item] = str(links[site]["title"] or "")
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                raise ValueError(f"{path} has damaged sitelinks ({error}). Give one whole entity a line.") from error
            item += 1
    return _linked(titles)


def _check_chosen(path: Path, wanted: Sequence[str]) -> None:
    if len(wanted) < 2:
        raise unchosen_languages(path)


def _wiki_language(path: Path) -> str | None:
    header = next(read_chunks(path), b"")[:LONGEST_ROW].decode(errors="replace")
    found = re.search(r"Database: ([a-z_]+)wiki\b", header) or re.match(r"([a-z_]+)wiki\b", path.name)
    return language_code(found[1].replace("_", "-")) if found else None


def _sql_rows(path: Path, row: bytes) -> Iterator[tuple[bytes, ...]]:
    """The groups of each match. A row that two chunks share is in the overlap; finding one twice does no harm."""
    pattern, overlap = re.compile(row), b""
    for chunk in read_chunks(path):
        yield from pattern.findall(overlap + chunk)
        overlap = chunk[-LONGEST_ROW:]


def _sql_text(title: bytes) -> str:
    return re.sub(r"\\(.)", r"\1", title.decode(errors="ignore")).replace("_", " ")


def _linked(titles: Mapping[str, Mapping[int, str]]) -> Entries:
    """Pair the titles of each page that is an article, without qualifiers such as "(planet)"."""
    others = {page for found in titles.values() for page, title in found.items() if NAMESPACE.match(title)}
    blocks = []
    for a, b in combinations(titles, 2):
        pages = list(titles[a].keys() & titles[b].keys() - others)
        left, right = ([QUALIFIER.sub("", titles[code][page].partition("#")[0]) for page in pages] for code in (a, b))
        blocks.append(Block.from_columns(WordPairs((a, b), left, right)))
    return Entries.build(blocks)
