"""Translations out of definitions written for people: "1. to run (of a machine); see also ..."."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain

from ..entries import Block, Entries
from ..tables import Columns, fold

MAX_PARTS = 3
PART_WEIGHT = 0.25
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")

# What sets a list or a definition apart from one term. "1,000", "c/o" and "f(x)" have none of it, nor has a
# Chinese saying, whose clauses are longer than words.
MARKS = re.compile(r"[;；、。（【]|^\w\w?，|，\w\w?(?:，|$)|,\s|\s/\s|(?:^|\s)[(\[{<]\w|^1[.．)]\s*[^\d\s]")
BRACKETS = re.compile(r"[(（][^()（）\n]*[)）]|[\[【〔][^\[\]【】〔〕\n]*[\]】〕]|\{[^{}\n]*\}|<[^<>\n]*>")
SEPARATORS = re.compile(r"[;；，、。/:：|]|,(?!\d{3})|(?<![\w.])\d{1,2}[.)](?!\d)|\d{1,2}．|[①-⑳]")
PUNCTUATION = ' \t.!?！？…"“”《》「」()（）[]#*~=-–—'

# The conventions of definitions in English, and in Chinese.
POINTER = re.compile(
    r"(?:^|(?<=[;,]))\s*(?:SA|[Ss]ee also|[Cc]f\.|[Ss]yn\.|e\.g\.) [^;]*|(?<=[；。，;,])例?如[:：][^。]*"
)
ENGLISH = re.compile(r"^to | of |\bthe ", re.MULTILINE)
ENGLISH_FILLER = re.compile(
    r"^(?:(?:lit|fig|esp)\. )?(?:to )?(?:be |become )?(?:an? |the )?(?:(?:kind|type|sort|species|name) of (?:an? )?)?"
    r"| (?:sb's|sb|sth|etc|oneself|one's)\b\.?",
    re.MULTILINE,
)
CHINESE_FILLER = re.compile(r"^一种(?=..)|(?<=..)[的地]$", re.MULTILINE)
GRAMMAR = re.compile(
    r"为?(?:[的和及与、]?(?:过去|未来|未來|命令|现在|[他自]动|命式令)式?(?=[式为和及与、。，\0]|$))+式?为?"
)
CITED = re.compile(r"(?:同|参看|见|为|即|或作?|和|及)?\0(?:的(?:缩写|异体|敬语|简称|.格))?同?")
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about after against all an and any as at away back be become been being by can do does down each for from
        get give go has have having he her his how i if in into is it its make me more much my no not of off on one
        one's only or other out over own person put so some someone something such take than that the their them there
        thing things this through to too under up upon used very was way well what when which who will with without
        you your""",
    )
)


def without_brackets(text: str) -> str:
    """Drop what is in brackets, to a depth of three. No bracket spans lines."""
    for _ in range(3):
        text, count = BRACKETS.subn("", text)
        if not count:
            break
    return text


def listed(cell: str) -> list[str]:
    """The terms of a cell such as "1. bank (money); shore"."""
    terms = (part.strip(PUNCTUATION) for part in SEPARATORS.split(without_brackets(cell)))
    return [term for term in terms if term]


def listed_translations(languages: tuple[str, str], headwords: Sequence[str], definitions: Sequence[str]) -> Entries:
    """Entries whose definitions are plain lists of translations."""
    rows = [
        (word, term)
        for headword, definition in zip(headwords, definitions, strict=True)
        for term in listed(definition.replace("\u2010", "-"))
        for word in listed(headword)
    ]
    return Entries.build([Block.from_columns(Columns(languages, [row[0] for row in rows], [row[1] for row in rows]))])


class Glossary:
    """Headwords with prose definitions.

    A short phrase of a definition is a translation. A headword with no definition borrows that of the word it refers
    to. One that only phrases translate is also paired, more weakly, with their content words.
    """

    def __init__(self, max_words: int) -> None:
        self._max_words = max_words
        self._phrases: dict[str, set[str]] = defaultdict(set)
        self._references: list[tuple[str, str]] = []

    def add(self, headword: str, definition: str, references: Iterable[str] = ()) -> None:
        """Add a definition that has no brackets."""
        self._phrases[headword].update(SEPARATORS.split(definition))
        for other in references:
            self._references.append((headword, other))

    def add_prose(self, headword: str, definition: str, script: re.Pattern[str] | None = None) -> None:
        """Add a definition as it is printed. Words of the headword's `script` in it are cross-references."""
        definition, references = POINTER.sub("", without_brackets(definition.replace("\n", ";"))), []
        if script and (references := script.findall(definition)):
            definition = CITED.sub(";", GRAMMAR.sub("", script.sub("\0", definition)))
        self.add(headword, definition, map(fold, references))

    def block(self, languages: tuple[str, str]) -> Block:
        trimmed = _trimmed(list(set().union(*self._phrases.values())))
        own_phrases = {headword: set(map(trimmed.__getitem__, own)) - {""} for headword, own in self._phrases.items()}
        distinct = set(trimmed.values()) - {""}
        terms = {phrase for phrase in distinct if _length(phrase) <= self._max_words}
        words = {term for term in terms if _length(term) == 1}
        parts = cache(partial(_parts, words=words))
        left, right, weights = [], [], []
        for headword, own in self._with_borrowed(own_phrases).items():
            found = dict.fromkeys(own & terms, 1.0)
            if words.isdisjoint(own):
                for part in chain.from_iterable(map(parts, own)):
                    found[part] = min(found.get(part, 0) + PART_WEIGHT, 1.0)
            left += [headword] * len(found)
            right += found
            weights += found.values()
        return Block.from_columns(Columns(languages, left, right, weights))

    def _with_borrowed(self, phrases: dict[str, set[str]]) -> dict[str, set[str]]:
        """References work both ways, since a verb's entry lists tenses that have no entry. Chains of two are followed."""
        for _ in range(2):
            borrowed = defaultdict(set)
            for pair in self._references:
                for word, other in (pair, pair[::-1]):
                    if not phrases.get(word):
                        borrowed[word] |= phrases.get(other, set())
            phrases = phrases | borrowed
        return phrases


def _trimmed(phrases: list[str]) -> dict[str, str]:
    """Each phrase without the words around its meaning: "to be happy" is "happy"."""
    text = "\n".join(" ".join(phrase.split()).lstrip(PUNCTUATION) for phrase in phrases).lower()
    if len(ENGLISH.findall(text)) > 0.02 * len(phrases):  # In Spanish, "a" belongs to the phrase.
        text = ENGLISH_FILLER.sub("", text)
    lines = CHINESE_FILLER.sub("", text).split("\n")
    return dict(zip(phrases, (line.strip(PUNCTUATION) for line in lines), strict=False))


def _length(phrase: str) -> int:
    """The number of words, estimated where they are not written apart."""
    return max(1, len(phrase) // 2) if UNSPACED.search(phrase) else phrase.count(" ") + 1


def _parts(phrase: str, words: set[str]) -> list[str]:
    """The few content words of a phrase that are translations elsewhere in the glossary. A description has none."""
    if UNSPACED.search(phrase):
        parts, start = [], 0
        while start < len(phrase):
            size = next((size for size in (3, 2) if phrase[start : start + size] in words), 1)
            parts.append(phrase[start : start + size])
            start += size
        parts = [part for part in parts if len(part) > 1]
    else:
        parts = [word for word in phrase.split() if word not in FUNCTION_WORDS]
    return [part for part in parts if part in words] if len(parts) <= MAX_PARTS else []
