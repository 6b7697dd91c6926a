"""What users hold in memory, such as frames, records and arrays, as the documents that a model takes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
from scipy import sparse

from ..common.languages import is_language, language_code
from ..common.values import check_documents, is_iterable, is_missing
from .columns import NoTextError
from .documents import Document, Documents
from .records import SAMPLE_RECORDS, Options, Records, documents_of
from .values import as_plain

# A final token may be a phrase, but rarely one of this many words.
WORDS_OF_A_TEXT = 4


def as_documents(documents: Any, language: str | None = None) -> Iterable[Any]:
    """One language's documents, with each row of a frame and each record as a `Document`.

    A series or a one-column array gives its texts. Strings, tokens, bags of words and `Document` objects pass as they
    are. A stream stays one, and can be read again if it could before.
    """
    name = f"The {language!r} documents" if language else "The documents"
    if isinstance(documents, Documents) or (not _is_frame(documents) and _is_matrix(documents)):
        return documents
    items = _items(documents, name)
    convert = partial(_converted, items, language and language_code(language))
    if isinstance(items, list | tuple):
        return list(convert()) if any(map(_is_record, items)) else items
    return convert() if isinstance(items, Iterator) else Documents(convert)


def as_corpora(texts: Any) -> Mapping[str, Any]:
    """Each language's documents, from a mapping or from one frame or stream whose documents name their languages."""
    if isinstance(texts, Mapping):
        return texts
    documents = as_documents(texts) if is_iterable(texts) and not isinstance(texts, str | bytes) else []
    documents = list(documents) if isinstance(documents, Iterator) else documents
    if getattr(next(iter(documents), None), "language", None) is None:
        raise ValueError(
            "texts must map each language to its documents, as in {'en': [...], 'es': [...]}, or be a frame or records "
            "with a language column."
        )
    return Documents(partial(iter, documents)).by_language()


def records_in(source: Any) -> Iterable[Any]:
    """A frame or an iterable of records, in a form that can be read again."""
    items = _items(source, "The documents")
    return list(items) if isinstance(items, Iterator) else items


def placed(records: Iterable[Any]) -> Records:
    """Records of any kind as plain values by name, each with its place."""
    for number, item in enumerate(records, 1):
        if isinstance(item, str):
            pairs: Iterable[tuple[Any, Any]] = [("text", item)]
        elif is_dataclass(item):
            pairs = ((own.name, getattr(item, own.name)) for own in fields(item))
        elif hasattr(item, "_fields"):
            pairs = zip(item._fields, item, strict=True)
        elif hasattr(item, "keys"):
            pairs = ((key, item[key]) for key in item.keys())  # noqa: SIM118
        else:
            raise ValueError(f"Record {number} is {item!r:.60}. Give records such as {{'id': 1, 'text': '...'}}.")
        yield f"The data, record {number}", {str(key): as_plain(value) for key, value in pairs}


def _is_frame(value: Any) -> bool:
    return hasattr(type(value), "columns")


def _is_matrix(value: Any) -> bool:
    is_numbers = isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    return is_numbers or sparse.issparse(getattr(value, "sparse", value))


def _is_record(item: Any) -> bool:
    if isinstance(item, (str, list, Document)):
        return False
    return hasattr(item, "keys") or hasattr(item, "_fields") or is_dataclass(item)


def _items(documents: Any, name: str) -> Any:
    if _is_frame(documents):
        return _frame_rows(documents)
    if hasattr(documents, "to_list") or hasattr(documents, "to_pylist"):  # A series, or a column of Arrow.
        items = documents.to_pylist() if hasattr(documents, "to_pylist") else documents.to_list()
        return ["" if is_missing(item) else item for item in items]
    if isinstance(documents, np.ndarray) and documents.dtype.names:
        return [dict(zip(documents.dtype.names, row, strict=True)) for row in documents.tolist()]
    if isinstance(documents, np.ndarray) and documents.ndim:
        documents = (documents.ravel() if documents.shape[1:] == (1,) else documents).tolist()
        documents = ["" if is_missing(item) else item for item in documents]
    check_documents(documents, name)
    if isinstance(documents, list | tuple) and _are_rows(documents[:SAMPLE_RECORDS]):
        if any(len(row) != 1 for row in documents):
            raise ValueError(f"{name} are rows of several columns. Give the frame itself, or only its column of texts.")
        return ["" if is_missing(text) else text for (text,) in documents]
    return documents


def _are_rows(items: Sequence[Any]) -> bool:
    """Whether these are the rows of a table, as from `frame.values.tolist()`, which would pass for lists of tokens."""
    if len(items) < 2 or not all(type(item) in (list, tuple) and len(item) == len(items[0]) for item in items):
        return False
    has_text = (any(isinstance(cell, str) and cell.count(" ") + 1 >= WORDS_OF_A_TEXT for cell in row) for row in items)
    return 2 * sum(has_text) > len(items)


def _frame_rows(frame: Any) -> list[dict[Any, Any]]:
    import narwhals

    if hasattr(frame, "reset_index"):  # An index of pandas is a column if it has a name.
        named = [name for name in frame.index.names if name is not None and name not in frame.columns]
        frame = frame.reset_index(named) if named else frame
    table = narwhals.from_native(frame, pass_through=True)
    if table is frame:  # Other libraries' tables are iterables of records.
        return list(frame)
    table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
    names = (
        table.columns if len(table.columns) != 1 or Options().columns.is_header([str(table.columns[0])]) else ["text"]
    )
    return [dict(zip(names, row, strict=True)) for row in table.iter_rows()]


def _converted(items: Iterable[Any], language: str | None) -> Iterator[Any]:
    sample = None if isinstance(items, list | tuple) else SAMPLE_RECORDS
    for are_records, run in groupby(items, _is_record):
        yield from _record_documents(run, sample, language) if are_records else run  # noqa: B031


def _record_documents(records: Iterator[Any], sample: int | None, language: str | None) -> Iterator[Document]:
    # A second pass looks for the order of day and month. It sees only the first `sample` records of a stream.
    head = list(islice(records, sample))
    passes: Iterator[Iterable[Any]] = iter([chain(head, records), head])
    try:
        for document in documents_of(lambda: placed(next(passes)), Options(), in_cells=True):
            own = document.language
            if language and own and own != language and is_language(language) and is_language(own):
                raise ValueError(
                    f"The {language!r} documents have a row in {own!r}. Give each language its own rows, as "
                    "read_documents(frame).by_language() does, or rename the language column."
                )
            yield document
    except NoTextError as error:
        raise ValueError(f"{error} For a frame or records, that is read_documents(frame, text_column=...).") from error
