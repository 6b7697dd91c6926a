"""Documents that are translations of each other, as parallel sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from .documents import Document
from .preparation import Preparation

Segment = str | list[str]


def parallel_sentences(
    documents: Mapping[str, Iterable[Document]], preparations: Mapping[str, Preparation | None]
) -> dict[str, Iterator[Sequence[str]]]:
    """Each language's tokens, segment by segment, for `ConceptMap.from_parallel`.

    Documents correspond by their `pair` if they have one, and otherwise by their order. Those with equally many lines
    are aligned line by line. A language that lacks a document has empty segments in its place.
    """
    keyed = {language: _by_pair(language, stream) for language, stream in documents.items()}
    if len({len(found) for found in keyed.values()}) > 1 and any(0 in found for found in keyed.values()):
        sizes = ", ".join(f"{len(found):,} in {language}" for language, found in keyed.items())
        raise ValueError(f"Translations in order must be equally many, but there are {sizes}. Or use --pair-column.")
    segments: dict[str, list[Segment]] = {language: [] for language in keyed}
    for key in dict.fromkeys(chain.from_iterable(keyed.values())):
        lines = {language: _lines(found[key]) for language, found in keyed.items() if key in found}
        if len(set(map(len, lines.values()))) > 1:
            lines = {language: [keyed[language][key]] for language in lines}
        for language, own in segments.items():
            own += lines.get(language) or [[]] * max(map(len, lines.values()))
    return {language: _tokens(own, preparations[language]) for language, own in segments.items()}


def _by_pair(language: str, documents: Iterable[Document]) -> dict[object, Segment]:
    found: dict[object, Segment] = {}
    for number, document in enumerate(documents):
        if document.pair in found:
            raise ValueError(f"Two documents in {language!r} have the pair {document.pair!r}. Give each its own.")
        found[document.pair or number] = document.content
    # Where some documents have a pair, the others have no translation.
    return {key: content for key, content in found.items() if isinstance(key, str)} or found


def _lines(content: Segment) -> list[Segment]:
    if not isinstance(content, str):
        return [content]
    return [line for line in content.splitlines() if line.strip()] or [""]


def _tokens(segments: list[Segment], preparation: Preparation | None) -> Iterator[Sequence[str]]:
    texts = (segment for segment in segments if isinstance(segment, str))
    tokens = preparation.tokens(texts) if preparation else map(str.split, texts)
    return (next(tokens) if isinstance(segment, str) else segment for segment in segments)
