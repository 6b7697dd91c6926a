"""The public corpora and dictionaries that the benchmarks read, from the folder `shared` beside the checkout."""

from pathlib import Path

from gensim_jointlda import ConceptMap
from gensim_jointlda.text import Document, read_documents

SHARED = Path(__file__).resolve().parents[2] / "shared"


def documents(corpus: str, language: str) -> list[Document]:
    """One language of a corpus."""
    return list(read_documents(SHARED / "data" / corpus / f"{language}.jsonl.gz", language))


def dictionary(name: str, languages: tuple[str, str]) -> ConceptMap:
    """A file of the dictionaries folder, as it is."""
    return ConceptMap.from_file(SHARED / "data" / "dictionaries" / name, languages)
