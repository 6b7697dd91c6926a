"""What is kept about each document of a corpus, while its text is not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .documents import Document

USUAL_TYPES = (str, list, Document)  # These are far quicker to tell than an abstract class.


@dataclass
class DocumentNotes:
    """One item for each document. The id of one that has none is None."""

    ids: list[Any] = field(default_factory=list)
    labels: list[Sequence[str]] = field(default_factory=list)
    pairs: list[str | None] = field(default_factory=list)
    metadata: list[dict[str, Any]] = field(default_factory=list)

    def contents(self, documents: Iterable[Any], language: str) -> Iterator[str | Sequence[str]]:
        """Take note of each document, and give its raw text or its tokens."""
        bare = Document()  # Millions of documents share its empty metadata, and a few sets of labels.
        label_sets: dict[Sequence[str], Sequence[str]] = {}
        for number, item in enumerate(documents):
            if type(item) not in USUAL_TYPES and (
                not isinstance(item, Document | Iterable) or isinstance(item, bytes | Mapping)
            ):
                raise ValueError(
                    f"Document {number} in {language!r} is {item!r:.60}. Give a string ('' if it is empty), a list of "
                    "tokens or a Document."
                )
            document = item if isinstance(item, Document) else bare
            self.ids.append(document.id)
            self.labels.append(label_sets.setdefault(document.labels, document.labels))
            self.pairs.append(document.pair)
            dated = {**document.metadata, "date": document.date} if document.date else document.metadata
            self.metadata.append(dated or bare.metadata)
            content = item.content if isinstance(item, Document) else item
            yield content if type(content) is list or (isinstance(content, str) and content) else list(content)
