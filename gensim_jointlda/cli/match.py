"""`jointlda match`"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from .options import check_output, load_model, load_result, option_groups
from .reading import Reading
from .text_options import Dictionaries, read_concepts

if TYPE_CHECKING:
    from ..matching import CrossLanguageIndex, HeadlineTopicMatcher
    from ..models import JointLdaModel
    from ..similarity import DocumentIndex
    from ..text import Document

Corpora = Mapping[str, Iterable["Document"]]


class Matcher(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True)
class Indexing:
    """The options of the default method."""

    window: Annotated[
        float | None, Option(min=0, metavar="DAYS", help="Match only documents dated at most this far apart.")
    ] = None
    fit: Annotated[bool, Option("--fit", help="Fit the weights to the documents that share a `pair` value.")] = False
    no_learning: Annotated[bool, Option("--no-learning", help="Learn no entries from confident matches.")] = False
    save_index: Annotated[Path | None, Option(metavar="FILE", help="Also save the index, to query from Python.")] = None


@dataclass(frozen=True)
class Published:
    """The options of `--method paper`."""

    dictionary: Dictionaries = None
    headline_weight: Annotated[float | None, Option(metavar="λ", help="For --method paper. [default: 0.6]")] = None
    topics: Annotated[int | None, Option(min=1, metavar="K", help="For --method paper. [default: 600]")] = None
    topic_words: Annotated[int | None, Option(min=1, metavar="N", help="For --method paper. [default: 30]")] = None
    sweeps: Annotated[int | None, Option(min=1, metavar="N", help="For --method paper. [default: 500]")] = None
    min_tokens: Annotated[int | None, Option(min=1, metavar="N", help="For --method paper: skip shorter texts.")] = None


@option_groups
def match(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model that `jointlda train` saved.")],
    sources: Annotated[list[str], Argument(metavar="LANG=PATH...", help="Documents in two languages, queries first.")],
    indexing: Indexing,
    published: Published,
    reading: Reading,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Matches for each document. [default: 5]")] = None,
    pairs: Annotated[bool, Option("--pairs", help="Write one-to-one pairs, leaving out doubtful ones.")] = False,
    threshold: Annotated[
        float | None, Option(min=0, max=1, metavar="SCORE", help="The least score of --pairs. [default: 0.85]")
    ] = None,
    texts: Annotated[bool, Option("--texts", help="Write both texts of each of --pairs.")] = False,
    explain: Annotated[bool, Option("--explain", help="Add the word pairs and topics behind each score.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here: .csv, .tsv, or else JSON Lines.")] = None,
    method: Annotated[
        Matcher, Option(case_sensitive=False, help="`paper` is Sun and Zhao's method.")
    ] = Matcher.DEFAULT,
    workers: Annotated[int | None, Option(min=1, metavar="N", help="Threads. [default: all cores]")] = None,
) -> None:
    """Find each document's counterparts in another language, or with --pairs build a comparable corpus.

    Prints a line of JSON for each document of the first language: {"id": ..., "matches": [{"id": ..., "score": ...}]}.
    """
    from ..similarity.writing import write_matches, write_pairs

    _refuse({"top": top} if pairs else {"threshold": threshold, "texts": texts}, "--pairs", given=pairs)
    _refuse(asdict(indexing if method is Matcher.PAPER else published), "--method paper", method is Matcher.PAPER)
    for path in filter(None, (out, indexing.save_index)):
        check_output(path, [model, *sources, *(published.dictionary or ())])
    if out and indexing.save_index and out.resolve() == indexing.save_index.resolve():
        raise ValueError(f"--out and --save-index both name {out}. Give each a file of its own.")
    index = _empty_index(model, indexing, workers)
    corpora = reading.for_model(index.result, sources).by_language(sources, dates=indexing.window is not None)
    if len(corpora) != 2:
        raise ValueError(f"Matching needs two languages, as in zh=PATH en=PATH, but got {', '.join(corpora)}.")
    matcher = (
        _published(load_model(model), corpora, published, workers, reading.encoding)
        if method is Matcher.PAPER
        else _filled(index, corpora, indexing)
    )
    source, target = corpora
    if not pairs:
        write_matches(out, matcher.match(source, target, top or 5), explain)
        return
    found = matcher.pairs(source, target, threshold)
    write_pairs(out, found, explain, (_texts(corpora[source]), _texts(corpora[target])) if texts else None)


def _refuse(options: Mapping[str, Any], switch: str, given: bool) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise ValueError(f"--{name.replace('_', '-')} has no meaning {'with' if given else 'without'} {switch}.")


def _empty_index(model: Path, options: Indexing, workers: int | None) -> "DocumentIndex":
    """Only an index that is saved needs the model's class, and so has to wait for gensim to be imported."""
    settings: dict[str, Any] = {"window": options.window, "learn": not options.no_learning, "workers": workers}
    if options.save_index:
        from ..matching import CrossLanguageIndex

        return CrossLanguageIndex(load_model(model), **settings)
    from ..similarity import DocumentIndex

    return DocumentIndex(load_result(model), **settings)


def _filled(index: "DocumentIndex", corpora: Corpora, options: Indexing) -> "DocumentIndex":
    for language, documents in corpora.items():
        index.add_documents(documents, language)
    if options.fit:
        first, second = ({doc.pair: doc.id for doc in docs if doc.pair is not None} for docs in corpora.values())
        known: list[Any] = [(key, second[pair]) for pair, key in first.items() if pair in second]
        if not known:
            raise ValueError("--fit needs documents that share a `pair` value. Name its column with --pair-column.")
        index.fit(known, *corpora)
    if options.save_index:
        cast("CrossLanguageIndex", index).save(options.save_index)
    return index


def _published(
    model: "JointLdaModel", corpora: Corpora, options: Published, workers: int | None, encoding: str | None
) -> "HeadlineTopicMatcher":
    from ..matching import HeadlineTopicMatcher

    given = {name: value for name, value in asdict(options).items() if value is not None}
    added = read_concepts(given.pop("dictionary", None), corpora, encoding)
    maps = [own for own in (model.concepts, added) if own is not None]
    if not maps and len(model.languages) > 1 and len(learned := model.learned_concepts()):
        maps = [learned]
    if not maps:
        raise ValueError("--method paper needs a dictionary, and the model has none. Give one with --dictionary.")
    if "topics" in given:
        given["num_topics"] = given.pop("topics")
    return HeadlineTopicMatcher(corpora, maps[0].merge(*maps[1:]), workers=workers, **given)


def _texts(documents: Iterable["Document"]) -> dict[Any, str]:
    return {document.id: document.text or " ".join(document.tokens or ()) for document in documents}
