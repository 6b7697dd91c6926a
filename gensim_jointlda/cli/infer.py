"""`jointlda infer`"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..common.progress import progress_bar
from ..common.writing import write_json_lines
from .options import ModelPath, Sources, check_output, load_result, option_groups
from .reading import Reading
from .train import reads_dates

if TYPE_CHECKING:
    from ..text import Document
    from ..topics.result import Result

BATCH = 2048
DECIMALS = 8


@option_groups
def infer(
    model: ModelPath,
    sources: Sources,
    reading: Reading,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the JSON Lines here.")] = None,
    labels: Annotated[bool, Option("--labels", help="Add each document's likeliest label.")] = False,
    references: Annotated[int, Option(min=0, help="Add this many of each document's likeliest references.")] = 0,
) -> None:
    """Print the topics of each document, in order, as JSON Lines: {"id": ..., "topics": [...]}.

    A line also has the document's title, date, labels and other columns, where it has them, and its `super_topics` if
    the model has any.
    """
    if out:
        check_output(out, [model, *sources])
    loaded = load_result(model)
    dates = any(reads_dates(prior.settings["formula"]) for prior in loaded.priors if prior.kind == "prevalence")
    documents = chain.from_iterable(reading.for_model(loaded, sources).each(sources, dates))
    with_language = len(sources) > 1 or Path(sources[0]).exists()
    counted = progress_bar(documents, "Inferring", " documents")
    write_json_lines(out, _rows(loaded, counted, with_language, labels, references))


def _rows(
    model: "Result", documents: Iterable["Document"], with_language: bool, labels: bool, references: int
) -> Iterator[Any]:
    from ..text.documents import language_of
    from ..topics.labels import predict_labels
    from ..topics.references import predict_references
    from ..topics.super_topics import infer_super_topics, super_topic_weights

    stream, only = iter(documents), model.language(None) if len(model.languages) == 1 else None
    while batch := list(islice(stream, BATCH)):
        languages = [document.language or only or language_of(document) for document in batch]
        rows: list[dict[str, Any]] = [{"id": document.id} for document in batch]
        for language in dict.fromkeys(languages):
            places = [place for place, own in enumerate(languages) if own == language]
            chosen = [batch[place] for place in places]
            # A prior may read a document's text or metadata, so the tokens go with them.
            pairs = zip(chosen, model.tokenize(chosen, language), strict=True)
            chosen = [replace(document, tokens=list(tokens)) for document, tokens in pairs]
            mixtures = model.infer(chosen, language).astype(float).round(DECIMALS)
            columns: dict[str, list[Any]] = {"language": [language] * len(places)} if with_language else {}
            columns |= {"label": predict_labels(model, chosen, language)} if labels else {}
            columns |= {"references": predict_references(model, chosen, language, references)} if references else {}
            if super_topic_weights(model) is not None:
                columns["super_topics"] = infer_super_topics(model, chosen, language).round(DECIMALS).tolist()
            for name, values in (columns | {"topics": mixtures.tolist()}).items():
                for place, value in zip(places, values, strict=True):
                    rows[place][name] = value
        yield from (row | _facts(document) for row, document in zip(rows, batch, strict=True))


def _facts(document: "Document") -> dict[str, Any]:
    """Whichever of its title, date, labels and metadata a document has. An unread date is passed on as written."""
    metadata = dict(document.metadata)
    date = document.date or metadata.pop(next((name for name in metadata if name.casefold() == "date"), "date"), None)
    facts = {"title": document.title, "date": date, "labels": document.labels, "metadata": metadata}
    return {name: _as_json(value) for name, value in facts.items() if value}


def _as_json(value: Any) -> Any:
    """JSON has no dates and no NaN."""
    if isinstance(value, dict):
        return {str(name): _as_json(own) for name, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)
