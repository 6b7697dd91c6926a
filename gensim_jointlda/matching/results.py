"""What matching returns, and how it is written to a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..common.atomic import FilePath
from ..common.reading import content_suffix
from ..common.writing import write_csv, write_json_lines
from .inputs import Key

DECIMALS = 6
SHOWN_WORDS = 10
DELIMITERS = {".csv": ",", ".tsv": "\t"}


class WordPair(NamedTuple):
    """Two linked features and what they add to a score. `kind` is word, stem, character or number."""

    source: str
    target: str
    contribution: float
    kind: str


class SharedTopic(NamedTuple):
    """A topic of both documents and what it adds to a score."""

    topic: int
    name: str
    contribution: float


class Explanation(NamedTuple):
    """Why two documents match.

    `signals` sum to their similarity, and so do the contributions of `words` and `topics`, which are the largest
    first. A match's score is this similarity less the correction for documents that are close to everything.
    """

    similarity: float
    signals: dict[str, float]
    words: list[WordPair]
    topics: list[SharedTopic]

    def __str__(self) -> str:
        signals = " + ".join(f"{name} {value:.3f}" for name, value in self.signals.items())
        lines = [f"similarity {self.similarity:.3f} = {signals}"]
        lines += [f"  {pair.contribution:.3f}  {pair.source} = {pair.target}" for pair in self.words[:SHOWN_WORDS]]
        lines += [f"  {topic.contribution:.3f}  topic {topic.topic}: {topic.name}" for topic in self.topics[:3]]
        return "\n".join(lines)

    def summary(self) -> dict[str, Any]:
        """The main reasons as JSON values."""
        return {
            "signals": {name: round(value, DECIMALS) for name, value in self.signals.items()},
            "words": [_rounded(pair._asdict()) for pair in self.words[:SHOWN_WORDS]],
            "topics": [_rounded(topic._asdict()) for topic in self.topics[:3]],
        }


@dataclass(frozen=True, slots=True)
class Match:
    """A document that was found. `explain()` gives the word pairs and topics behind its score."""

    id: Key
    score: float
    language: str
    explain: Callable[[], Explanation] = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Pair:
    """Two documents of a comparable corpus. `score` is from 0 to 1, and `explain()` gives the reasons."""

    source: Key
    target: Key
    score: float
    explain: Callable[[], Explanation] = field(repr=False, compare=False)


def write_matches(path: FilePath | None, matches: Iterable[tuple[Key, Sequence[Match]]], explain: bool = False) -> None:
    """Write the result of `match`: a row per match for `.csv` and `.tsv`, else a line of JSON per document.

    With no `path`, JSON Lines go to standard output.
    """
    if _is_table(path):
        rows = (
            {"id": key, "rank": rank, "match": match.id} | _scored(match, explain, flat=True)
            for key, found in matches
            for rank, match in enumerate(found, 1)
        )
        _write_table(path, ["id", "rank", "match", "score", *["words", "topics"] * explain], rows)
    else:
        lines = (
            {"id": key, "matches": [{"id": match.id} | _scored(match, explain, flat=False) for match in found]}
            for key, found in matches
        )
        write_json_lines(path, lines)


def write_pairs(
    path: FilePath | None,
    pairs: Iterable[Pair],
    explain: bool = False,
    texts: tuple[Mapping[Key, str], Mapping[Key, str]] | None = None,
) -> None:
    """Write a comparable corpus, as a table for `.csv` and `.tsv` and otherwise as JSON Lines.

    `texts` maps the source ids and the target ids to their texts, to be written beside them. With no `path`, JSON
    Lines go to standard output.
    """
    rows = (
        {"source": pair.source, "target": pair.target}
        | _scored(pair, explain, flat=_is_table(path))
        | ({"source_text": texts[0][pair.source], "target_text": texts[1][pair.target]} if texts else {})
        for pair in pairs
    )
    if _is_table(path):
        extra = ["words", "topics"] * explain + ["source_text", "target_text"] * bool(texts)
        _write_table(path, ["source", "target", "score", *extra], rows)
    else:
        write_json_lines(path, rows)


def _scored(found: Match | Pair, explain: bool, flat: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"score": round(found.score, DECIMALS)}
    if explain:
        reasons = found.explain().summary()
        if flat:
            row["words"] = "; ".join(f"{pair['source']} = {pair['target']}" for pair in reasons["words"])
            row["topics"] = "; ".join(f"{topic['topic']}: {topic['name']}" for topic in reasons["topics"])
        else:
            row["explanation"] = reasons
    return row


def _rounded(reason: dict[str, Any]) -> dict[str, Any]:
    return reason | {"contribution": round(reason["contribution"], DECIMALS)}


def _is_table(path: FilePath | None) -> bool:
    return path is not None and content_suffix(path) in DELIMITERS


def _write_table(path: Any, header: list[str], rows: Iterator[dict[str, Any]]) -> None:
    write_csv(path, header, ([row[name] for name in header] for row in rows), DELIMITERS[content_suffix(path)])
