"""The documents that a page holds: the best examples of each topic, as many as fit."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
from scipy import sparse

from ..common.arrays import ranks_within
from ..common.options import NO_LANGUAGE
from ..concepts.tables import factorise
from ..study.examples import sure_shares
from ..text import Document
from ..topics.result import Result
from .census import Census, Section
from .counterparts import find_counterparts
from .packing import Data, largest_columns, pack, sparse_matrix
from .source import LONGEST_TEXT
from .tables import language_name
from .words import Vocabulary

LONGEST_TOKENS, LONGEST_TITLE = 3_000, 300
LEAST_SHARE, WHOLE = 0.02, 1_000
SURE_EXAMPLES = 6
# A low guess at what a document takes, so that few are split into pieces in vain. The result is then measured.
BYTES_PER_DOCUMENT, BYTES_PER_TOKEN, BYTES_PER_TEXT_BYTE = 15, 2, 0.25

Piece = str | tuple[str, str | None]  # A token shown as it is, or some text and the token that it stands for.


def pack_documents(
    result: Result, census: Census, vocabularies: Sequence[Vocabulary], limit: float
) -> tuple[str, list[str]]:
    """Return each language's documents in at most `limit` bytes in all, and what each language leaves out."""
    sections = census.sections
    order = np.argsort(np.concatenate(list(map(_ranks, sections))), kind="stable")
    least_bytes = np.concatenate(list(map(_least_bytes, sections)))[order]
    count = int(np.searchsorted(np.cumsum(least_bytes), limit))
    places = np.split(np.argsort(order), np.cumsum(list(map(len, sections)))[:-1])
    holdings = {
        section.language: _Holding(section, vocabulary, census.pairs(section), own, count)
        for section, vocabulary, own in zip(sections, vocabularies, places, strict=True)
    }
    matches = find_counterparts(result, {language: holding.documents for language, holding in holdings.items()})
    while True:
        packed: list[Data] = [
            holding.pack(count) | {"matches": _pack_matches(matches, language, holdings, count)}
            for language, holding in holdings.items()
        ]
        text = pack(packed)
        if len(text) <= limit or not count:
            return text, [language["summary"] for language in packed]
        count = int(np.searchsorted(np.cumsum(least_bytes), least_bytes[:count].sum() * 0.95 * limit / len(text)))


def _least_bytes(section: Section) -> np.ndarray:
    if section.source is None:
        return np.full(len(section), BYTES_PER_DOCUMENT)
    as_tokens = BYTES_PER_TOKEN * np.minimum(section.lengths, LONGEST_TOKENS)
    return BYTES_PER_DOCUMENT + np.maximum(as_tokens, BYTES_PER_TEXT_BYTE * np.array(section.source.text_bytes))


def _ranks(section: Section) -> np.ndarray:
    """Return each document's place among those with its main topic, or among any topic's very best."""
    scores = sure_shares(section.mixtures.astype(np.float32), section.lengths[:, None].astype(np.float32))
    ranks = ranks_within(scores.argmax(axis=1), scores.max(axis=1))
    best = largest_columns(scores.T, SURE_EXAMPLES)
    topics = np.repeat(np.arange(len(best)), best.shape[1])
    np.minimum.at(ranks, best.ravel(), ranks_within(topics, scores[best.ravel(), topics]))
    return ranks


