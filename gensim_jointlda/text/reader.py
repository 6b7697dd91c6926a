"""read_documents: a file, a folder or a frame as a stream of Documents that can be read again."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from ..common.atomic import FilePath
from ..common.languages import is_language, language_code
from ..common.notes import warn
from ..common.reading import check_encoding
from .columns import Column, Columns
from .detection import detect_languages
from .documents import Document, Documents
from .files import read_file
from .folders import read_folder
from .frames import placed, records_in
from .records import Options, documents_of


def read_documents(
    path: FilePath | Iterable[object],
    language: str | Collection[str] | None = None,
    *,
    id_column: Column | None = None,
    text_column: Column | Sequence[Column] | None = None,
    tokens_column: Column | None = None,
    title_column: Column | None = None,
    label_column: Column | None = None,
    language_column: Column | None = None,
    date_column: Column | None = None,
    pair_column: Column | None = None,
    detect_language: bool = False,
    dates: bool = True,
    day_first: bool | None = None,
    encoding: str | None = None,
    groups: Literal["languages", "labels"] | None = None,
    id_prefix: str = "",
) -> Documents:
    """Stream a folder, a file of one document a line, a table, JSON, Parquet, HTML, PDF, Word, a frame or records.

    Parameters
    ----------
    path
        The folder or file, which may be compressed (.gz, .bz2, .xz). Or a pandas or polars frame, or any records.
    language
        The documents' language. If the source names each document's language, the language or languages to keep.
        With `detect_language`, the languages to choose among.
    id_column, text_column, tokens_column, title_column, label_column, language_column, date_column, pair_column
        The column or JSON key of each part, where it lacks its usual name. A table without a header takes numbers,
        from 1. Several text columns are joined. Every other column goes into each document's `metadata`.
    detect_language
        Tell each document's language from its text.
    dates, day_first
        Whether to read dates, and whether 01/02/2024 is in February. By default each file's other dates tell.
    encoding
        The encoding of files that are not Unicode, such as "cp1254". By default it is detected.
    groups
        What subfolders and sheets are named after, where names such as es and ar could be languages or countries.
    id_prefix
        Documents without ids are numbered from 1, or go by their file's name. This goes before such ids, to keep
        those of two sources apart.
    """
    if detect_language and language_column is not None:
        raise ValueError("Languages come from a column or are detected. Choose one of the two.")
    if groups not in (None, "languages", "labels"):
        raise ValueError(f"groups is 'languages' or 'labels', not {groups!r}.")
    check_encoding(encoding)
    chosen = {"id": id_column, "text": text_column, "tokens": tokens_column, "title": title_column}
    chosen |= {"label": label_column, "language": language_column, "date": date_column, "pair": pair_column}
    languages = [language_code(name) for name in ([language] if isinstance(language, str) else language or ())]
    # Detection overrides what subfolders say, so none of them is left out.
    options = Options(
        Columns(chosen), () if detect_language else languages, dates, day_first, encoding, groups, id_prefix
    )
    if isinstance(path, str | os.PathLike):
        source = Path(path).expanduser()
        if not source.exists():
            raise FileNotFoundError(f"{path} does not exist. Check the path.")
        if not (source.is_file() or source.is_dir()):
            raise ValueError(f"{path} is a pipe or a device, which can be read only once. Save it to a file first.")
        name, read = str(source), partial(read_folder if source.is_dir() else read_file, source, options)
    else:
        name, read = "The data", partial(documents_of, partial(placed, records_in(path)), options, True)
    return Documents(_Reader(name, read, languages, detect_language, id_prefix).read)


class _Reader:
    """Gives each document of a source its id and its language, and keeps those in the wanted languages."""

    def __init__(
        self, name: str, read: Callable[[], Iterator[Document]], languages: list[str], detect: bool, id_prefix: str
    ) -> None:
        self._name, self._read, self._languages, self._detect, self._id_prefix = (
            name,
            read,
            languages,
            detect,
            id_prefix,
        )

    def read(self) -> Iterator[Document]:
        wanted, kept, unnamed = self._languages, 0, None
        others: set[str] = set()
        for number, document in enumerate(self._read(), 1):
            if document.id is None:
                document.id = f"{self._id_prefix}{number}" if self._id_prefix else number
            if self._detect:
                document.language = self._detected[number - 1]
            elif document.language is None:
                document.language = wanted[0] if len(wanted) == 1 else None
                unnamed = document if unnamed is None and document.content and document.language else unnamed
            elif wanted and document.language not in wanted:
                others.add(document.language)
                continue
            kept += 1
            yield document
        if others and not kept:
            raise ValueError(f"{self._name} has no documents in {' or '.join(wanted)}, only in {sorted(others)[:10]}.")
        if not kept:
            raise ValueError(f"{self._name} holds no documents.")
        if unnamed and any(map(is_language, others)):
            raise ValueError(
                f"{self._name} holds several languages, and does not give that of document {unnamed.id!r}. Fill it in, "
                "or use --detect-language (detect_language=True)."
            )
        if (unknown := sorted(name for name in others if not is_language(name))) and all(map(is_language, wanted)):
            warn(f"{self._name}: left out the documents in unknown languages: {unknown[:10]}.")

    @cached_property
    def _detected(self) -> list[str]:
        def texts() -> Iterator[str]:
            return (document.text or " ".join(document.tokens or ()) for document in self._read())

        return detect_languages(texts, self._languages)
