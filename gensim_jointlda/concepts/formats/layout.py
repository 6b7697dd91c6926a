"""What the columns of a table hold: words of a language, weights, or neither."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...common.languages import is_language, language_code, language_names
from ..entries import unnamed
from ..tables import factorise
from ..words import fold
from .cells import NUMBER, Cells, Column

SAMPLE_CELLS = 200
MAX_TAGS = 30
WORD_HEADING = re.compile(
    r"(?:source|src|target|tgt|trg|from|to|left|right|lang|language|word|term|headword|lemma|original|foreign|"
    r"translations?|definitions?|gloss|meanings?|equivalents?)(?:[ _-]?(?:word|term|language|lang|\d|[ab]))?|l[12]"
)
WEIGHT_HEADING = re.compile(r"weights?|p|prob|probability|score|count|freq|frequency|confidence|similarity")
ORDINAL_HEADING = re.compile(r"(?:\w+[ _])?(?:id|no\.?|nr|number|index|rank|row|page|year|date)")
GROUPING = re.compile(r"['\s%]")
THOUSANDS = re.compile(r"[1-9]\d?\d?(,\d{3})+(\.\d+)?")
WEIGHT = re.compile(r"\+?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def is_header(row: Sequence[str], wanted: Sequence[str]) -> bool:
    """Headings are also words, so this is strict: "is es" is a pair unless Icelandic and Spanish are wanted."""
    headings = set(map(_heading, row)) - {""}
    codes = {heading: code for heading in headings if (code := _language_of(heading, wanted))}
    languages = {code for heading, code in codes.items() if code in wanted or len(heading) > 3 or not wanted}
    generic = [heading for heading in headings if WORD_HEADING.fullmatch(heading) and codes.get(heading) not in wanted]
    weighted = len(headings) > 2 and any(map(WEIGHT_HEADING.fullmatch, headings))
    if len(languages) >= 2 or len(generic) >= 2:
        return True
    # "English, Translation" and "Wort, Übersetzung, Weight"
    mixed = len(languages) == len(generic) == 1 and len(generic[0]) > 4
    return mixed or (weighted and not any(map(NUMBER.fullmatch, headings)))


def word_columns(
    path: Path, cells: Cells, header: Sequence[str], wanted: Sequence[str]
) -> tuple[list[tuple[str, Column]], np.ndarray | None]:
    """The columns of words, each with its language, and the rows' weights if there are any."""
    headings = defaultdict(str, enumerate(map(_heading, header)))
    words: dict[int, Column] = {}
    weights: list[Column] = []
    for number in range(cells.width):
        column, heading = cells.column(number), headings[number]
        filled = column.ids[column.ids > 0]
        sample = list(column.texts.take(filled[:: len(filled) // SAMPLE_CELLS + 1]))
        numeric = 2 * sum(bool(NUMBER.fullmatch(text)) for text in sample) > len(sample)
        if WEIGHT_HEADING.fullmatch(heading):
            weights.insert(0, column)
        elif not numeric and sample:
            words[number] = column
        # Whole numbers before the words count the rows.
        elif numeric and not ORDINAL_HEADING.fullmatch(heading) and (words or not all(map(str.isdigit, sample))):
            weights.append(column)
    if len(words) < 2:
        raise no_pairs(cells.where)
    named = {number: code for number in words if (code := _language_of(headings[number], wanted))}
    if len(set(named.values()).intersection(wanted)) >= 2:
        named = {number: code for number, code in named.items() if code in wanted}
    elif len(set(named.values())) < 2:
        generic = [number for number in words if number in named or WORD_HEADING.fullmatch(headings[number])]
        chosen = generic if len(generic) >= 2 else _without_tags(words)
        named = {number: unnamed(place) for place, number in enumerate(chosen)} | {
            number: code for number, code in named.items() if code in wanted
        }
        for before, number in zip(chosen[1:], chosen[2:], strict=False):
            # In rows of different lengths, the cells past the second are more translations.
            filled = words[number].ids > 0
            if not header and filled.mean() < 0.8 and words[before].ids[filled].all():
                named[number] = named[before]
    columns = [(named[number], words[number]) for number in sorted(named)]
    return columns, parse_weights(path, weights[0].texts)[weights[0].ids] if weights else None


def no_pairs(where: Path | str) -> ValueError:
    """The error for a table that lacks two columns of words."""
    return ValueError(f"{where} has no word pairs. Give a word and its translation on each line, with a tab between.")


def _heading(cell: str) -> str:
    return fold(cell).strip('#:" ')


def _language_of(heading: str, wanted: Sequence[str]) -> str | None:
    """The language that a heading such as "EN", "Spanish word" or "Deutsch" names."""
    words = re.findall(r"[^\W_]+", heading)
    if not 1 <= len(words) <= 3:
        return None
    # A heading such as "English notes" names no column of words.
    rest = [word for word in words if not WORD_HEADING.fullmatch(word)]
    for name in [heading, re.sub(r"\s*\(.*", "", heading), *(rest if len(rest) == 1 else [])]:
        code = name and (language_names(tuple(wanted)).get(name) or language_code(name))
        if code in wanted or is_language(code):
            return code
    return None


def _without_tags(words: dict[int, Column]) -> list[int]:
    """The columns, but for those that repeat a few values, as parts of speech do."""
    richest = sorted(words, key=lambda number: (-len(words[number].texts), number))[:2]
    return [
        number
        for number, (texts, ids) in words.items()
        if number in richest or len(texts) - 1 > min(MAX_TAGS, np.count_nonzero(ids) / 2)
    ]


def parse_weights(path: Path, cells: Sequence[str]) -> np.ndarray:
    """The number in each cell, or 1 for an empty one."""
    texts, ids = factorise(list(map(str.strip, cells)))
    # A comma is the decimal point unless it sets off thousands wherever it occurs.
    decimal_comma = any("," in text and not THOUSANDS.fullmatch(text) for text in texts)
    values = []
    for text in texts:
        plain = GROUPING.sub("", unicodedata.normalize("NFKC", text)) if text else "1"
        if "," in plain:
            plain = plain.replace(".", "").replace(",", ".") if decimal_comma else plain.replace(",", "")
        if not WEIGHT.fullmatch(plain) or float(plain) == np.inf:
            raise ValueError(
                f"{path} has {text!r} as a weight. Weights are probabilities or counts, such as 0.25 or 12."
            )
        values.append(float(plain) / (100 if text.endswith("%") else 1))
    return np.array(values)[ids]
