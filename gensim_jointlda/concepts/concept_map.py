"""ConceptMap: which words of several languages can express the same concept."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from numbers import Real
from operator import itemgetter
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..common.atomic import FilePath
from ..common.languages import language_code, language_codes
from .alignment import THRESHOLD, aligned_pairs, to_segments
from .entries import IDENTIFIER, Analyses, Block, Entries, Lookup
from .tables import Pairs, WordPairs, flipped, join, unique_pairs
from .words import Words, fold
from .wylie import in_script

if TYPE_CHECKING:  # The formats are imported on use, since a saved model needs none of them.
    from .files import Source

Normaliser = Callable[[list[str]], Sequence[str | None]]
NO_WORDS = Words.of([])


class Resolved(NamedTuple):
    """A concept map in the word ids of some vocabularies."""

    pairs: dict[tuple[str, str], Pairs]
    synsets: list[tuple[tuple[str, int], ...]]


class ConceptMap:
    """A many-to-many dictionary between any number of languages.

    A map is an immutable set: the order of its entries, repeats and letter case do not matter.

    Parameters
    ----------
    pairs
        Rows of one word per language, with an optional weight at the end. A row of three or more languages links
        each two of its words, and may hold None. Or a mapping from a word to its translation or translations.
    languages
        The language of each column, as a code or an English name.

    Examples
    --------
    >>> concepts = ConceptMap([("house", "casa"), ("home", "casa"), ("home", "hogar", 0.5)], languages=("en", "es"))
    >>> concepts.translations("Casa", "es", "en")
    ['home', 'house']
    """

    def __init__(self, pairs: Iterable[Sequence[Any]] | Mapping[str, Any], languages: Sequence[str]) -> None:
        self._languages = language_codes(languages)
        self._entries = Entries.build(map(Block.from_columns, _columns(pairs, self._languages)))

    @classmethod
    def _of(cls, languages: Iterable[str], entries: Entries) -> "ConceptMap":
        concepts = cls.__new__(cls)
        concepts._languages, concepts._entries = tuple(dict.fromkeys(languages)), entries
        return concepts

    @classmethod
    def from_file(
        cls, path: FilePath | Sequence[FilePath], languages: Sequence[str] | None = None, encoding: str | None = None
    ) -> "ConceptMap":
        """Read a dictionary, or merge several, in any of the formats of docs/dictionaries.md. Content tells which.

        `languages` names the columns of word pairs, or the headwords and the translations of a dictionary, and
        chooses among the languages of a file that has many. A file that names its own languages needs none.
        `encoding`, such as "cp1254" or "euc-jp", is that of files that are not Unicode. Without it, it is detected.
        """
        from .files import read_sources

        codes = None if languages is None else language_codes(languages)
        paths = [path] if isinstance(path, str | PathLike) else path
        entries = read_sources([(one, codes) for one in paths], encoding=encoding)
        held = entries.languages()
        if absent := [code for code in codes or () if code not in held]:
            raise ValueError(f"{path} has no entries for {', '.join(absent)}, only for {', '.join(held)}.")
        return cls._of(codes or held, entries)

    @classmethod
    def from_parallel(
        cls, sentences: Mapping[str, Iterable[Sequence[str]]], threshold: float = THRESHOLD, min_count: float = 1
    ) -> "ConceptMap":
        """Learn a dictionary from sentences and their translations, as lists of words in the same order.

        Words are aligned in both directions. A pair is kept if it is linked more than `min_count` times and each word
        translates as the other with a probability of at least `threshold`; the smaller probability is its weight.
        With three or more languages each two are aligned.
        """
        codes = language_codes(list(sentences))
        if len(codes) < 2:
            raise ValueError("Parallel text needs two or more languages, as in {'en': [...], 'es': [...]}.")
        sides = {code: to_segments(side) for code, side in zip(codes, sentences.values(), strict=True)}
        blocks = (aligned_pairs((a, b), sides[a], sides[b], threshold, min_count) for a, b in combinations(codes, 2))
        return cls._of(codes, Entries.build(blocks))

    @classmethod
    def from_synsets(cls, synsets: Iterable[Mapping[str, str | Iterable[str]]]) -> "ConceptMap":
        """Make one concept of each set of synonyms, such as `{"en": ["car", "auto"], "es": ["coche"]}`."""
        members = [
            [(language_code(language), fold(word)) for language, words in synset.items() for word in _words(words)]
            for synset in synsets
        ]
        return cls._of((language for synset in members for language, _ in synset), Entries.build(synsets=members))

    @classmethod
    def from_analyses(
        cls, analyses: Mapping[str, str | Iterable[str] | Mapping[str, float]], language: str
    ) -> "ConceptMap":
        """Give each word form its candidate lemmas, as a list or with prior weights, for the model to choose among."""
        code = language_code(language)
        weighted = (
            (form, lemmas if isinstance(lemmas, Mapping) else dict.fromkeys(_words(lemmas), 1.0))
            for form, lemmas in analyses.items()
        )
        forms = ((code, fold(form), zip(map(fold, lemmas), lemmas.values(), strict=True)) for form, lemmas in weighted)
        return cls._of([code], Entries.build(analyses=forms))

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of the languages, in the order given."""
        return self._languages

    @cached_property
    def synsets(self) -> Sequence[tuple[tuple[str, str], ...]]:
        """The synonym sets of two or more words, each as its (language, word) members."""
        members = (synset[1:] if synset[0][0] == IDENTIFIER else synset for synset in self._entries.synsets)
        return sorted({synset for synset in members if len(synset) > 1})

    @property
    def analyses(self) -> Mapping[str, Analyses]:
        """For each analysed language, each form's (lemma, weight) candidates. A form's weights sum to 1."""
        return self._entries.analyses

    def __len__(self) -> int:
        """The number of pairs, synonym sets and analysed forms."""
        pairs = sum(len(pairs.weight) for pairs in self._entries.pairs.values())
        return pairs + len(self.synsets) + sum(map(len, self.analyses.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConceptMap) and self._entries == other._entries

    def __repr__(self) -> str:
        return f"<ConceptMap {'-'.join(self.languages)}: {len(self):,} entries>"

    def __or__(self, other: "ConceptMap") -> "ConceptMap":
        return self.merge(other) if isinstance(other, ConceptMap) else NotImplemented

    def words(self, language: str) -> list[str]:
        """The words of a language that are in a pair or a synonym set, sorted. Empty for a language it lacks."""
        return self._entries.all_words(language_code(language))

    def pairs(self, source: str, target: str) -> list[tuple[str, str]]:
        """The sorted (source word, target word) pairs, those within a synonym set included."""
        return [(word, translation) for word, translation, _ in self.weighted_pairs(source, target)]

    def weighted_pairs(
        self, source: str, target: str, words: Iterable[str] | None = None
    ) -> list[tuple[str, str, float]]:
        """As `pairs`, with each pair's weight. `words`, in lower case, limits them to those of these source words."""
        _, sources, targets, pairs = self.block(source, target)
        if words is not None:
            is_wanted = np.isin(pairs.left, sources.find(Words.of(words)))
            left, right, weight = (column[is_wanted] for column in pairs)
            return list(zip(sources.take(left), targets.take(right), weight.tolist(), strict=True))
        left, right = np.array(list(sources), object)[pairs.left], np.array(list(targets), object)[pairs.right]
        return list(zip(left.tolist(), right.tolist(), pairs.weight.tolist(), strict=True))

    def translations(self, word: str, source: str, target: str) -> list[str]:
        """The translations of a word, the heaviest first and then alphabetically."""
        if (source, target) not in self._lookups:
            self._lookups[source, target] = Lookup.of(self.block(source, target))
        lookup, key = self._lookups[source, target], fold(word)
        return lookup.translations(key) or (lookup.translations(_phrase(key)) if "_" in key else [])

    def merge(self, *others: "ConceptMap") -> "ConceptMap":
        """The union with other maps, also written `a | b`. A pair that several have keeps its largest weight."""
        maps = (self, *others)
        entries = Entries.merged([concepts._entries for concepts in maps])
        return self._of((language for concepts in maps for language in concepts.languages), entries)

    def pivot(self, language: str) -> "ConceptMap":
        """Join the other languages through this one: `(es_en | en_de).pivot("en")` is a Spanish-German map.

        Words that share a translation are paired, weighing the product of the two weights times the share of their
        translations that they have in common (Dice), which is small for a pair that one ambiguous word made.
        Pairs that the other languages already have are kept.
        """
        via = language_code(language)
        others = [code for code in self.languages if code != via]
        if via not in self.languages or len(others) < 2:
            raise ValueError(
                f"A pivot through {via!r} needs it and two more languages, but the map has {self.languages}. "
                "Merge two dictionaries that share it first."
            )
        blocks = [self.block(a, b) for a, b in combinations(others, 2)]
        blocks += [_joined(self.block(a, via), self.block(b, via)) for a, b in combinations(others, 2)]
        return self._of(others, Entries.build(blocks, (), (form for form in self._entries.forms() if form[0] != via)))

    def swapped(self) -> "ConceptMap":
        """A two-language map with its columns exchanged: each language gets the other's words."""
        if len(self.languages) != 2:
            raise ValueError(f"Only a map of two languages can be swapped, and this one has {self.languages}.")
        exchange = dict(zip(self.languages, reversed(self.languages), strict=True))
        # Analyses were given with their language, not as a column.
        return self._of(self.languages, replace(self._entries.renamed(exchange), analyses=self._entries.analyses))

    def normalised(self, normalisers: Mapping[str, Normaliser]) -> "ConceptMap":
        """The map with each language's words rewritten as its texts are, for example to lemmas.

        A normaliser takes a list of words and returns a word or None (drop its entries) for each. Analyses are kept
        as they are.
        """
        new: dict[str, dict[str, str]] = defaultdict(dict)
        for language, normalise in normalisers.items():
            if words := self.words(language):
                results = zip(words, normalise(list(words)), strict=True)
                changed = {old: word for old, word in results if word != old}
                new[language_code(language)] = dict(zip(changed, Words.of(changed.values()).folded(), strict=True))
        columns = {
            code: Words.of(map(new[code].get, words, words)) if new[code] else words
            for code, words in self._entries.words.items()
        }
        blocks = (Block((a, b), columns[a], columns[b], pairs) for (a, b), pairs in self._entries.pairs.items())
        synsets = ([(code, new[code].get(word, word)) for code, word in synset] for synset in self._entries.synsets)
        return self._of(self.languages, Entries.build(blocks, synsets, self._entries.forms()))

    def resolve(self, vocabularies: Mapping[str, Sequence[str]]) -> Resolved:
        """The entries among these vocabularies (words in id order), as ids, under the caller's language keys.

        `pairs` has a key (a, b), in the order of `vocabularies`, for each two languages that the map has pairs for.
        Matching ignores case, so an entry can hit several ids, and `european_union` matches "european union".
        """
        names = dict(zip(language_codes(list(vocabularies)), vocabularies, strict=True))
        keys = {
            code: Words.of(in_script(code, vocabularies[name])).folded()
            for code, name in names.items()
            if code in self.languages
        }
        positions = {code: _positions(keys[code], self._entries.words.get(code, NO_WORDS)) for code in keys}
        resolved = {}
        for a, b in combinations(keys, 2):
            if (pairs := self._entries.pairs.get((min(a, b), max(a, b)))) is not None:
                pairs = pairs if a < b else flipped(pairs)
                rows, left = join(pairs.left, positions[a])
                kept, right = join(pairs.right.take(rows), positions[b])
                found = Pairs(left.take(kept), right, pairs.weight.take(rows.take(kept)))
                resolved[names[a], names[b]] = unique_pairs([found])
        ids = defaultdict(list)
        for code in keys if self.synsets else ():
            for number, key in enumerate(keys[code]):
                for spelling in {key, _phrase(key)}:
                    ids[code, spelling].append((names[code], number))
        synsets = ({own for member in synset for own in ids.get(member, ())} for synset in self.synsets)
        return Resolved(resolved, sorted({tuple(sorted(synset)) for synset in synsets if len(synset) > 1}))

    def save(self, path: FilePath) -> None:
        """Write a table that `from_file` reads back equal: CSV if the name ends in .csv, else separated by tabs."""
        from .formats.saved import write_saved

        write_saved(path, self.languages, self._entries)

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The map as JSON values and flat arrays, for a model file."""
        meta, arrays = self._entries.to_arrays()
        return {"languages": list(self.languages), **meta}, arrays

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "ConceptMap":
        """The inverse of `to_arrays`. Raises a ValueError for anything that it could not have returned."""
        try:
            return cls._of(language_codes(meta["languages"]), Entries.from_arrays(meta, arrays))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The stored concept map is damaged: {error}.") from error

    @cached_property
    def _directions(self) -> dict[tuple[str, str], Block]:
        return {}

    @cached_property
    def _lookups(self) -> dict[tuple[str, str], Lookup]:
        return {}

    def block(self, source: str, target: str) -> Block:
        """`weighted_pairs` as two lists of distinct words and arrays of indices into them."""
        a, b = language_codes((source, target))
        if (a, b) not in self._directions:
            entries = self._entries
            if self.synsets:
                rows = [
                    (word, other)
                    for synset in self.synsets
                    for language, word in synset
                    if language == a
                    for code, other in synset
                    if code == b
                ]
                spelled_out = WordPairs((a, b), [row[0] for row in rows], [row[1] for row in rows])
                entries = Entries.build([*entries.blocks(), Block.from_columns(spelled_out)])
            pairs = entries.pairs.get((min(a, b), max(a, b)), Block.from_columns(WordPairs((a, b), [], [])).pairs)
            ordered = pairs if a < b else unique_pairs([flipped(pairs)])
            sources, targets = (entries.words.get(code, NO_WORDS) for code in (a, b))
            self._directions[a, b] = Block((a, b), sources, targets, ordered)
        return self._directions[a, b]


def read_dictionaries(
    paths: Iterable[FilePath], samples: Mapping[str, Iterable[str]] | None = None, encoding: str | None = None
) -> ConceptMap:
    """Read and merge dictionaries whose columns may be in any order, as the command line does.

    `samples` holds raw texts or words of each language, which show the language of each column that a file leaves
    unnamed. A path may also name its columns itself, as in "en,es=words.txt". `encoding` is as in `from_file`.
    """
    from .files import read_sources
    from .naming import Samples

    codes = language_codes(list(samples or ()))
    corpora = Samples(dict(zip(codes, samples.values(), strict=True))) if samples else None
    sources = list(map(_source, paths))
    entries = read_sources(sources, corpora, encoding)
    held = entries.languages()
    order = [*codes, *(code for _, languages in sources for code in languages or ()), *held]
    return ConceptMap._of((code for code in order if code in held), entries)


def check_concepts(concepts: object) -> None:
    """For an argument `concepts`, which may be None."""
    if not isinstance(concepts, ConceptMap | None):
        raise ValueError("concepts must be a ConceptMap: ConceptMap(pairs, languages) or ConceptMap.from_file(path).")


def _source(path: FilePath) -> "Source":
    named = re.fullmatch(r"([\w-]+(?:,[\w-]+)*)=(.+)", fspath(path))
    if named is None or Path(path).exists():
        return path, None
    return Path(named[2]).expanduser(), language_codes(named[1].split(","))


def _words(words: str | Iterable[str]) -> Iterable[str]:
    return [words] if isinstance(words, str) else words


def _phrase(key: str) -> str:
    """A token that gensim's Phrases joined, as a dictionary writes it."""
    return key.replace("_", " ")


def _positions(keys: Words, words: Words) -> np.ndarray:
    """The place of each key among the words, as it is or else as a phrase, or -1."""
    joined = keys.containing("_")
    found = words.find(Words.joined([keys, Words.of(map(_phrase, keys.take(joined)))]))
    positions, as_phrases = found[: len(keys)], found[len(keys) :]
    positions[joined] = np.where(positions[joined] < 0, as_phrases, positions[joined])
    return positions


def _columns(rows: Iterable[Sequence[Any]] | Mapping[str, Any], languages: tuple[str, ...]) -> list[WordPairs]:
    width = len(languages)
    if width < 2:
        raise ValueError(f"Word pairs need two or more languages, such as ('en', 'es'), not {languages}.")
    if isinstance(rows, str | PathLike):
        raise ValueError("ConceptMap takes word pairs. To read a file, call ConceptMap.from_file(path, languages).")
    if isinstance(rows, Mapping):
        rows = [(word, translation) for word, translations in rows.items() for translation in _words(translations)]
    table = list(rows)
    weights = None
    if not (set(map(type, table)) <= {tuple, list} and set(map(len, table)) <= {width}):
        weights = [_weight(row, languages) for row in table]
    columns = [in_script(code, Words.of(map(itemgetter(place), table))) for place, code in enumerate(languages)]
    return [
        WordPairs((languages[a], languages[b]), columns[a], columns[b], weights)
        for a, b in combinations(range(width), 2)
    ]


def _weight(row: Sequence[Any], languages: tuple[str, ...]) -> float:
    size = len(row) if isinstance(row, (tuple, list, np.ndarray)) else 0
    if size == len(languages):
        return 1.0
    if size == len(languages) + 1 and isinstance(row[-1], (float, Real)):  # The first is far quicker to check.
        return float(row[-1])
    raise ValueError(f"The entry {row!r} should be one word for each of {languages} and an optional weight.")


def _joined(first: Block, second: Block) -> Block:
    """Pair the left words of two blocks that have right words in common."""
    rows, others = join(first.pairs.right, first.right_words.find(second.right_words)[second.pairs.right])
    products = first.pairs.weight[rows] * second.pairs.weight[others]
    left, right, shared = unique_pairs([Pairs(first.pairs.left[rows], second.pairs.left[others], products)], True)
    weight = 2 * shared / (np.bincount(first.pairs.left)[left] + np.bincount(second.pairs.left)[right])
    languages = (first.languages[0], second.languages[0])
    return Block(languages, first.left_words, second.left_words, Pairs(left, right, weight))