class _Holding:
    """One language's candidates: the documents whose place in the queue of all languages is below `count`."""

    def __init__(
        self, section: Section, vocabulary: Vocabulary, pairs: np.ndarray, places: np.ndarray, count: int
    ) -> None:
        self.section, self.vocabulary, self.pairs = section, vocabulary, pairs
        self.positions = np.flatnonzero(places < count)
        self.places = places[self.positions]
        self.documents = section.source.chosen(places < count) if section.source else []
        self.titles: list[str] = []
        self.pieces: list[Sequence[Piece]] = []
        self.spaced: list[bool] = []
        self.cut: list[bool] = []
        for item in self.documents or [()] * len(self.positions):
            self._add(item)

    def pack(self, count: int) -> Data:
        section, chosen = self.section, self.places < count
        positions, flags = self.positions[chosen], chosen.tolist()
        mixtures = section.mixtures[positions].astype(np.float32) * (section.lengths[positions, None] > 0)
        rows, topics = np.nonzero(mixtures >= mixtures.max(axis=1, keepdims=True).clip(1 / WHOLE, LEAST_SHARE))
        shares = np.rint(mixtures[rows, topics] * WHOLE).astype(np.int64)
        text = self._pack_texts(list(compress(self.pieces, flags)))
        spaced, cut = (np.array(own, int)[chosen] for own in (self.spaced, self.cut))
        return {
            "summary": _summary(section, len(positions), cut.sum()),
            "hasTexts": section.source is not None,
            "positions": positions,
            "ids": [str(section.ids[position]) for position in positions.tolist()],
            "titles": list(compress(self.titles, flags)),
            "pairs": self.pairs[positions],
            "mixtures": sparse_matrix(rows, topics, shares, len(positions)),
            "whole": WHOLE,
            "leastShare": LEAST_SHARE,
            "text": text | {"spaced": spaced, "cut": cut},
            "unshown": self._unshown(positions, text),
        }

    def _unshown(self, positions: np.ndarray, text: Data) -> Data:
        """Count the words that a held text does not show: it is cut, or does not spell the tokens that came with it."""
        shape = len(positions), len(self.vocabulary.held)
        rest = sparse.csr_array(shape)
        if self.section.bags is not None:
            words = text["words"][text["sequence"]]
            shown = sparse.csr_array(((words >= 0).astype(np.int32), words.clip(0), text["starts"]), shape)
            rest = (self.vocabulary.page_counts(self.section.bags[positions]) - shown).maximum(0)
        return {"starts": rest.indptr, "columns": rest.indices, "values": rest.data.astype(np.int64)}

    def _pack_texts(self, texts: list[Sequence[Piece]]) -> Data:
        """Texts repeat their pieces, so each is written once and a text is a sequence of numbers."""
        pieces, sequence = factorise(list(chain.from_iterable(texts)))
        pairs = [(piece, piece) if isinstance(piece, str) else piece for piece in pieces]
        return {
            "pieces": [text for text, _ in pairs],
            "words": self.vocabulary.numbers_of([token for _, token in pairs]),
            "starts": np.cumsum([0, *map(len, texts)]),
            "sequence": sequence,
        }

    def _add(self, item: Any) -> None:
        title, text, tokens = None, None, None
        if isinstance(item, Document):
            title, text, tokens = item.title, item.text, item.tokens
        elif isinstance(item, str):
            text = item
        else:
            tokens = item if isinstance(item, list) else list(item)
        self.titles.append(str(title)[:LONGEST_TITLE] if title else "")
        self.spaced.append(not text)
        if text:
            self.cut.append(len(text) > LONGEST_TEXT)
            self.pieces.append(self._text_pieces(text[:LONGEST_TEXT], tokens))
            return
        if tokens and not isinstance(tokens[0], str):
            words = self.vocabulary.part.words
            tokens = [words[int(word)] for word, count in tokens for _ in range(min(int(count), LONGEST_TOKENS))]
        tokens = tokens or []
        self.cut.append(len(tokens) > LONGEST_TOKENS)
        self.pieces.append(tokens[:LONGEST_TOKENS] if self.cut[-1] else tokens)

    def _text_pieces(self, text: str, tokens: Sequence[str] | None) -> list[Piece]:
        preparation = self.vocabulary.part.preparation
        pieces: list[Piece] = []
        done = 0
        if tokens is None and preparation:
            spans = next(preparation.spans([text]))
        else:
            spans = _located((tokens or ())[:LONGEST_TOKENS], text)
        for start, end, token in spans:
            if start > done:
                pieces.append((text[done:start], None))
            pieces.append((text[start:end], token))
            done = end
        return [*pieces, (text[done:], None)]


def _pack_matches(
    matches: Mapping[tuple[str, str], np.ndarray], language: str, holdings: Mapping[str, _Holding], count: int
) -> list[Data | None]:
    """Return a language's matches in each language, among the candidates that are held and by their new rows."""

    def matrix(other: str) -> Data:
        chosen = holdings[other].places < count
        rows = np.append(np.where(chosen, np.cumsum(chosen) - 1, -1), -1)
        found = rows[matches[language, other][holdings[language].places < count]]
        sources, ranks = np.nonzero(found >= 0)
        return sparse_matrix(sources, found[sources, ranks], ranks, len(found))

    return [matrix(other) if (language, other) in matches else None for other in holdings]


def _located(tokens: Iterable[str], text: str) -> list[tuple[int, int, str]]:
    """Where a text spells the tokens that came with it, longest first. In scripts with case, as whole words only."""
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    spans, taken = [], bytearray(len(text))

    def splits_word(place: int) -> bool:
        return 0 < place < len(text) and lowered[place - 1].islower() and lowered[place].islower()

    for token in sorted(dict.fromkeys(filter(None, tokens)), key=len, reverse=True):
        spelling, end = token.lower(), 0
        while (start := lowered.find(spelling, end)) >= 0:
            end = start + len(spelling)
            if not (splits_word(start) or splits_word(end) or any(taken[start:end])):
                taken[start:end] = b"\1" * len(spelling)
                spans.append((start, end, token))
    return sorted(spans)


def _summary(section: Section, held: int, cut: int) -> str:
    language = "" if section.language == NO_LANGUAGE else f" in {language_name(section.language)}"
    kind = "training documents" if section.source is None else "documents"
    amount = f"all {held:,}" if held == len(section) else f"{held:,} of the {len(section):,}"
    sentences = [f"The page holds {amount} {kind}{language}{', without their texts' * (section.source is None)}."]
    if held < len(section):
        sentences.append(
            f"To stay small it leaves out the {len(section) - held:,} that are the weakest examples of their main "
            "topic, which still count in the topics’ shares and coherence."
        )
    if cut:
        sentences.append(f"Of {cut:,} long {'one' if cut == 1 else 'ones'}, it holds only the start.")
    return " ".join(sentences)
