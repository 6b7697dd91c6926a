"""Records to Documents. A record is a row of a table or a frame, or a JSON object: values by the name of a column."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any

from ..common.notes import warn
from ..common.writing import printable
from .columns import CONTENT, Columns, NoTextError, Places
from .dates import as_date, day_comes_first, needs_order
from .documents import Document
from .values import as_key, as_labels, as_language, as_name, as_text, as_tokens, holds_words

# Each record comes with its place, for messages.
Records = Iterable[tuple[str, Mapping[str, Any]]]
SAMPLE_RECORDS = 50


@dataclass
class Options:
    """How to read a source. `read_documents` explains each option."""

    columns: Columns = field(default_factory=lambda: Columns({}))
    languages: Sequence[str] = ()
    dates: bool = True
    day_first: bool | None = None
    encoding: str | None = None
    groups: str | None = None
    id_prefix: str = ""
    warned_of_dates: bool = False


def documents_of(read: Callable[[], Records], options: Options, in_cells: bool = False) -> Iterator[Document]:
    """The documents of one table or file, whose records `read` starts a pass over. Those without an id get None.

    `in_cells` says that lists are written as text.
    """
    columns, records = options.columns, iter(read())
    head = list(islice(records, SAMPLE_RECORDS))
    wordless = _wordless(values for _, values in head)
    find = lru_cache(maxsize=256)(lambda names: _layout(names, columns.find(names, wordless)))

    @cache
    def day_first() -> bool | None:
        dates = (values[name] for _, values in read() for name in find(tuple(values))[0].get("date", ()))
        return day_comes_first(map(str, dates)) if options.day_first is None else options.day_first

    known: dict[str, None] = {}
    latest = None
    for where, values in chain(head, records):
        if (names := tuple(values)) != latest:
            latest, (places, others) = names, find(names)
            # Some exports leave out empty values, but a new key in place of the text is a mistake.
            if not (places.keys() & CONTENT or (known and values.keys() <= known.keys())):
                raise _no_text(where, list(values), columns)
            known |= dict.fromkeys(values)
        try:
            document = _document(values, places, others, in_cells)
            if "date" in places:
                _set_date(document, where, places["date"][0], values, day_first, options)
        except ValueError as error:
            raise ValueError(f"{where}: {error}.") from error
        yield document
    if known and (missing := columns.missing(known)):
        source = head[0][0].rpartition(", ")[0] or head[0][0]
        raise ValueError(f"{source} has no key {missing[0]!r}. Its keys are {list(known)[:20]}.")


def _no_text(where: str, names: list[str], columns: Columns) -> NoTextError:
    if numbers := columns.find(names).keys() & CONTENT:
        return NoTextError(
            f"{where}: the {min(numbers)} would be numbers. Name the column of words, among {names[:20]}, with "
            "--text-column or --tokens-column (text_column=, tokens_column=)."
        )
    return columns.no_text(where, names)


def _wordless(records: Iterable[Mapping[str, Any]]) -> set[str]:
    """The columns in which most values hold no word, such as a count of tokens or an article's number."""
    balance = Counter[str]()
    for values in records:
        for name, value in values.items():
            if value is not None and value != "" and value != [] and value != "[]":
                balance[name] += 1 if holds_words(value) else -1
    return {name for name, surplus in balance.items() if surplus < 0}


def _layout(names: Sequence[str], places: Places) -> tuple[Places, list[str]]:
    taken = set(chain.from_iterable(places.values()))
    return places, [name for name in names if name not in taken]


def _document(values: Mapping[str, Any], places: Places, others: Sequence[str], in_cells: bool) -> Document:
    document = Document()
    for part, names in places.items():
        value = values[names[0]]
        if part == "text":
            is_plain = type(value) is str and len(names) == 1
            document.text = value if is_plain else "\n".join(as_text(values[n]) for n in names if values[n] is not None)
        elif part == "id":
            document.id = value if type(value) is int else as_name(value)
        elif part == "label":
            document.labels = as_labels(value, in_cells)
        elif part == "tokens":
            document.tokens = as_tokens(value)
        elif part == "title":
            document.title = as_name(value)
        elif part == "language":
            document.language = (name := as_name(value)) and as_language(name)
        elif part == "pair":
            document.pair = as_key(value)
    for name in others:
        value = own.strip() or None if isinstance(own := values[name], str) else own
        # An empty cell of a column that has only a number for its name is the margin of a table.
        if value is not None or not name.isdecimal():
            document.metadata[name] = value
    return document


def _set_date(
    document: Document,
    where: str,
    column: str,
    values: Mapping[str, Any],
    day_first: Callable[[], bool | None],
    options: Options,
) -> None:
    """What is not read as a date stays in the metadata."""
    value = values[column]
    if (text := as_name(value)) is None:
        return
    if not options.dates:
        document.metadata[column] = value
        return
    try:
        if isinstance(value, datetime.date):
            document.date = datetime.date(value.year, value.month, value.day)
        else:
            document.date = as_date(text, day_first() if needs_order(text) else None)
    except ValueError as error:
        if "date" in options.columns.chosen:
            raise
        document.metadata[column] = value
        if not options.warned_of_dates:  # Nobody asked for this column, so it must not stop the work.
            warn(printable(f"{where}: {error}. Such dates are left out."))
            options.warned_of_dates = True
