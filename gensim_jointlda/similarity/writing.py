"""Writes matches and pairs as a table or as JSON Lines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..common.atomic import FilePath
from ..common.reading import content_suffix
from ..common.writing import write_csv, write_json_lines
from .explanation import DECIMALS, Match, Pair
from .inputs import Key

DELIMITERS = {".csv": ",", ".tsv": "\t"}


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


def _is_table(path: FilePath | None) -> bool:
    return path is not None and content_suffix(path) in DELIMITERS


def _write_table(path: Any, header: list[str], rows: Iterator[dict[str, Any]]) -> None:
    write_csv(path, header, ([row[name] for name in header] for row in rows), DELIMITERS[content_suffix(path)])
