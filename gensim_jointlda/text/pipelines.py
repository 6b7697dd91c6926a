"""Tags and lemmas from a trained spaCy pipeline."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from .words import Piece, Tagged

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PART_CHARACTERS = 50_000  # A pipeline's memory grows with its input, and it refuses a million characters.
UNUSED_COMPONENTS = ["parser", "senter", "ner", "entity_linker", "textcat", "textcat_multilabel", "spancat"]


def load_pipeline(name: str, language: str) -> "Language":
    """Load an installed pipeline. A path or any other module is refused, since the name may come from a model file."""
    import spacy

    if name not in (installed := spacy.util.get_installed_models()):
        raise ValueError(
            f"{name!r} is not an installed spaCy pipeline (installed: {', '.join(installed) or 'none'}). "
            f"Install it: python -m spacy download {name}"
        )
    nlp = spacy.load(name, exclude=UNUSED_COMPONENTS)
    if nlp.lang not in (language, "xx"):
        raise ValueError(f"The pipeline {name} is for {nlp.lang!r}, not {language!r}. Name one for each language.")
    return nlp


def tagged_pieces(doc: "Doc") -> list[Piece]:
    return [Tagged(token.text, token.lemma_, token.pos_) for token in doc]


def tag_texts(nlp: "Language", texts: Iterable[str]) -> Iterator[list[Piece]]:
    """The tagged pieces of each text."""
    parts = ((part, number) for number, text in enumerate(texts) for part in _parts(text))
    for _, docs in groupby(nlp.pipe(parts, as_tuples=True, batch_size=32), key=itemgetter(1)):
        yield [piece for doc, _ in docs for piece in tagged_pieces(doc)]


def _parts(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        end = max(text.rfind("\n", start, limit), text.rfind(" ", start, limit)) + 1 or limit
        yield text[start:end]
        start = end
    yield text[start:]
