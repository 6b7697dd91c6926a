"""JMdict, JMnedict and EDICT: the Japanese dictionaries of the Electronic Dictionary Research and Development Group."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from ...common.reading import read_lines
from ..entries import Entries, unnamed
from .equivalents import PairList, listed_terms, single_term, without_notes
from .limits import MAX_BYTES
from .markup import element_language, element_text, read_elements

# Texts seldom spell out a word that has kanji, and many words share each reading.
READING_WEIGHT = 0.25
USUALLY_KANA = re.compile(r"word usually written using kana alone|uk$")
EDICT_ENTRY = re.compile(r"\s*([^\s/\[]+)\s+(?:\[([^\]\d]*)\]\s*)?/(.*)/\s*$")
JAPANESE = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
EDICT_HEADER = "？？？"
# A gloss opens a sense if it has the sense's number among its leading tags.
EDICT_TAGS = re.compile(r"(?:\([^()]*\) *|\{[^{}]*\} *)*")
EDICT_ONLY = re.compile(r"\(([^()]*) only\)")


def read_jmdict(path: Path, wanted: Sequence[str], encoding: str | None) -> Entries:
    """Senses and readings that are restricted to some spellings go only to those."""
    pairs = PairList()
    for entry in read_elements(path, ("entry",), encoding):
        kanji = _texts(entry, "k_ele/keb")
        for sense in [*entry.iterfind("sense"), *entry.iterfind("trans")]:
            only_kanji, only_readings = _texts(sense, "stagk"), _texts(sense, "stagr")
            in_kana = not kanji or any(map(USUALLY_KANA.match, _texts(sense, "misc")))
            spelled = list(only_kanji or kanji)
            spoken: list[str] = []
            for reading in entry.iterfind("r_ele"):
                word, of_kanji = reading.findtext("reb", "").strip(), _texts(reading, "re_restr")
                if (only_readings and word not in only_readings) or (of_kanji and not set(of_kanji) & set(spelled)):
                    continue
                (spelled if in_kana or reading.find("re_nokanji") is not None else spoken).append(word)
            for gloss in [*sense.iterfind("gloss"), *sense.iterfind("trans_det")]:
                if gloss.get("g_type") not in ("expl", "lit"):
                    language = element_language(gloss) or "en"
                    split = single_term if language == "en" else listed_terms  # Other languages list words in a gloss.
                    _add(pairs, language, spelled, spoken, split(element_text(gloss), language))
    blocks = pairs.blocks()
    return Entries.build([block for block in blocks if block.languages[1] in wanted] or blocks)


def is_edict(lines: Sequence[str]) -> bool:
    """Whether most lines are a Japanese word, an optional reading in brackets, and glosses between slashes."""
    rows = [row for line in lines if "/" in line and (row := EDICT_ENTRY.match(line))]
    return 2 * len(rows) > len(lines) and any(JAPANESE.search(row[1]) for row in rows)


def read_edict(path: Path, wanted: Sequence[str], encoding: str | None) -> Entries:
    """Read EDICT, or EDICT2 with its several spellings in an entry. Other languages' dictionaries share the format."""
    rows = [row.groups("") for line in read_lines(path, MAX_BYTES, encoding) if (row := EDICT_ENTRY.match(line))]
    named = re.search(r"Japanese-English|/EntL\d", "/".join(["", *(row[2] for row in rows[:2])]))
    language = "en" if named or ("en" in wanted and len(wanted) == 2) else unnamed(1)
    pairs = PairList()
    for written, readings, glosses in rows:
        if EDICT_HEADER in written:
            continue
        kanji, kana = (list(filter(None, without_notes(words).split(";"))) for words in (written, readings))
        only: list[str] = []
        in_kana = False
        for number, gloss in enumerate(" ".join(glosses.split()).split("/")):
            tags = gloss[: EDICT_TAGS.match(gloss).end()]  # type: ignore[union-attr]
            if number == 0 or re.search(r"\(\d+\)", tags):
                in_kana, only = (
                    "(uk)" in tags,
                    [word for words in EDICT_ONLY.findall(tags) for word in words.split(",")],
                )
            if not gloss.startswith("EntL") and "(lit)" not in tags and "(expl)" not in tags:
                spelled, spoken = (_restricted(words, only) for words in (kanji, kana))
                terms = single_term(gloss[len(tags) :], language)
                _add(pairs, language, spelled + spoken if in_kana else spelled, spoken, terms)
    return pairs.entries()


def _texts(parent: Element, path: str) -> list[str]:
    return [element_text(element) for element in parent.iterfind(path)]


def _restricted(words: list[str], only: list[str]) -> list[str]:
    return [word for word in words if word in map(str.strip, only)] or words if only else words


def _add(pairs: PairList, language: str, spelled: Iterable[str], readings: Iterable[str], terms: list[str]) -> None:
    """A reading of one kana is far more often a particle than the word."""
    pairs.add(("ja", language), spelled, terms)
    pairs.add(("ja", language), (reading for reading in readings if len(reading) > 1), terms, READING_WEIGHT)
